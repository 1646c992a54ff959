import { counted, formatCount, oneLine } from '../../core/text.js';
import type { DoneEvent } from '../../models/events.js';
import { marksOf } from '../../models/sources.js';
import type { Source } from '../../models/types.js';
import { suggestionLinks } from '../../models/wires/gemini/suggestions.js';
import type { Paint } from './screen.js';

// A research turn can list over a hundred pages.
const LISTED_SOURCES = 20;
const LISTED_ON_A_TERMINAL = 5;

// Encoded, a URL is one word that a terminal can open, and it holds no control character.
const toLink = (url: string): string => (URL.canParse(url) ? new URL(url).href : oneLine(url));

function describeSource({ url, title }: Source, label: string, paint: Paint): string {
  const link = toLink(url);
  if (!title) return `${paint('cyan', label)} ${link}`;
  return `${paint('cyan', label)} ${oneLine(title, 100)}\n${' '.repeat(label.length)} ${paint('dim', link)}`;
}

/** Cited sources come first, numbered as the markers in the text are. */
function describeSources(done: DoneEvent, citedUrls: readonly string[], paint: Paint, isTerminal: boolean): string[] {
  const { sources } = done;
  const marks = marksOf(done);
  const labelOf = ({ url }: Source, index: number): string =>
    marks.size > 0 ? (marks.get(url) ?? '-') : `[${index + 1}]`;
  const cited = citedUrls.flatMap((url) => sources.find((source) => source.url === url) ?? []);
  const others = sources.filter((source) => !cited.includes(source));
  const shown = others.slice(0, Math.max(0, (isTerminal ? LISTED_ON_A_TERMINAL : LISTED_SOURCES) - cited.length));
  const lines = [...cited, ...shown].map((source, index) => describeSource(source, labelOf(source, index), paint));
  if (cited.length > 0 && shown.length > 0) lines.splice(cited.length, 0, paint('dim', 'Also found, not cited:'));
  const hidden = others.length - shown.length;
  if (hidden > 0) lines.push(paint('dim', `and ${counted(hidden, 'more page')} found, not cited (--json lists all)`));
  return [paint('bold', 'Sources'), ...lines];
}

// Google's terms ask for its suggestions beside a grounded answer. A terminal can show their text and links.
function describeSuggestions(html: string, paint: Paint): string[] {
  const chips = suggestionLinks(html).map(({ url, title }) => `- ${title ?? ''}\n  ${paint('dim', toLink(url))}`);
  return chips.length > 0 ? ['', paint('bold', 'Google Search suggestions'), ...chips] : [];
}

function describeGrounding({ grounded, usage }: DoneEvent): string {
  if (grounded) return 'The vendor searched, but did not disclose its sources.';
  return `This answer is not grounded: ${usage.searches > 0 ? 'the search found nothing' : 'no search ran, or none succeeded'}.`;
}

/** What follows an answer: its sources, or that it has none, and the usage. */
export function describeAnswer(done: DoneEvent, cited: readonly string[], paint: Paint, isTerminal: boolean): string {
  const { usage, route } = done;
  const tokens = `${counted(usage.inputTokens, 'token')} in, ${formatCount(usage.outputTokens)} out`;
  const facts = [
    counted(usage.searches, 'search', 'searches'),
    // Some local servers count nothing.
    ...(usage.inputTokens + usage.outputTokens > 0 ? [tokens] : []),
    route.mode === 'off' ? `${route.vendor}, search off` : `${route.vendor}, ${route.mode} search`,
    ...(done.stop === 'end' ? [] : [`unfinished (${done.stop})`]),
  ];
  return [
    ...(done.sources.length > 0
      ? describeSources(done, cited, paint, isTerminal)
      : [paint('yellow', describeGrounding(done))]),
    ...describeSuggestions(done.searchSuggestions ?? '', paint),
    '',
    paint('dim', facts.join(' · ')),
  ].join('\n');
}
