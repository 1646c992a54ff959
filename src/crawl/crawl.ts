// Reads the pages of a site that `plan.ts` chooses, several at once, so that a slow or failing one costs only itself.
import { setMaxListeners } from 'node:events';
import { linkSignals, sleep, throwIfAborted, withDeadline } from '../core/deadline.js';
import { toWebreachError, type WebreachError } from '../core/errors.js';
import type { Fetcher, LoadedPage } from '../fetch/fetcher.js';
import { TURNS_PER_SITE } from '../fetch/site-limiter.js';
import { withoutFragment } from '../fetch/urls.js';
import { indexIn } from '../reader/read-document.js';
import type { Style } from '../reader/view/layout.js';
import { parseQuery, type Survey } from '../reader/view/passages/site.js';
import { chooseFolder, isWithin, widestFolder } from './addresses.js';
import { type IndexFile, IndexFiles, mentionsIn } from './index-files.js';
import { isIndexStep, type PageStep, type Pending, Plan } from './plan.js';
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

/**
 * How long other pages wait for a slow one, and when it is given up. Both grow for a page that must wait for its turn,
 * and on a site whose first page was slow.
 */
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
  readonly #plan: Plan;
  /** How many times slower than usual the site is. */
  readonly #slowness: number;
  /** A caller who allows more time is willing to wait longer for one page. */
  readonly #longestWaitMs: number;
  readonly #queue: Visit[] = [];
  readonly #late = new Set<Promise<void>>();
  #lateIndexes = 0;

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
    this.#plan = new Plan(site.map, this.#files, client.requests === 0);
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
    if (this.#site.stoppedBy || this.#client.requests >= MOST_REQUESTS || this.#request.signal.aborted) return;
    const pending = (): Pending => ({
      count: this.#queue.length,
      index: this.#queue.some(({ isIndex }) => isIndex) ? 'due' : this.#lateIndexes > 0 ? 'late' : undefined,
    });
    const mayRead = ({ path }: SitePage): boolean => !(this.#client.isPrivate && SIGN_OUT.test(path));
    for (const step of this.#plan.steps(pending, mayRead)) {
      if (step.kind === 'file') this.#visitFile(step.file);
      else this.#visitPage(step);
    }
  }

  #visit(
    isIndex: boolean,
    work: (signal: AbortSignal) => Promise<() => void>,
    onError: (error: WebreachError) => void,
  ): void {
    const round = 1 + Math.floor((this.#queue.length + this.#late.size) / TURNS_PER_SITE);
    const factor = round * this.#slowness * (isIndex ? INDEX_TIME_FACTOR : 1);
    const deadline = {
      milliseconds: Math.max(factor * GIVE_UP_MS, (isIndex ? INDEX_TIME_FACTOR : 1) * this.#longestWaitMs),
      message: 'It took too long.',
      signal: this.#request.signal,
    };
    const result = withDeadline(deadline, work).catch((caught: unknown) => () => {
      const error = toWebreachError(caught);
      if (this.#request.signal.aborted) this.#site.stoppedBy = 'deadline';
      else if (error.status === 429 || error.code === 'rate_limited') this.#site.stoppedBy = 'rate_limit';
      else onError(error);
    });
    this.#queue.push({ result, isIndex, waitUntil: Date.now() + factor * (isIndex ? 2 : 1) * PATIENCE_MS });
  }

  #visitPage(step: PageStep): void {
    const { page, kind } = step;
    const isIndex = isIndexStep(step);
    const site = this.#site;
    const { folder, name } = site.map;
    const map = { folder, name };
    const read = async (signal: AbortSignal): Promise<() => void> => {
      const options = { index: kind === 'index' ? 'page' : undefined, onlyIfKept: kind === 'kept page' } as const;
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
        this.#plan.addLinks(entries?.length ?? 0);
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
        this.#plan.refund(step);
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
