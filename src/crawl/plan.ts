// What a crawl asks for next, and when it has read enough: the site's indexes first, and then what links promise most.
import { TURNS_PER_SITE } from '../fetch/site-limiter.js';
import type { IndexFile, IndexFiles } from './index-files.js';
import { isHub } from './page-kinds.js';
import type { RankedPage, SiteMap, SitePage } from './site-map.js';

/** A `hub` is waited for like an index, and searched like a page. A `kept page` is read only if that takes no request. */
export type PageStep = { kind: 'index' | 'hub' | 'page' | 'kept page'; page: SitePage };
export type Step = PageStep | { kind: 'file'; file: IndexFile };

export const isIndexStep = ({ kind }: PageStep): boolean => kind === 'index' || kind === 'hub';

/** What is on its way at this moment. */
export interface Pending {
  /** Those that are late do not count. */
  count: number;
  index: 'due' | 'late' | undefined;
}

/** Pages, indexes and the files that are looked for. Those after the indexes make four rounds of the site limiter. */
const MOST_STEPS = 26;
/** An index of this many links takes as long as a page, and chooses pages so well that fewer are needed. */
const LINKS_A_STEP = 3000;
const FEWEST_PAGES = 12;
/** While an index is on its way, the other requests are kept for the pages that it will name. */
const MOST_PAGES_BEFORE_INDEX = 5;
const MOST_INDEX_PAGES = 4;
const MOST_HUBS = 2;
/** Twice what the site limiter runs, so that one round is on its way while the last is searched. */
const AT_ONCE = 2 * TURNS_PER_SITE;
/** A page that scores less is a guess. Fewer of those go at once, since the pages before may link to better ones. */
const PROMISING = 0.5;
const GUESSES_AT_ONCE = 9;
/** In a further question, a page with less than this share of the best score is not worth a request. */
const WORTH_A_REQUEST = 0.45;

export class Plan {
  readonly #map: SiteMap;
  readonly #files: IndexFiles;
  /** An earlier question has left pages in the cache. */
  readonly #isFurtherQuestion: boolean;
  #pages = 0;
  #indexPages = 0;
  #indexLinks = 0;

  constructor(map: SiteMap, files: IndexFiles, isFurtherQuestion: boolean) {
    this.#map = map;
    this.#files = files;
    this.#isFurtherQuestion = isFurtherQuestion;
  }

  /** The steps to take now. Each must be under way, and so among the `pending`, before the next is asked for. */
  *steps(pending: () => Pending, mayRead: (page: SitePage) => boolean): Generator<Step> {
    const hasRoom = (): boolean => pending().count < AT_ONCE;
    if (!hasRoom() || this.#isSpent) return;
    const ranked = this.#map.ranked();
    const unread = ranked.filter(({ page }) => !page.isTaken && mayRead(page));
    for (const page of this.#indexesAmong(unread)) {
      if (!hasRoom() || this.#indexPages >= MOST_INDEX_PAGES) break;
      this.#indexPages++;
      page.isTaken = true;
      yield { kind: page.isIndex ? 'index' : 'hub', page };
    }
    while (hasRoom() && this.#pages === 0) {
      const file = this.#files.next();
      if (!file) break;
      yield { kind: 'file', file };
    }
    // One long index is enough to choose the first pages by.
    if (pending().index === 'due' && this.#indexLinks === 0) return;
    const least = this.#isFurtherQuestion ? WORTH_A_REQUEST * (ranked[0]?.score ?? 0) : 0;
    for (const { page, score } of unread) {
      const { count, index } = pending();
      if (this.#isSpent || (index && this.#pages >= MOST_PAGES_BEFORE_INDEX)) break;
      if (count >= (score < PROMISING ? GUESSES_AT_ONCE : AT_ONCE)) break;
      if (page.isTaken || (page.isCopy && page.labels.length === 0)) continue;
      this.#pages++;
      page.isTaken = true;
      yield { kind: score >= least ? 'page' : 'kept page', page };
    }
  }

  /** Counts the links of a long index. */
  addLinks(count: number): void {
    this.#indexLinks += count;
  }

  /** For a step that was not allowed, and so cost nothing. */
  refund(step: PageStep): void {
    if (isIndexStep(step)) this.#indexPages--;
    else this.#pages--;
  }

  get #isSpent(): boolean {
    const others = 1 + this.#indexPages + this.#files.tried + Math.floor(this.#indexLinks / LINKS_A_STEP);
    return this.#pages >= Math.max(FEWEST_PAGES, MOST_STEPS - others);
  }

  #indexesAmong(unread: RankedPage[]): SitePage[] {
    const pages = unread.map(({ page }) => page);
    const indexes = pages.filter(({ isIndex }) => isIndex);
    const needsHub = indexes.length + this.#indexPages + this.#pages === 0;
    const wanted = needsHub ? pages.filter(({ title }) => isHub(title)).slice(0, MOST_HUBS) : indexes;
    return wanted.filter((page) => this.#map.shareOf(page) === 1);
  }
}
