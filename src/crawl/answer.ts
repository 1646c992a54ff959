// The best passages of all the pages that were read, ranked together.
import { characterBoundary } from '../core/text.js';
import {
  type Excerpt,
  type Frequencies,
  GAP,
  PASSAGE_SEPARATOR,
  poolFrequencies,
  scoreOf,
  weighTerms,
} from '../reader/view/passages/site.js';
import type { SiteMap, SitePage } from './site-map.js';

export interface Candidate {
  page: SitePage;
  excerpt: Excerpt;
  score: number;
}

export interface Ranking {
  /** Best first. */
  candidates: Candidate[];
  frequencies: Frequencies;
}

/** An excerpt that is shown, with the address of its section. */
export interface Choice extends Candidate {
  url: string;
  text: string;
}

/** What a page's whole text, and the links to it, add to the scores of its excerpts. */
const PAGE_SHARE = 0.85;
const LABELS_SHARE = 0.2;
/** How much each doubling of the pages that link to a page raises its scores. */
const LINKING_PAGES_BOOST = 0.2;
/** A shorter excerpt leaves room for more, so a score is divided by this power of the length. */
const LENGTH_POWER = 0.14;
/** Each further excerpt of one page counts for this much of the one before, so that other pages get a turn. */
const REPEAT_SHARE = 0.97;
/** With less than this share of the best score, an excerpt would only pad the reply. */
const LEAST_SHARE = 0.4;
/** The best passage comes with its whole section if that takes no more than this share of the budget. */
const FIRST_SHARE = 0.2;
const [SHORT_LENGTH, USUAL_LENGTH] = [100, 300];
const MOST_MORE_PAGES = 5;
/** An unread page is worth naming if its labels score this much. */
const PROMISING = 0.6;

export function rankExcerpts(map: SiteMap): Ranking {
  const { query } = map;
  const read = map.ranked().flatMap(({ page, score }) => (page.survey ? { page, score, survey: page.survey } : []));
  const frequencies = poolFrequencies(
    query,
    read.map(({ survey }) => survey.frequencies),
  );
  const weights = weighTerms(query, frequencies, map.name);
  const hasExact = read.some(({ survey }) => survey.phraseCounts.some(Boolean));
  const onlyExact = hasExact || (query.phrases.length > 0 && !query.hasLooseWords);
  const candidates = read.flatMap(({ page, score: promise, survey }) => {
    const ofPage = PAGE_SHARE * scoreOf(survey.evidence, weights);
    const factor =
      (1 + LABELS_SHARE * promise + LINKING_PAGES_BOOST * Math.log2(1 + page.linkingPages)) * map.shareOf(page);
    return survey.excerpts
      .filter(({ isExact }) => isExact || !onlyExact)
      .map((excerpt) => ({
        page,
        excerpt,
        score:
          factor *
          (scoreOf(excerpt.evidence, weights) *
            (USUAL_LENGTH / Math.max(SHORT_LENGTH, excerpt.text.length)) ** LENGTH_POWER +
            ofPage),
      }))
      .sort((a, b) => b.score - a.score)
      .map((candidate, rank) => ({ ...candidate, score: candidate.score * REPEAT_SHARE ** rank }));
  });
  return { candidates: candidates.sort((a, b) => b.score - a.score), frequencies };
}

function addressOf({ page, excerpt: { anchor } }: Candidate): string {
  const url = new URL(page.url);
  url.hash = anchor ?? '';
  return url.href;
}

export const writePassage = ({ url, text }: Pick<Choice, 'url' | 'text'>): string => `${url}\n${text}`;

function cut(text: string, length: number): string {
  const end = characterBoundary(text, length - GAP.length - 1);
  return end > 0 ? `${text.slice(0, end)} ${GAP}` : '';
}

/** Whether one passage already has all the lines of another, as when two pages hold the same text. */
function holds(text: string, other: string): boolean {
  const parts = other.replaceAll(GAP, '\n').split('\n');
  return parts.every((part) => text.includes(part.replace(/^#+|^\([\d,]+ more \w+\)$/, '').trim()));
}

/** As many of the best excerpts as fit, best first. Spare room goes to more of their sections. */
export function choosePassages(candidates: readonly Candidate[], budget: number): Choice[] {
  const chosen: Choice[] = [];
  let room = budget + PASSAGE_SEPARATOR.length;
  const lengthen = (choice: Choice): void => {
    const { longerText, isExact } = choice.excerpt;
    const more = longerText.length - choice.text.length;
    if (
      more > room ||
      isExact ||
      !holds(longerText, choice.text) ||
      chosen.some((other) => other !== choice && other.url === choice.url)
    )
      return;
    room -= more;
    choice.text = longerText;
  };
  const least = LEAST_SHARE * (candidates[0]?.score ?? 0);
  for (const candidate of candidates) {
    const { text, longerText, isExact } = candidate.excerpt;
    if (candidate.score < least && !isExact) break;
    const choice = { ...candidate, url: addressOf(candidate), text };
    const { page, excerpt } = candidate;
    const earlier = chosen.find((other) => other.page === page && other.excerpt.section === excerpt.section);
    if (earlier) {
      const holdsBoth = (merged: string): boolean => holds(merged, text) && holds(merged, earlier.text);
      const merged = [earlier.text, excerpt.mergedText, earlier.excerpt.mergedText].find(holdsBoth);
      if (merged === undefined || merged.length - earlier.text.length > room) continue;
      room -= merged.length - earlier.text.length;
      earlier.text = merged;
      continue;
    }
    const cost = writePassage(choice).length + PASSAGE_SEPARATOR.length;
    if (cost > room && chosen.length > 0) continue;
    if (chosen.some((other) => (!isExact || other.url === choice.url) && holds(other.text, text))) continue;
    chosen.push(choice);
    room -= cost;
    if (room < 0) choice.text = cut(text, text.length + room);
    else if (chosen.length === 1 && longerText.length <= FIRST_SHARE * budget) lengthen(choice);
  }
  chosen.forEach(lengthen);
  return chosen.filter(({ text }) => text);
}

/** The best pages that no passage comes from: those with a match that did not fit, and then those left unread. */
export function morePages(map: SiteMap, candidates: readonly Candidate[], chosen: readonly Choice[]): SitePage[] {
  if (chosen.length === 0) return [];
  const least = LEAST_SHARE * (candidates[0]?.score ?? 0);
  const matching = candidates.flatMap(({ page, score }) => (score >= least ? page : []));
  const unread = map
    .ranked()
    .flatMap(({ page, score }) => (!page.survey && !page.isIndex && score >= PROMISING ? page : []));
  const pages = new Set([...matching, ...unread]);
  for (const { page } of chosen) pages.delete(page);
  return [...pages].slice(0, MOST_MORE_PAGES);
}
