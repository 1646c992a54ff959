import type { CookieJar } from 'tough-cookie';
import { WebreachError } from '../core/errors.js';
import { redactCredentials } from '../reader/redact.js';
import { Lifetime } from './lifetime.js';
import { type PageFormat, type PageResponse, requestPage } from './page-request.js';
import type { Progress } from './progress.js';
import { checkRobots } from './robots.js';
import type { Services } from './services.js';
import { siteHeadersFor } from './site-headers.js';
import { limitBySite } from './site-limiter.js';
import { checkDomain } from './urls.js';

export const MOST_REDIRECTS = 10;
const LONGEST_COOKIE = 4096;

export function tooManyRedirects(start: URL): WebreachError {
  return new WebreachError(
    'redirect',
    `Gave up after ${MOST_REDIRECTS} redirects from ${start.host}. The site may need a sign-in.`,
  );
}

export interface HopOptions {
  /** The addresses that redirected here, in order. */
  via: readonly URL[];
  /** For a route's request: the addresses that redirected to its page. */
  before?: readonly URL[];
  /** Headers for the first address's origin, and the secrets among them. */
  headers?: Record<string, string>;
  secrets?: readonly string[];
  /** The cap, unless the operator has set one. */
  maxBytes?: number;
}

/** The requests of one download. Each passes the policy, robots.txt and the limiter, and they share cookies. */
export class Session {
  /** What became of the operator's headers, where that may explain the result. */
  readonly notes = new Set<string>();
  /** How long the replies so far may be kept, and where. */
  readonly lifetime: Lifetime = new Lifetime();
  /** The credentials that it has sent, which a site may echo. */
  readonly secrets = new Set<string>();
  readonly #services: Services;
  readonly #format: PageFormat;
  readonly #progress: Progress;
  readonly #newCookies: [cookie: string, from: string][] = [];
  #jar: CookieJar | undefined;

  constructor(services: Services, format: PageFormat, progress: Progress) {
    this.#services = services;
    this.#format = format;
    this.#progress = progress;
  }

  async request(url: URL, options: HopOptions, signal: AbortSignal): Promise<PageResponse> {
    const { settings, http, crawl } = this.#services;
    const progress = this.#progress;
    checkDomain(settings, url);
    if (settings.robots) {
      progress.enter('robots');
      await checkRobots(this.#services, url, signal);
    }
    await crawl?.beforeRequest(url);
    const headers = this.#headersFor(url, options);
    const cookie = [headers.cookie, await this.#cookiesFor(url)].filter(Boolean).join('; ');
    if (cookie) headers.cookie = cookie;
    const limits = { ...settings, maxBytes: settings.maxBytes ?? options.maxBytes, mostBytes: crawl?.maxBytes };
    const request = { url, format: this.#format, userAgent: settings.userAgent, headers, limits, progress, signal };
    progress.enter('waiting');
    const reply = await limitBySite(url.host, signal, (onReply) => {
      const send = (): Promise<PageResponse> =>
        requestPage(http, { ...request, onReply, beforeRetry: crawl?.beforeRequest });
      return crawl ? crawl.send(send) : send();
    });
    this.lifetime.add(reply);
    for (const set of reply.cookies ?? []) if (set.length <= LONGEST_COOKIE) this.#newCookies.push([set, url.href]);
    return reply;
  }

  /** For an address or a message. The reader redacts a reply's body. */
  redact(text: string): string {
    return redactCredentials(text, this.secrets);
  }

  #headersFor(url: URL, { via, before = [], headers, secrets = [] }: HopOptions): Record<string, string> {
    const given = via.every(({ origin }) => origin === url.origin) ? headers : undefined;
    for (const secret of secrets) this.secrets.add(secret);
    if (secrets.length > 0) this.lifetime.isPrivate = true;
    const site = siteHeadersFor(this.#services.settings.siteHeaders, url);
    if (!site) return { ...given };
    const withheld = `The operator's headers for ${url.host} were not sent`;
    // Otherwise any page could steer a signed-in request, by redirecting to it.
    if ([...before, ...via].some(({ host }) => host !== url.host)) {
      this.notes.add(`${withheld}, because the redirect came from another host. Fetch its address directly.`);
    } else if (
      url.protocol === 'http:' &&
      (!site.allowsHttp || [...before, ...via].some(({ protocol }) => protocol === 'https:'))
    ) {
      this.notes.add(`${withheld} over plain http. Use https.`);
    } else {
      this.notes.delete(`${withheld} over plain http. Use https.`);
      for (const secret of site.secrets) this.secrets.add(secret);
      this.lifetime.isPrivate = true;
      return { ...site.headers, ...given };
    }
    return { ...given };
  }

  /** Most downloads are one request, so the jar is loaded only when a second one follows a cookie. */
  async #cookiesFor(url: URL): Promise<string | undefined> {
    if (this.#newCookies.length > 0) this.#jar ??= new (await import('tough-cookie')).CookieJar();
    for (const [cookie, from] of this.#newCookies.splice(0))
      this.#jar?.setCookieSync(cookie, from, { ignoreError: true });
    return this.#jar?.getCookieStringSync(url.href);
  }
}
