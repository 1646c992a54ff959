import { cutText } from '../../core/text.js';
import { type Term, type TermKind, termsOf } from './terms.js';

export interface QueryWord {
  text: string;
  terms: Term[];
}

export interface Query {
  /** The number of each distinct term, by its hash. */
  termIds: Map<number, number>;
  /** How much each term counts before its rarity is known, by its number. */
  weights: number[];
  words: QueryWord[];
  /** Part of the query was left out. */
  wasCut: boolean;
}

/** The characters of a query that count, once repeated words are dropped. */
export const LONGEST_QUERY = 2000;

const WEIGHTS: Record<TermKind, number> = {
  word: 1,
  number: 2,
  accented: 0.5,
  joined: 0.5,
  opening: 0.8,
  piece: 0.4,
  ending: 0.2,
  character: 0.7,
  run: 1,
};

/** The runtime's dictionaries find the words of Chinese, Japanese and Thai. */
function splitWords(text: string): QueryWord[] {
  const segments = new Intl.Segmenter('en', { granularity: 'word' }).segment(text);
  return [...new Set(Array.from(segments, ({ segment }) => segment))]
    .map((word) => ({ text: word, terms: termsOf(word) }))
    .filter(({ terms }) => terms.length > 0);
}

export function parseQuery(query: string): Query {
  const distinct = query.length > LONGEST_QUERY ? [...new Set(query.split(/\s+/))].join(' ') : query;
  const text = cutText(distinct, LONGEST_QUERY);
  const words = splitWords(text);
  const termIds = new Map<number, number>();
  const weights: number[] = [];
  for (const { hash, kind } of [...termsOf(text), ...words.flatMap(({ terms }) => terms)]) {
    if (termIds.has(hash)) continue;
    termIds.set(hash, weights.length);
    weights.push(WEIGHTS[kind]);
  }
  return { termIds, weights, words, wasCut: text !== distinct };
}
