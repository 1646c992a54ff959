// All that a question to a whole site needs from one page, as plain data: its best excerpts, and what its links say.
import { type Block, type Container, type Document, sizeOf } from '../../document.js';
import { INDEXED_PAGES, isLead, isLongIndex, LONGEST_LEAD, TEXT_PER_INDEX_LINK } from '../../links.js';
import type { Style } from '../layout.js';
import { findPhrases } from './exact.js';
import { LabelList, type Mentions } from './labels.js';
import { visiblePartOf } from './outside.js';
import { type Frequencies, parseQuery, weighTerms } from './query.js';
import { type Quote, quoteUnits, separatorOf } from './quote.js';
import { type Evidence, type Field, isOwnEntry, type Match, Ranker, scoreOf } from './rank.js';
import { bestFirst, excerptOf, firstOfEach, headsFirst, type Reach } from './select.js';
import { isHead, isTerm, linkShareOf, openingOf, type Section, textOf, type Unit, UnitList } from './units.js';

export interface SurveyRequest {
  /** Empty when only the links are wanted. */
  query: string;
  /** The page's address. */
  url: string;
  /** Only links whose addresses start with this count. */
  folder: string;
  /** What the site calls itself, if that is known yet. */
  siteName: string;
  style: Style;
}

export interface Excerpt {
  evidence: Evidence;
  /** The match with what it needs to be understood, and the same with more of its section. */
  text: string;
  longerText: string;
  /** Numbers its section. `mergedText` has the page's better excerpts of that section too, and so does `longerText`. */
  section: number;
  mergedText: string;
  /** The anchor of its section, if it has one. */
  anchor: string | undefined;
  /** It holds a phrase that the query has in quotes. */
  isExact: boolean;
}

export interface Survey {
  /** Best first, by the page's own weights. */
  excerpts: Excerpt[];
  /** The evidence in the page's whole text and in its title. */
  evidence: Evidence;
  frequencies: Frequencies;
  /** How often each of the query's phrases occurs. */
  phraseCounts: number[];
  links: Mentions;
  /** It is little but links, as an index is. */
  isList: boolean;
}

const SHORT_REACH: Reach = { section: 250, block: 200 };
const LONGER_REACH: Reach = { section: 900, block: 600 };
const PAGE: Field = { share: 1, size: 10_000, lengthPenalty: 0.4, saturation: 2 };
const TITLE: Field = { share: 0.4, size: 40, lengthPenalty: 0.2 };
const MOST_EXCERPTS = 9;
const LENGTHENED_EXCERPTS = 3;
const MOST_EXACT_EXCERPTS = 40;
/** A second excerpt from one section needs a section of this size, and counts for this share of the one before. */
const LONG_SECTION = 700;
const SAME_SECTION_SHARE = 0.85;
/** A page of little but links is an index if it has this many. */
const LIST_LINKS = 100;
/** A block with this share of link text is a line of a contents list, which leads to an answer and holds none. */
const CONTENTS_LINE_SHARE = 0.7;
const SHORTEST_DESCRIPTION = 12;
const LONGEST_DESCRIPTION = 200;
const FOLLOWED_EXCERPTS = 3;
const LONGEST_FOLLOWED = 600;
/** Such as `os.chdir(path)`, `Vec::push` or `DEFAULT_TIMEOUT`. */
const FULL_NAME = /^(?:\w+ )?[A-Za-z]\w+(?:\.|::|_)[A-Za-z]/;
const GENERATED_ID = /^(?:id|index|line|l)?[-_\d.]*$|^id[-_]?[\da-f.-]+$/i;

const isLink = ({ kind }: { kind: string }): boolean => kind === 'link';

/** Whether a link leads to another page that the crawl may read. */
function leadsOn({ url: own, folder }: SurveyRequest, url: string, nofollow: true | undefined): boolean {
  return !nofollow && url.startsWith(folder) && !(url.startsWith(own) && /^#|^$/.test(url.slice(own.length)));
}

/** A list of commands or modules says what each is for, after its link or under it. */
function descriptionOf(block: Block, linkEnd: number, next: Block | undefined): string {
  const { kind, parent, text } = block;
  if (kind === 'term' && linkEnd === text.length)
    return next?.kind === 'paragraph' && next.parent === parent
      ? `${text} ${next.text.slice(0, LONGEST_DESCRIPTION)}`
      : '';
  const isListed = kind === 'row' || kind === 'term' || parent?.kind === 'item';
  return isListed && text.length > linkEnd + SHORTEST_DESCRIPTION ? text.slice(0, LONGEST_DESCRIPTION) : '';
}

function addLinks(labels: LabelList, { blocks, links: listed }: Document, request: SurveyRequest): void {
  // A page of frames lists no links, and its blocks have the frames' addresses.
  const links = listed?.length ? listed : undefined;
  for (const { url, text, nofollow } of links ?? []) if (leadsOn(request, url, nofollow)) labels.addLink(url, text);
  const terms = new Map<Container | undefined, string>();
  for (const [index, block] of blocks.entries()) {
    if (links && block.place === 'navigation') continue;
    const marks = block.marks?.filter(isLink) ?? [];
    const before = block.text.slice(0, marks[0]?.start);
    if (before.length <= LONGEST_LEAD && block.kind === 'term') terms.set(block.parent, before);
    // A term may stand under another.
    const lead = marks.length > 0 && isLead(before) ? `${terms.get(block.parent?.parent) ?? ''} ${before}` : '';
    const described = marks[0]?.start === 0 && descriptionOf(block, marks[0].end, blocks[index + 1]);
    if (described && leadsOn(request, marks[0]?.url ?? '', marks[0]?.nofollow))
      labels.addText(marks[0]?.url ?? '', described);
    if (links && !lead) continue;
    for (const { url = '', start, end, nofollow } of marks) {
      const address = links ? url : (URL.parse(url, request.url)?.href ?? '');
      if (leadsOn(request, address, nofollow)) labels.addLink(address, block.text.slice(start, end), lead);
    }
  }
}

/** The anchor nearest above a match. Of several in one place, counters such as `id7` are the last choice. */
function anchorOf(unit: Unit, { syntax }: Document): string | undefined {
  const named = ({ anchors = [] }: Block): string[] => anchors.flatMap(({ id, at }) => (at === undefined ? id : []));
  let counter: string | undefined;
  for (let head = unit.section.head; head; head = head.parent?.section.head) {
    const ids = named(head.block);
    const id = isTerm(head.block) ? ids.findLast(isMeaningful) : ids.find(isMeaningful);
    if (id) return id;
    counter ??= ids[0];
    if (head.block.kind !== 'heading') continue;
    if (counter) return counter;
    // A Markdown file has no ids, and its headings go by their slugs.
    const words = head.block.text.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, '');
    if (syntax === 'markdown') return words.replaceAll(' ', '-');
  }
  return counter;
}

const isMeaningful = (id: string): boolean => !GENERATED_ID.test(id);

/** The address and the title say where a match lies, so the nearest headings are enough, and a full name needs none. */
function unitsOfExcerpt(units: readonly Unit[], match: Unit[], reach: Reach): Unit[] {
  const chosen = new Set([...excerptOf(units, match[0] as Unit, reach), ...match]);
  const heads = [...chosen].filter((unit) => isHead(unit) && unit.index <= (match[0] as Unit).index);
  heads.sort((a, b) => b.index - a.index);
  const named = heads.findIndex(({ block }) => FULL_NAME.test(block.text));
  for (const [depth, head] of heads.entries()) {
    const isNeeded = depth === 0 || (named < 0 ? depth < 2 && head.parent !== undefined : depth <= named);
    const hasText = [...chosen].some((unit) => unit !== head && unit.section === head.section);
    if (!isNeeded && !hasText && head.block.kind === 'heading') chosen.delete(head);
  }
  return [...chosen];
}

function writeExcerpt(units: readonly Unit[], chosen: Unit[], style: Style): string {
  const quotes = quoteUnits(units, new Set(chosen), style);
  return quotes
    .map(({ first, text }, at) => (at > 0 ? separatorOf((quotes[at - 1] as Quote).last, first) : '') + text)
    .join('');
}

/** A line of a contents list or an index only leads to an answer, and so does a heading with no text of its own. */
function saysSomething(units: readonly Unit[], { block, section }: Unit): boolean {
  if (section.head?.block !== block && !isTerm(block)) return linkShareOf(block) < CONTENTS_LINE_SHARE;
  if (openingOf(units, section)) return true;
  return isTerm(block) && linkShareOf(block) === 0 && !/^[\dA-Z]+(?:\.\d+)*\. /.test(block.text);
}

function unitsOfContent({ blocks }: Document): Unit[] {
  const list = new UnitList(blocks.reduce((sum, block) => sum + sizeOf(block), 0));
  blocks.forEach((block, index) => {
    const isContent = block.place === 'main' || (block.place === 'other' && linkShareOf(block) < CONTENTS_LINE_SHARE);
    if (isContent && !block.isSummary) list.add(visiblePartOf(block), index);
  });
  return list.units;
}

/** The best matches, with room for those of other sections. Each row of a table stands for itself. */
function spreadOverSections(matches: readonly Match[]): Match[] {
  const shares = new Map<Section, number>();
  const spread = matches.map(({ unit, score }) => {
    const { section, block } = unit;
    const share = shares.get(section) ?? 1;
    if (isOwnEntry(block)) return { unit, score };
    shares.set(section, section.size > LONG_SECTION ? share * SAME_SECTION_SHARE : 0);
    return { unit, score: share * score };
  });
  return bestFirst(spread).slice(0, MOST_EXCERPTS);
}

export function surveyPage(document: Document, request: SurveyRequest): Survey {
  const query = parseQuery(request.query);
  const labels = new LabelList(query);
  addLinks(labels, document, request);
  const size = document.blocks.reduce((sum, block) => sum + (block.place === 'main' ? sizeOf(block) : 0), 0);
  const linkCount = document.blocks.reduce(
    (sum, block) => sum + (block.place === 'main' ? (block.marks?.filter(isLink).length ?? 0) : 0),
    0,
  );
  const isList = linkCount >= LIST_LINKS && size < TEXT_PER_INDEX_LINK * linkCount && labels.pageCount >= INDEXED_PAGES;
  const hasOnlyLinks = isList && isLongIndex(linkCount, size) && query.phrases.length === 0;
  const units = hasOnlyLinks || !request.query ? [] : unitsOfContent(document);
  const ranker = new Ranker(units, query);
  const frequencies = ranker.frequencies();
  const weights = weighTerms(query, frequencies, request.siteName);

  const occurrences = findPhrases(units, query.phrases, textOf);
  const exact = new Map(occurrences.flatMap(({ places }) => places.map((place) => [place[0] as Unit, place])));
  const isQuotable = (unit: Unit): boolean =>
    exact.size > 0 ? exact.has(unit) : ranker.hasHits(unit.paragraph) && saysSomething(units, unit);
  const matches = firstOfEach(headsFirst(bestFirst(ranker.matches(weights, isQuotable))), 'paragraph');
  const best = exact.size > 0 ? matches.slice(0, MOST_EXACT_EXCERPTS) : spreadOverSections(matches);
  const quoted = new Map<number, Unit[]>();
  const excerpts = best.map(({ unit, score }, rank): Excerpt => {
    const match = exact.get(unit) ?? [unit];
    const evidence = ranker.evidenceOf(unit);
    // What the page's own order has added or taken away holds among all pages too.
    const factor = score / (scoreOf(evidence, weights) || 1);
    const own = unitsOfExcerpt(units, match, SHORT_REACH);
    // Each exact match has a passage, so that the passages can be counted against the note.
    const section = exact.size > 0 ? unit.index : (unit.section.head?.index ?? unit.section.first);
    const chosen = [...(quoted.get(section) ?? []), ...own];
    quoted.set(section, chosen);
    const text = writeExcerpt(units, own, request.style);
    const longer = rank < LENGTHENED_EXCERPTS && [...chosen, ...unitsOfExcerpt(units, match, LONGER_REACH)];
    return {
      evidence: evidence.map((value) => value * factor),
      text,
      longerText: longer ? writeExcerpt(units, longer, request.style) : text,
      section,
      mergedText: chosen.length > own.length ? writeExcerpt(units, chosen, request.style) : text,
      anchor: anchorOf(unit, document),
      isExact: exact.size > 0,
    };
  });

  const evidence = ranker.evidenceIn({ first: 0, next: units.length, size }, PAGE);
  ranker.evidenceInText(document.title, TITLE).forEach((more, id) => {
    (evidence[id] as number) += more;
  });
  // Where the best matches link to, the answer often goes on.
  for (const { unit } of best.slice(0, FOLLOWED_EXCERPTS)) {
    for (const { url = '', nofollow } of unit.block.marks?.filter(isLink) ?? []) {
      if (leadsOn(request, url, nofollow)) labels.addText(url, unit.block.text.slice(0, LONGEST_FOLLOWED));
    }
  }
  const phraseCounts = occurrences.map(({ places }) => places.length);
  return { excerpts, evidence, frequencies, phraseCounts, links: labels.mentions(), isList };
}
