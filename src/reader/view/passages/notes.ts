// What a reply of passages says about itself.
import { oneLine } from '../../../core/text.js';
import type { Passage } from './offsets.js';
import { LONGEST_QUERY, type Query } from './query.js';
import type { Verdict } from './verdict.js';

const MOST_LISTED = 6;
const OUTSIDE_MARK = ' (fullPage)';

export const quoted = (text: string, longest = 100): string => `"${oneLine(text, longest)}"`;

export function listSome(items: readonly string[], total: number = items.length): string {
  const more = total - Math.min(items.length, MOST_LISTED);
  return items.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function describeCut({ wasCut }: Query): string[] {
  return wasCut ? [`Only the first ${LONGEST_QUERY} characters of the query were used.`] : [];
}

/** Names the words that a weak match lacks. A name or a version that is missing makes any match doubtful. */
export function describeMissing({ strength, missing }: Verdict, where: string): string[] {
  const words = strength === 'weak' ? missing : missing.filter(({ isName }) => isName);
  const list = listSome(words.map(({ text }) => quoted(text, 40)));
  if (strength === 'weak') return [`The match is weak: nothing ${where} has the exact words ${list}.`];
  const lack = `${list} ${words.length === 1 ? 'is' : 'are'} not ${where}`;
  return words.length > 0 ? [`${lack}, so the passages match only the rest of the query.`] : [];
}

/** `leftOut` gives the places of the strong matches that did not fit. */
export function describePassages<Match>(
  passages: readonly Passage[],
  total: number,
  leftOut: readonly Match[],
  locate: (match: Match) => Omit<Passage, 'text'>,
): string[] {
  const listed = leftOut.slice(0, MOST_LISTED).map(locate);
  const offsets = listed.map(({ offset, fullPage }) => `${offset}${fullPage ? OUTSIDE_MARK : ''}`);
  const notes = [
    `Only the passages that match the query are shown, out of ${total} characters. To read around one, pass its offset and no query.`,
  ];
  if (offsets.length > 0) notes.push(`More matches did not fit, at offsets ${listSome(offsets, leftOut.length)}.`);
  if ([...passages, ...listed].some(({ fullPage }) => fullPage)) {
    notes.push('An offset marked (fullPage) is outside the main content. To read there, set fullPage as well.');
  }
  if (passages.some(({ path }) => path)) {
    notes.push("To get a whole value, put a passage's #/pointer, or its start, on the URL, with no query.");
  }
  return notes;
}
