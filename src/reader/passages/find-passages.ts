import { oneLine } from '../../core/text.js';
import type { PageDocument } from '../document.js';
import { LONGEST_QUERY, parseQuery } from './query.js';
import { type Ranking, rankUnits } from './rank.js';
import { chooseUnits, joinPassages, type Passage } from './select.js';
import { splitUnits, type Unit } from './units.js';
import { judgeMatch, type Verdict } from './verdict.js';

export interface FoundPassages {
  passages: Passage[];
  notes: string[];
}

/** A unit with less than this share of the best score would only pad the reply. */
const WORTH_SHOWING = 0.35;
/** One with more than this share is pointed out if it does not fit. */
const WORTH_NAMING = 0.7;
const MOST_LISTED = 12;

function list(items: (string | number)[]): string {
  const more = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function unitsAbove({ matches }: Ranking, share: number): Unit[] {
  const least = share * (matches[0]?.score ?? 0);
  return matches.filter(({ score }) => score >= least).map(({ unit }) => unit);
}

/** For a query such as `=>` or `??`, which has no words to rank by. */
function rankLiterally(content: string, units: Unit[], text: string): Ranking {
  const holders = units.filter(({ start, end }) => content.slice(start, end).includes(text));
  return { matches: holders.map((unit) => ({ unit, score: 1 })), frequencies: new Uint32Array() };
}

/** Where the strong matches are that no passage touches, one offset a paragraph. */
function offsetsLeftOut(ranking: Ranking, chosen: Set<Unit>): number[] {
  const seen = new Set(Array.from(chosen, ({ paragraph }) => paragraph));
  const offsets: number[] = [];
  for (const { paragraph, start } of unitsAbove(ranking, WORTH_NAMING)) {
    if (!seen.has(paragraph)) offsets.push(start);
    seen.add(paragraph);
  }
  return offsets;
}

function describe(passages: Passage[], total: number, verdict: Verdict | undefined, leftOut: number[]): string[] {
  const spans = list(passages.map(({ offset, end }) => `${offset}-${end}`));
  const notes = [
    `Only the passages that match the query are shown, out of ${total} characters, at offsets ${spans}. ` +
      'To read around one, pass its offset and no query.',
  ];
  if (verdict?.strength === 'weak') {
    const words = list(verdict.missing.map((word) => `"${oneLine(word, 40)}"`));
    notes.push(`The match is weak: the page does not contain ${words}.`);
  }
  if (leftOut.length > 0) notes.push(`More matches did not fit, at offsets ${list(leftOut)}.`);
  return notes;
}

/** The passages of a page that best match `text`, in page order. Joined, they take at most `budget` characters. */
export function findPassages(document: PageDocument, text: string, budget: number): FoundPassages {
  const { content } = document;
  const query = parseQuery(text);
  const units = splitUnits(document, budget);
  const hasWords = query.words.length > 0;
  const ranking = hasWords ? rankUnits(content, units, query) : rankLiterally(content, units, text);
  const verdict = hasWords ? judgeMatch(content, query, ranking) : undefined;
  const cutNotes = query.wasCut ? [`Only the first ${LONGEST_QUERY} characters of the query were used.`] : [];

  if (ranking.matches.length === 0 || verdict?.strength === 'none') {
    const note =
      `No passage matches "${oneLine(text, 100)}". The whole page was searched (${content.length} characters). ` +
      'Try other words, or read it with no query.';
    return { passages: [], notes: [note, ...cutNotes] };
  }
  const chosen = chooseUnits(units, unitsAbove(ranking, WORTH_SHOWING), budget);
  const passages = joinPassages(content, units, chosen, budget);
  const notes = describe(passages, content.length, verdict, offsetsLeftOut(ranking, chosen));
  return { passages, notes: [...notes, ...cutNotes] };
}
