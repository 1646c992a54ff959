import type { DomainPolicy } from '../core/domains.js';
import { WebreachError } from '../core/errors.js';
import { createSingleFlight } from '../core/single-flight.js';
import { formatDuration } from '../core/text.js';
import { shareHttpClient } from '../net/http-client.js';
import { createDocumentReader, type DocumentReader } from '../reader/read-document.js';
import type { Cache } from '../store/store.js';
import { RenderFailure } from './browser/render-failure.js';
import type { RenderedPages, RenderRequest } from './browser/rendered-pages.js';
import { download } from './download.js';
import { PageCache, type PageCopy, storeKey, type Wanted } from './page-cache.js';
import { Progress } from './progress.js';
import { loadRobots } from './robots.js';
import type { Crawl, Services } from './services.js';
import type { FetchSettings } from './settings.js';
import { SharedDownloads } from './shared-downloads.js';
import { routeFragment } from './sites/index.js';
import { policyKey, shortenHosts, withoutFragment } from './urls.js';

/** What differs between the calls of one fetcher. */
export interface Call {
  /** The operator's policy, narrowed for this call. */
  policy: DomainPolicy;
  crawl?: Crawl;
}

export interface LoadRequest extends RenderRequest, Call, Wanted {}

export interface LoadedPage extends PageCopy {
  fromCache: boolean;
  format: LoadRequest['format'];
}

export interface Fetcher {
  /** The whole page as text. `signal` is its only time limit. Callers may share the result, so none changes it. */
  load(request: LoadRequest, signal: AbortSignal): Promise<LoadedPage>;
  /** The message for a `load` whose time is up at this moment. */
  describeTimeout(request: LoadRequest, milliseconds: number): string;
  /** The text of the robots.txt that covers `url`, whether or not the operator has fetches obey it. */
  robots(url: URL, call: Call, signal: AbortSignal): Promise<string>;
  /** A key for `state` that only calls with the same settings and policy share. */
  keyFor(kind: string, call: Call, ...parts: unknown[]): string;
  state: Cache;
  reader: DocumentReader;
  close(): Promise<void>;
}

/** Turns URLs into pages. Its connections, its turns at each site and its browser are the whole process's. */
export function createFetcher(settings: FetchSettings, state: Cache, keepsPages: boolean): Fetcher {
  const http = shareHttpClient(settings.network, settings.guard);
  const reader = createDocumentReader();
  const shareRobots = createSingleFlight<string>();
  const cache = keepsPages ? new PageCache(state) : undefined;
  const downloads = new SharedDownloads<PageCopy>();
  /** What each call is waiting for: its download, and then perhaps its rendering. */
  const awaitedKeys = new WeakMap<LoadRequest, string>();
  let renderedPages: Promise<RenderedPages> | undefined;

  const servicesFor = ({ policy, crawl }: Call): Services => ({
    settings: { ...settings, policy },
    http,
    reader,
    state,
    shareRobots,
    crawl,
  });

  // A copy depends on every host that its redirects, routes and scripts could reach, so each policy has its own.
  const keyFor: Fetcher['keyFor'] = (kind, { policy }, ...parts) =>
    storeKey(kind, settings.scope, policyKey(policy), ...parts);

  const keyOf = (request: LoadRequest): string =>
    keyFor(
      'page',
      request,
      withoutFragment(request.url),
      routeFragment(request.url),
      request.format,
      request.crawl?.index,
    );

  async function loadCopy(
    key: string,
    request: LoadRequest,
    signal: AbortSignal,
    make: (progress: Progress, signal: AbortSignal) => Promise<PageCopy>,
  ): Promise<LoadedPage> {
    awaitedKeys.set(request, key);
    const cached = await cache?.load(key, request);
    // The cache may be shared with a crawl, or with a front end that takes pictures.
    const isUsable = cached && (settings.images || !cached.document.image) && (request.crawl || !cached.skippedRoute);
    if (isUsable) downloads.discard(key);
    const makeAndSave: typeof make = async (progress, limited) => {
      const made = await make(progress, limited);
      return cache ? cache.save(key, made) : made;
    };
    // A crawl may refuse its own requests, and no other caller should get that refusal.
    const copy = isUsable
      ? cached
      : await (request.crawl ? makeAndSave(new Progress(), signal) : downloads.run(key, signal, makeAndSave));
    await cache?.noteAnswer(key, copy, request);
    return { ...copy, fromCache: Boolean(isUsable), format: request.format };
  }

  async function loadRendered(served: LoadedPage, request: LoadRequest, signal: AbortSignal): Promise<LoadedPage> {
    // Apps choose their page by the fragment.
    const key = storeKey('rendered', keyOf(request), request.url.hash, settings.browser.enabled);
    try {
      return await loadCopy(key, request, signal, async (progress, shared) => {
        renderedPages ??= import('./browser/rendered-pages.js').then((module) => module.createRenderedPages(settings));
        return (await renderedPages).render(servicesFor(request), served, request, progress, shared);
      });
    } catch (error) {
      // A script can lead to any host, as a redirect can.
      if (error instanceof RenderFailure || error instanceof WebreachError)
        error.message = shortenHosts(error.message, request.url);
      if (!(error instanceof RenderFailure)) throw error;
      const notes = [...served.document.notes, `This is the page as it was served. ${error.message}`, ...error.notes];
      return { ...served, document: { ...served.document, notes } };
    }
  }

  return {
    async load(request, signal) {
      const served = await loadCopy(keyOf(request), request, signal, (progress, shared) =>
        download(servicesFor(request), request, progress, shared),
      );
      const wantsBrowser = request.render === 'auto' ? served.document.needsJavaScript : request.render === 'always';
      return wantsBrowser ? loadRendered(served, request, signal) : served;
    },
    describeTimeout: (request, milliseconds) =>
      `Fetching from ${request.url.host} timed out after ${formatDuration(milliseconds)} ${downloads.describe(awaitedKeys.get(request) ?? '')}`,
    robots: (url, call, signal) => loadRobots(servicesFor(call), url, signal),
    keyFor,
    state,
    reader,
    async close() {
      downloads.close();
      cache?.close();
      await Promise.all([http.close(), reader.close(), renderedPages?.then((pages) => pages.close())]);
    },
  };
}
