import { WebreachError } from '../core/errors.js';
import { type Convert, type ConvertContext, convert, convertReply, type Reading } from './convert-reply.js';
import type { PageCopy } from './page-cache.js';
import type { PageFormat } from './page-request.js';
import type { Progress } from './progress.js';
import type { Services } from './services.js';
import { MOST_REDIRECTS, Session, tooManyRedirects } from './session.js';
import { closedSiteAdvice } from './sites/closed.js';
import { findRoute } from './sites/index.js';
import type { SiteRoute } from './sites/route.js';
import { checkDomain, resolveRedirect, shortenHosts, withoutFragment } from './urls.js';

// A route may work again soon, so a page that stands in for one is not fresh for long.
const FALLBACK_FRESH_MS = 30_000;

export interface DownloadRequest {
  url: URL;
  format: PageFormat;
}

/** Where a page sends its reader at once, if that is anywhere else. */
function refreshTarget({ url, document: { refreshUrl, size } }: Reading): URL | undefined {
  // A page that tries to open an app is still a page, and so is one that refreshes to itself.
  if (!refreshUrl || (size > 0 && !/^https?:/i.test(refreshUrl))) return undefined;
  const target = resolveRedirect(refreshUrl, url);
  return withoutFragment(target) === withoutFragment(url) ? undefined : target;
}

function withAdvice(error: WebreachError, message: string, advice: string[]): WebreachError {
  if (advice.length === 0 && message === error.message) return error;
  const { code, status, retryAfterMs, cause } = error;
  return new WebreachError(code, [message, ...advice].join('\n'), { status, retryAfterMs, cause });
}

/** Follows one URL to its page: through redirects and refreshes, and by a site's route where it has one. */
export async function download(
  services: Services,
  request: DownloadRequest,
  progress: Progress,
  signal: AbortSignal,
): Promise<PageCopy> {
  const { format } = request;
  const { settings, reader } = services;
  const session = new Session(services, format, progress);
  const options = { format, maxBytes: settings.maxBytes, images: settings.images, index: services.crawl?.index };
  const conversion: ConvertContext = { reader, options, progress, secrets: session.secrets, signal };
  const via: URL[] = [];
  let url = new URL(withoutFragment(request.url));
  let failed: { route: SiteRoute; note: string } | undefined;
  let skippedRoute = false;

  async function readRoute(): Promise<Reading | undefined> {
    checkDomain(settings, url);
    const route = await findRoute(url, request.url.hash, format);
    if (route && services.crawl) skippedRoute = true;
    if (!route || services.crawl) return undefined;
    const { runRoute } = await import('./sites/run-route.js');
    const outcome = await runRoute(route, { services, session, conversion, via });
    failed = outcome.failure ? { route, note: outcome.failure } : undefined;
    return outcome.reading;
  }

  async function readPage(): Promise<Reading | URL> {
    const reply = await session.request(url, { via }, signal);
    if (reply.location !== undefined) return resolveRedirect(reply.location, url);
    const own: Convert = (source, overrides) => convert(source, conversion, overrides);
    const document = (await failed?.route.readPlainPage?.(reply, own)) ?? (await convertReply(reply, conversion));
    const reading = { url, headers: reply.headers, document };
    return refreshTarget(reading) ?? reading;
  }

  function toCopy({ url: finalUrl, document: read }: Reading): PageCopy {
    const { refreshUrl: _, ...document } = read;
    const fallback = failed ? [[failed.note, failed.route.missing].filter(Boolean).join(' ')] : [];
    const notes = [fallback, document.notes, ...session.notes, closedSiteAdvice(url, read) ?? []].flat();
    return {
      finalUrl: session.redact(finalUrl.href),
      contentType: document.contentType,
      document: { ...document, notes },
      downloadNotes: [...fallback, ...session.notes],
      keeping: session.lifetime.keeping(failed ? FALLBACK_FRESH_MS : undefined),
      skippedRoute,
    };
  }

  try {
    while (via.length <= MOST_REDIRECTS) {
      const step = (await readRoute()) ?? (await readPage());
      if (!(step instanceof URL)) return toCopy(step);
      via.push(url);
      url = step;
    }
    throw tooManyRedirects(request.url);
  } catch (error) {
    if (!(error instanceof WebreachError) || signal.aborted) throw error;
    const advice = [failed?.note ?? [], ...session.notes, closedSiteAdvice(url, error) ?? []].flat();
    throw withAdvice(error, shortenHosts(session.redact(error.message), request.url), advice);
  }
}
