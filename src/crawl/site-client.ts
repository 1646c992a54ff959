// The requests of one question to a site. Here, and only here, they are counted and kept within their bounds.
import { withDeadline } from '../core/deadline.js';
import type { DomainPolicy } from '../core/domains.js';
import { WebreachError } from '../core/errors.js';
import type { Fetcher, LoadedPage, LoadRequest } from '../fetch/fetcher.js';
import { robotsAllow } from '../fetch/robots-rules.js';
import type { Crawl } from '../fetch/services.js';

export const MOST_REQUESTS = 32;
/** A larger page is a copy of the whole manual, and a larger index costs more than it gains. */
const MOST_BYTES = 4 * 1024 * 1024;
const MISSING_MS = 15 * 60_000;

export interface SiteCall {
  policy: DomainPolicy;
  /** Names the question. A kept page may answer each question once, and a repeat asks the site again. */
  part: string;
  fresh: boolean | undefined;
  endsAt: number;
  signal: AbortSignal;
}

interface LoadOptions extends Pick<Crawl, 'index'> {
  /** No request is made. */
  onlyIfKept?: boolean;
}

/** The crawl's own rules kept a request from being made, so the page is not at fault. */
export class Refusal extends WebreachError {
  readonly reason: 'budget' | 'outside' | 'robots';

  constructor(reason: Refusal['reason']) {
    super('blocked_domain', `The request was not made (${reason}).`);
    this.reason = reason;
  }
}

export class SiteClient {
  requests = 0;
  /** Some page was read with credentials, or is marked as private. */
  isPrivate = false;
  /** When the oldest copy was made that the site no longer calls fresh. */
  staleSince: number | undefined;
  readonly #fetcher: Fetcher;
  readonly #call: SiteCall;
  readonly #robots = new Map<string, Promise<string>>();
  #isLimited = false;

  constructor(fetcher: Fetcher, call: SiteCall) {
    this.#fetcher = fetcher;
    this.#call = call;
  }

  readonly #count = (): void => {
    if (this.requests >= MOST_REQUESTS) throw new Refusal('budget');
    this.requests++;
  };

  /** Requests wait in line for the site, and those behind a 429 must not go out. */
  readonly #send: Crawl['send'] = async (request) => {
    if (this.#isLimited) throw new Refusal('budget');
    const reply = await request().catch((error: unknown) => {
      this.#isLimited ||= error instanceof WebreachError && error.status === 429;
      throw error;
    });
    this.#isLimited ||= reply.status === 429;
    return reply;
  };

  robots(url: URL): Promise<string> {
    const { policy, signal } = this.#call;
    const rules =
      this.#robots.get(url.origin) ??
      this.#fetcher.robots(url, { policy, crawl: { beforeRequest: this.#count, send: this.#send } }, signal);
    this.#robots.set(url.origin, rules);
    return rules;
  }

  /** The page that the caller named, which may redirect anywhere that a fetch may. */
  loadStart(url: URL): Promise<LoadedPage> {
    const { signal, endsAt } = this.#call;
    const request = this.#requestFor(url, { beforeRequest: this.#count, send: this.#send });
    const milliseconds = endsAt - Date.now();
    const message = (): string => this.#fetcher.describeTimeout(request, milliseconds);
    return withDeadline({ milliseconds, message, signal }, (deadline) => this.#load(request, deadline));
  }

  /** A page or file that the site named. It and its redirects must pass `isAllowed` and robots.txt. */
  async load(
    url: URL,
    isAllowed: (url: URL) => boolean,
    signal: AbortSignal,
    { index, onlyIfKept }: LoadOptions,
  ): Promise<LoadedPage> {
    const { policy, fresh } = this.#call;
    const check = async (hop: URL): Promise<void> => {
      if (!isAllowed(hop)) throw new Refusal('outside');
      if (!(await robotsAllow(await this.robots(hop), hop, signal))) throw new Refusal('robots');
    };
    await check(url);
    const state = this.isPrivate ? this.#fetcher.state.memory : this.#fetcher.state;
    const key = this.#fetcher.keyFor('missing', { policy }, url.href);
    if (!fresh && (await state.get(key))) throw new WebreachError('http_status', 'Not found.', { status: 404 });
    const beforeRequest = async (hop: URL): Promise<void> => {
      if (onlyIfKept) throw new Refusal('budget');
      if (hop.href !== url.href && hop.pathname !== '/robots.txt') await check(hop);
      this.#count();
    };
    try {
      const crawl = { beforeRequest, send: this.#send, index, maxBytes: MOST_BYTES };
      const loaded = await this.#load(this.#requestFor(url, crawl), signal);
      // A copy that another call made has passed none of these checks.
      if (loaded.fromCache) await check(new URL(loaded.finalUrl));
      return loaded;
    } catch (error) {
      // Most sites lack most kinds of index, and the next question need not look for them again.
      const isLasting =
        error instanceof WebreachError && error.status === 404 && /\.(?:txt|xml|json)$/.test(url.pathname);
      if (isLasting) await state.set(key, '1', MISSING_MS);
      throw error;
    }
  }

  #requestFor(url: URL, crawl: Crawl): LoadRequest {
    const { policy, part, fresh, endsAt } = this.#call;
    // A browser's requests could not be counted.
    return {
      url,
      policy,
      part,
      fresh,
      endsAt,
      crawl,
      format: 'markdown',
      render: 'never',
      isContinuation: false,
    };
  }

  async #load(request: LoadRequest, signal: AbortSignal): Promise<LoadedPage> {
    const loaded = await this.#fetcher.load(request, signal);
    const { isPrivate, madeAt, freshUntil } = loaded.keeping;
    this.isPrivate ||= isPrivate;
    if (loaded.fromCache && Date.now() >= freshUntil) this.staleSince = Math.min(madeAt, this.staleSince ?? madeAt);
    return loaded;
  }
}
