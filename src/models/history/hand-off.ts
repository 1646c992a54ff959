import { hostOf } from '../../core/domains.js';
import { oneLine } from '../../core/text.js';
import type { Source } from '../events.js';
import { type AssistantMessage, partsOf } from './message.js';

// A long research turn lists over a hundred pages. The cited ones always move on.
const UNCITED_SOURCES = 40;
const GROUNDING_LINK = /https:\/\/vertexaisearch\.cloud\.google\.com\/[^\s)\]>]*/g;

function describeLink({ url, title }: Source): string {
  return oneLine(title ? `${title}: ${url}` : url);
}

// Google's terms keep its grounding links from other uses. It puts the site's domain in the title.
function describeSite({ url, title }: Source): string {
  return oneLine(title ?? hostOf(url.replace(GROUNDING_LINK, '')) ?? '');
}

/** A reply as plain text for a model that cannot take its payload: the answer, then its sources. */
export function handOffText(message: AssistantMessage): string {
  const fromGoogle = message.origin?.wire === 'gemini';
  const written = partsOf(message, 'text')
    .map((part) => part.text)
    .join('');
  const text = fromGoogle ? written.replace(GROUNDING_LINK, '') : written;
  const sources = partsOf(message, 'source');
  const uncited = sources.filter((source) => !source.cited);
  const listed = [...sources.filter((source) => source.cited), ...uncited.slice(0, UNCITED_SOURCES)];
  const lines = [...new Set(listed.map(fromGoogle ? describeSite : describeLink))].filter(Boolean);
  if (uncited.length > UNCITED_SOURCES) lines.push(`and ${uncited.length - UNCITED_SOURCES} more, not cited`);
  if (lines.length === 0) return text;
  return `${text}\n\nSources from the web search:\n${lines.map((line) => `- ${line}`).join('\n')}`.trimStart();
}
