// Pieces of words match by chance on any long page, so a score alone cannot say that nothing matches.
import { type Frequencies, frequencyOf, type Query, type QueryWord } from './query.js';
import { type Term, termsOf } from './terms.js';

export interface Verdict {
  strength: 'good' | 'weak' | 'none';
  /** The words of the query that the text does not hold in any form. */
  missing: QueryWord[];
}

/** How many of the best matches are searched for other forms of a word. */
export const MATCHES_CHECKED = 20;
/** Below this share of the query, the match is weak. */
const GOOD_SHARE = 0.5;
/** Below this share, only little words match, unless one of them has `TELLING_TERMS` terms: about six letters. */
const LEAST_SHARE = 0.3;
const TELLING_TERMS = 6;
/** A word this long is worth a weak match even if it is all over the text. */
const SHORTEST_TOPIC = 4;
/** In a script without spaces, this many runs make a likeness, however long the word. */
const ENOUGH_RUNS = 4;
/** A word is common when it is in this share of the paragraphs, and in no fewer than `FEWEST_COMMON`. */
const COMMON_SHARE = 0.1;
const FEWEST_COMMON = 8;

/** Whether a unit holds another form of the word: half of it from its start, or most of it from anywhere. */
function hasLikeness({ terms }: QueryWord, held: Set<number>): boolean {
  const has = ({ hash }: Term): boolean => held.has(hash);
  if (!terms.every((term) => term.kind !== 'number' || has(term))) return false;
  const pieces = terms.filter(({ kind }) => kind === 'opening' || kind === 'piece' || kind === 'run');
  const openings = pieces.filter(({ kind }) => kind === 'opening');
  const share = openings.length > 0 && openings.every(has) ? 0.4 : 0.66;
  // Without spaces, names that the dictionary lacks run together, and one of them is enough.
  const needed = Math.min(share * pieces.length, pieces[0]?.kind === 'run' ? ENOUGH_RUNS : Number.POSITIVE_INFINITY);
  return pieces.length > 0 && pieces.filter(has).length >= needed;
}

/** The query without its stop words. In any language, those are the short words that are all over the text. */
function tellingWords(query: Query, frequencies: Frequencies): QueryWord[] {
  const common = Math.max(COMMON_SHARE * frequencies.paragraphs, FEWEST_COMMON);
  const words = query.words.filter(({ isStopWord }) => !isStopWord);
  const telling = words.filter((word) => termCount(word) >= TELLING_TERMS || frequencyOf(word, frequencies) < common);
  return telling.length > 0 ? telling : words;
}

const termCount = ({ terms }: QueryWord): number => terms.length || TELLING_TERMS;

/** Judges how much of the query a text holds, given its `best` matches. Longer words count for more. */
export function judgeMatch(query: Query, frequencies: Frequencies, best: readonly string[]): Verdict {
  const words = tellingWords(query, frequencies);
  if (best.length === 0) return { strength: 'none', missing: words };
  const hasStem = ({ stem }: QueryWord): boolean => stem !== undefined && (frequencies.ofTerm[stem] as number) > 0;
  const missing = words.filter((word) => frequencyOf(word, frequencies) === 0 && !hasStem(word));
  const present = words.filter((word) => !missing.includes(word));
  const share = (some: QueryWord[]): number => some.reduce((sum, word) => sum + termCount(word), 0) / total;
  const total = words.reduce((sum, word) => sum + termCount(word), 0);
  if (missing.length === 0 || share(present) >= GOOD_SHARE) return { strength: 'good', missing };

  const held = best.map((text) => new Set(termsOf(text).map(({ hash }) => hash)));
  const found = [...present, ...missing.filter((word) => held.some((terms) => hasLikeness(word, terms)))];
  const isOnTopic = (word: QueryWord): boolean =>
    !word.isStopWord && word.text.length >= SHORTEST_TOPIC && frequencyOf(word, frequencies) > 0;
  const isTelling =
    share(found) >= LEAST_SHARE ||
    found.some((word) => termCount(word) >= TELLING_TERMS) ||
    query.words.some(isOnTopic);
  return { strength: isTelling ? 'weak' : 'none', missing };
}
