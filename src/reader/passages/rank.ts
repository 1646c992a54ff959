import type { Query } from './query.js';
import { TermScanner } from './terms.js';
import type { Unit } from './units.js';

export interface Ranking {
  /** The units that match at all, best first. */
  matches: { unit: Unit; score: number }[];
  /** In how many paragraphs each term of the query occurs, by its number. */
  frequencies: Uint32Array;
}

// BM25's two constants: how soon repeats stop counting, and how much length counts against a text.
const SATURATION = 0.9;
const LENGTH_PENALTY = 0.4;

// What a unit's surroundings add to its own score.
const PARAGRAPH_SHARE = 1.5;
const NEIGHBOUR_SHARE = 0.2;
const HEADING_SHARE = 1.5;
/** A heading's share halves this many characters below it. */
const HEADING_REACH = 2000;
const LEAD_IN_SHARE = 1.2;
const LONGEST_LABEL = 200;

const FILTER_MASK = 0xffff;

/** A unit or a paragraph, with the number of the query's term for each occurrence in it. */
interface Bag {
  length: number;
  hits: number[];
}

function findHits(content: string, units: Unit[], { termIds }: Query): Bag[] {
  // Nearly every term of the page is not in the query, and this table says so faster than the map.
  const filter = new Uint8Array(FILTER_MASK + 1);
  for (const hash of termIds.keys()) filter[hash & FILTER_MASK] = 1;
  let hits: number[] = [];
  const scanner = new TermScanner((hash) => {
    const id = filter[hash & FILTER_MASK] ? termIds.get(hash) : undefined;
    if (id !== undefined) hits.push(id);
  });
  return units.map(({ start, end }) => {
    hits = [];
    scanner.scan(content, start, end);
    return { length: end - start, hits };
  });
}

function joinParagraphs(units: Unit[], bags: Bag[]): Bag[] {
  const paragraphs: Bag[] = [];
  units.forEach(({ paragraph }, index) => {
    const { length, hits } = bags[index] as Bag;
    paragraphs[paragraph] ??= { length: 0, hits: [] };
    paragraphs[paragraph].length += length;
    for (const id of hits) paragraphs[paragraph].hits.push(id);
  });
  return paragraphs;
}

/** Calls `visit` once for each distinct term of each bag. */
function countTerms(bags: Bag[], terms: number, visit: (bag: number, id: number, count: number) => void): void {
  const counts = new Uint32Array(terms);
  bags.forEach(({ hits }, bag) => {
    for (const id of hits) counts[id] = (counts[id] as number) + 1;
    for (const id of hits) {
      if (counts[id]) visit(bag, id, counts[id]);
      counts[id] = 0;
    }
  });
}

function bm25(bags: Bag[], weights: number[]): Float64Array {
  const meanLength = bags.reduce((sum, { length }) => sum + length, 0) / bags.length;
  const scores = new Float64Array(bags.length);
  countTerms(bags, weights.length, (bag, id, count) => {
    const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * (bags[bag] as Bag).length) / meanLength);
    scores[bag] = (scores[bag] as number) + ((weights[id] as number) * count) / (count + damping);
  });
  return scores;
}

/** A term to be defined, or a line that ends in a colon: what it promises is in the next paragraph. */
function leadsIn(content: string, unit: Unit): boolean {
  const text = content.slice(unit.start, unit.end);
  if (unit.isHeading || /^\s*(?:[-*+] |\||`{3})/.test(text)) return false;
  return /[:：]$/.test(text) || (text.length < LONGEST_LABEL && !/\p{Sentence_Terminal}\S{0,3}$/u.test(text));
}

/** Scores each unit by BM25, together with its paragraph, its neighbours and its heading. */
export function rankUnits(content: string, units: Unit[], query: Query): Ranking {
  const bags = findHits(content, units, query);
  const paragraphs = joinParagraphs(units, bags);
  const frequencies = new Uint32Array(query.weights.length);
  countTerms(paragraphs, frequencies.length, (_, id) => {
    frequencies[id] = (frequencies[id] as number) + 1;
  });
  const weights = query.weights.map(
    (weight, id) => weight * Math.log((paragraphs.length + 1) / ((frequencies[id] as number) + 0.5)),
  );
  const own = bm25(bags, weights);
  const ofParagraph = bm25(paragraphs, weights);

  const matches: Ranking['matches'] = [];
  let heading = { end: 0, score: 0 };
  let leadIn = 0;
  units.forEach((unit, index) => {
    const ownScore = (other: number): number => (units[other]?.paragraph === unit.paragraph ? (own[other] ?? 0) : 0);
    const previous = units[index - 1];
    if (previous && previous.paragraph !== unit.paragraph) {
      leadIn = !unit.isHeading && own[index - 1] && leadsIn(content, previous) ? (own[index - 1] as number) : 0;
    }
    if (unit.isHeading) heading = { end: unit.end, score: ownScore(index) };
    const score =
      ownScore(index) +
      NEIGHBOUR_SHARE * Math.max(ownScore(index - 1), ownScore(index + 1)) +
      PARAGRAPH_SHARE * (ofParagraph[unit.paragraph] as number) +
      LEAD_IN_SHARE * leadIn +
      (unit.isHeading ? 0 : (HEADING_SHARE * heading.score) / (1 + (unit.start - heading.end) / HEADING_REACH));
    if (score > 0) matches.push({ unit, score });
  });
  return { matches: matches.sort((a, b) => b.score - a.score), frequencies };
}
