// Reads the pages of a site that are most likely to answer a query: its indexes first, and then by what links say.
import { setMaxListeners } from 'node:events';
import { linkSignals, sleep, throwIfAborted, withDeadline } from '../core/deadline.js';
import { toWebreachError, type WebreachError } from '../core/errors.js';
import type { Fetcher, LoadedPage } from '../fetch/fetcher.js';
import { withoutFragment } from '../fetch/urls.js';
import { indexIn } from '../reader/read-document.js';
import type { Style } from '../reader/view/layout.js';
import { parseQuery, type Survey } from '../reader/view/passages/site.js';
import { chooseFolder, isWithin, widestFolder } from './addresses.js';
import { type IndexFile, IndexFiles, mentionsIn } from './index-files.js';
import { isHub } from './page-kinds.js';
import { MOST_REQUESTS, Refusal, type SiteCall, SiteClient } from './site-client.js';
import { SiteMap, type SitePage, type SiteProgress } from './site-map.js';

export interface CrawlRequest extends SiteCall {
  url: URL;
  query: string;
  style: Style;
  onProgress?: ((progress: SiteProgress) => void) | undefined;
}

export interface CrawledSite {
  start: LoadedPage;
  map: SiteMap;
  failures: { page: SitePage; error: WebreachError }[];
  /** How many pages robots.txt kept from being read, and how many show nothing without scripts. */
  disallowed: number;
  needJavaScript: number;
  /** Why the crawl ended early, if it did. */
  stoppedBy: 'deadline' | 'rate_limit' | 'robots' | undefined;
  isPrivate: boolean;
  staleSince: number | undefined;
}

/** Pages, indexes and the files that are looked for. Those after the indexes make four rounds of the site limiter. */
const MOST_VISITS = 26;
/** An index of this many links takes as long as a page, and chooses pages so well that fewer are needed. */
const LINKS_A_VISIT = 3000;
const FEWEST_PAGES = 12;
/** While an index is on its way, the other requests are kept for the pages that it will name. */
const MOST_PAGES_BEFORE_INDEX = 5;
/** In a further question, a page with less than this share of the best score is read only if it was kept. */
const WORTH_A_REQUEST = 0.45;
const MOST_INDEX_PAGES = 4;
const MOST_HUBS = 2;
/**
 * Twice what the site limiter runs, so that one round is on its way while the last is searched. With more, fewer pages
 * would be chosen by what the earlier ones link to.
 */
const AT_ONCE = 12;
/** A page that scores less is a guess, and waits for what the round before it links to. */
const PROMISING = 0.5;
const GUESSES_AT_ONCE = 9;
/** How long other pages wait for a slow one, and when it is given up. Both grow on a site whose first page was slow. */
const PATIENCE_MS = 1500;
const GIVE_UP_MS = 6000;
/** An index is large, and all later choices depend on it. */
const INDEX_TIME_FACTOR = 2;
/** The time that is kept back for writing the answer. */
const ANSWER_MS = 100;
const SIGN_OUT = /(?:^|\/)(?:log|sign)[-_]?(?:out|off)(?:\.\w+)?$/i;

/** A page or file that is on its way. */
interface Visit {
  /** Settles with a function that takes the result in. */
  result: Promise<() => void>;
  isIndex: boolean;
  waitUntil: number;
}

class Crawler {
  readonly #site: CrawledSite;
  readonly #fetcher: Fetcher;
  readonly #client: SiteClient;
  readonly #request: CrawlRequest;
  readonly #files: IndexFiles;
  /** How many times slower than usual the site is. */
  readonly #slowness: number;
  /** A caller who allows more time is willing to wait longer for one page. */
  readonly #longestWaitMs: number;
  readonly #queue: Visit[] = [];
  readonly #late = new Set<Promise<void>>();
  /** An earlier question has left pages in the cache. */
  readonly #isFurtherQuestion: boolean;
  #pages = 1;
  #indexPages = 0;
  #lateIndexes = 0;
  /** How many links the long indexes had. */
  #indexLinks = 0;

  constructor(
    site: CrawledSite,
    fetcher: Fetcher,
    client: SiteClient,
    request: CrawlRequest,
    robots: string,
    startMs: number,
  ) {
    this.#site = site;
    this.#fetcher = fetcher;
    this.#client = client;
    this.#request = request;
    this.#files = new IndexFiles(site.map, robots);
    this.#isFurtherQuestion = client.requests === 0;
    this.#longestWaitMs = (request.endsAt - Date.now()) / 4;
    this.#slowness = Math.max(1, (2 * startMs) / PATIENCE_MS);
  }

  /** Results are taken in the order that they were asked for, so the same question reads the same pages. */
  async run(): Promise<void> {
    let reported = 0;
    for (this.#askForMore(); this.#queue.length + this.#late.size > 0; this.#askForMore()) {
      const visit = this.#queue.shift();
      if (visit) await this.#waitFor(visit);
      else await Promise.race(this.#late);
      const { progress } = this.#site.map;
      if (progress.pagesRead > reported) this.#request.onProgress?.(progress);
      reported = progress.pagesRead;
    }
  }

  async #waitFor({ result, isIndex, waitUntil }: Visit): Promise<void> {
    const timer = new AbortController();
    const patience = sleep(Math.max(0, waitUntil - Date.now()), timer.signal).catch(() => {});
    const take = await Promise.race([result, patience]);
    timer.abort();
    if (take) return take();
    const late: Promise<void> = result.then((takeLate) => {
      this.#late.delete(late);
      this.#lateIndexes -= Number(isIndex);
      takeLate();
    });
    this.#late.add(late);
    this.#lateIndexes += Number(isIndex);
  }

  #askForMore(): void {
    const { map } = this.#site;
    const hasRoom = (): boolean =>
      !this.#site.stoppedBy && this.#queue.length < AT_ONCE && this.#client.requests < MOST_REQUESTS;
    if (!hasRoom() || (this.#hasEnoughPages && this.#pages > FEWEST_PAGES) || this.#request.signal.aborted) return;
    const ranked = map.ranked();
    const unread = ranked.filter(({ page }) => !page.isTaken && !this.#signsOut(page));
    const indexes = unread.filter(({ page }) => page.isIndex);
    const hubs = this.#pages === 1 && indexes.length === 0 ? unread.filter(({ page }) => isHub(page.title)) : [];
    for (const { page } of [...indexes, ...hubs.slice(0, MOST_HUBS)].filter(({ page }) => map.shareOf(page) === 1)) {
      if (!hasRoom() || this.#indexPages >= MOST_INDEX_PAGES) break;
      this.#indexPages++;
      this.#visitPage(page, 'index');
    }
    // Files are looked for only before the first ordinary page is read.
    while (hasRoom() && this.#pages === 1 + this.#indexPages) {
      const file = this.#files.next();
      if (!file) break;
      this.#visitFile(file);
    }
    // One long index is enough to choose the first pages by.
    if (this.#queue.some(({ isIndex }) => isIndex) && this.#indexLinks === 0) return;
    const least = this.#isFurtherQuestion ? WORTH_A_REQUEST * (ranked[0]?.score ?? 0) : 0;
    for (const { page, score } of unread) {
      if (!hasRoom() || this.#hasEnoughPages) break;
      if (page.isTaken || (page.isCopy && page.labels.length === 0)) continue;
      if (this.#queue.length >= GUESSES_AT_ONCE && score < PROMISING) break;
      this.#visitPage(page, score >= least ? 'page' : 'kept page');
    }
  }

  get #hasEnoughPages(): boolean {
    const ordinary = this.#pages - 1 - this.#indexPages;
    if (this.#lateIndexes > 0 || this.#queue.some(({ isIndex }) => isIndex)) return ordinary >= MOST_PAGES_BEFORE_INDEX;
    return (
      ordinary >= FEWEST_PAGES &&
      this.#pages + this.#files.tried + Math.floor(this.#indexLinks / LINKS_A_VISIT) >= MOST_VISITS
    );
  }

  #signsOut({ path }: SitePage): boolean {
    return this.#client.isPrivate && SIGN_OUT.test(path);
  }

  #visit(
    isIndex: boolean,
    work: (signal: AbortSignal) => Promise<() => void>,
    onError: (error: WebreachError) => void,
  ): void {
    const factor = this.#slowness * (isIndex ? INDEX_TIME_FACTOR : 1);
    const deadline = {
      milliseconds: Math.max(factor * GIVE_UP_MS, (isIndex ? INDEX_TIME_FACTOR : 1) * this.#longestWaitMs),
      message: 'It took too long.',
      signal: this.#request.signal,
    };
    const result = withDeadline(deadline, work).catch((caught: unknown) => () => {
      const error = toWebreachError(caught);
      if (this.#request.signal.aborted) this.#site.stoppedBy = 'deadline';
      else if (error.code === 'rate_limited') this.#site.stoppedBy = 'rate_limit';
      else onError(error);
    });
    this.#queue.push({ result, isIndex, waitUntil: Date.now() + factor * (isIndex ? 2 : 1) * PATIENCE_MS });
  }

  #visitPage(page: SitePage, kind: 'index' | 'page' | 'kept page'): void {
    const isIndex = kind === 'index';
    const site = this.#site;
    const { folder, name } = site.map;
    const map = { folder, name };
    page.isTaken = true;
    this.#pages++;
    const read = async (signal: AbortSignal): Promise<() => void> => {
      const options = { index: isIndex ? 'page' : undefined, onlyIfKept: kind === 'kept page' } as const;
      const loaded = await this.#client.load(new URL(page.url), (url) => isWithin(folder, url), signal, options);
      const entries = indexIn(loaded.document)?.links?.map(({ url, text, lead }) => ({
        address: url,
        title: text,
        lead,
      }));
      const found = entries
        ? { links: await mentionsIn(entries, loaded.finalUrl, site.map, signal) }
        : await surveyOf(this.#fetcher, loaded, map, this.#request, signal);
      return () => {
        this.#indexLinks += entries?.length ?? 0;
        takePage(site, loaded, found, page);
      };
    };
    this.#visit(isIndex, read, (error) => {
      page.isIndex = false;
      if (!(error instanceof Refusal)) site.failures.push({ page, error });
      else if (error.reason === 'outside') site.map.forget(page);
      else if (error.reason === 'robots') {
        site.disallowed++;
        site.map.forget(page);
        this.#pages--;
        if (isIndex) this.#indexPages--;
      }
    });
  }

  #visitFile(file: IndexFile): void {
    const read = async (signal: AbortSignal): Promise<() => void> => {
      const { document, finalUrl } = await this.#client.load(new URL(file.address), this.#files.mayRead, signal, {
        index: 'file',
      });
      const text = indexIn(document)?.blocks[0]?.text ?? '';
      return this.#files.read(file, text, finalUrl, signal);
    };
    this.#visit(true, read, () => this.#files.giveUp(file));
  }
}

function surveyOf(
  fetcher: Fetcher,
  loaded: LoadedPage,
  { folder, name: siteName }: Pick<SiteMap, 'folder' | 'name'>,
  { query, style }: CrawlRequest,
  signal: AbortSignal,
): Promise<Survey> {
  const url = withoutFragment(new URL(loaded.finalUrl));
  return fetcher.reader.run(loaded.document, 'survey', { query, url, folder, siteName, style }, signal);
}

/** `asked` is the page whose address was requested, which may have redirected to another. */
function takePage(
  site: CrawledSite,
  { finalUrl, document }: LoadedPage,
  found: Survey | Pick<Survey, 'links'>,
  asked?: SitePage,
): void {
  const url = new URL(withoutFragment(new URL(finalUrl)));
  const page = site.map.pageAt(url);
  if (asked && asked !== page) site.map.forget(asked);
  if (page.survey) return;
  // Of a long index only the links were read, so it does not count as searched.
  const survey = 'excerpts' in found ? found : undefined;
  Object.assign(page, { url: url.href, title: document.title || page.title, isTaken: true, survey });
  if (document.needsJavaScript === 'all') site.needJavaScript++;
  site.map.learnName(page);
  site.map.add(found.links);
}

/** Only the first page's failure is the call's. At the deadline, this gives what has been read. */
export async function crawlSite(fetcher: Fetcher, given: CrawlRequest): Promise<CrawledSite> {
  const over = linkSignals(given.signal);
  setMaxListeners(0, over.signal);
  const request = { ...given, signal: over.signal };
  const client = new SiteClient(fetcher, request);
  let timer: NodeJS.Timeout | undefined;
  try {
    const startedAt = Date.now();
    // Asked for at once, since the first page seldom redirects to another origin.
    client.robots(request.url).catch(() => {});
    const start = await client.loadStart(request.url);
    const startMs = Date.now() - startedAt;
    const startUrl = new URL(start.finalUrl);
    const rest = { milliseconds: request.endsAt - Date.now(), signal: over.signal };
    const message = `Reading from ${startUrl.host} timed out: searching its first page took too long. Try again with a longer timeout.`;
    const survey = await withDeadline({ ...rest, message }, (signal) =>
      surveyOf(fetcher, start, { folder: widestFolder(request.url, startUrl), name: '' }, request, signal),
    );
    const links = survey.links.pages.map(({ url }) => url);
    const folder = chooseFolder(request.url, startUrl, links);
    const map = new SiteMap(folder, parseQuery(request.query));
    const site: CrawledSite = {
      start,
      map,
      failures: [],
      disallowed: 0,
      needJavaScript: 0,
      stoppedBy: undefined,
      isPrivate: false,
      staleSince: undefined,
    };
    takePage(site, start, survey);

    timer = setTimeout(() => over.abort(), request.endsAt - ANSWER_MS - Date.now());
    const robots = await client.robots(startUrl).catch(() => undefined);
    if (robots === undefined) site.stoppedBy = over.signal.aborted ? 'deadline' : 'robots';
    else await new Crawler(site, fetcher, client, request, robots, startMs).run();
    throwIfAborted(given.signal);
    return { ...site, isPrivate: client.isPrivate, staleSince: client.staleSince };
  } finally {
    clearTimeout(timer);
    over.abort();
    over.unlink();
  }
}
