import { STATUS_CODES } from 'node:http';
import { WebreachError } from '../core/errors.js';
import { asObject } from '../core/json.js';
import { PAGE_BYTES } from '../core/limits.js';
import { formatDuration } from '../core/text.js';
import type { HttpClient } from '../net/http-client.js';
import { isDroppedConnection } from '../net/network-errors.js';
import { type HttpResponse, parseRetryAfter, readBytes } from '../net/response.js';
import { refuseUnreadableType } from '../reader/content-type.js';
import { PLAIN_USER_AGENT } from './settings.js';

export type PageFormat = 'markdown' | 'text' | 'html';

const ACCEPT: Record<PageFormat, string> = {
  markdown: 'text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, text/plain;q=0.8, */*;q=0.5',
  text: 'text/plain, text/markdown;q=0.9, text/html;q=0.8, application/xhtml+xml;q=0.8, */*;q=0.5',
  html: 'text/html, application/xhtml+xml;q=0.9, */*;q=0.5',
};

export interface PageRequest {
  url: URL;
  format: PageFormat;
  userAgent: string;
  signal: AbortSignal;
}

export type PageReply = { headers: HttpResponse['headers'] } & ({ location: string } | { bytes: Uint8Array });

/** Where `response` redirects to, if it does. */
export function redirectLocation({ status, headers }: HttpResponse): string | undefined {
  const refresh = status === 200 ? /^0 *[;,] *(?:url *= *)?['"]?([^'"]+)/i.exec(headers.refresh ?? '')?.[1] : undefined;
  const location = [301, 302, 303, 307, 308].includes(status) ? headers.location || undefined : refresh;
  // Header bytes arrive as Latin-1, and servers put raw UTF-8 here.
  return location?.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

function statusError({ status, headers }: HttpResponse, url: URL): WebreachError {
  const retryAfterMs = parseRetryAfter(headers['retry-after']);
  const wait = retryAfterMs === undefined ? '' : ` It asks to wait ${formatDuration(retryAfterMs)}.`;
  return new WebreachError(
    status === 429 ? 'rate_limited' : 'http_status',
    `Page fetch failed with HTTP status ${status}. ${url.host} answered "${STATUS_CODES[status] ?? 'Unknown'}".${wait}`,
    { status, retryAfterMs },
  );
}

// Cloudflare marks its own challenges. AWS WAF marks its too, and serves them as 202, which would pass for a page.
function challenger({ headers }: HttpResponse): 'Cloudflare' | 'AWS WAF' | undefined {
  if (headers['cf-mitigated']?.toLowerCase() === 'challenge') return 'Cloudflare';
  return /^(challenge|captcha)$/i.test(headers['x-amzn-waf-action'] ?? '') ? 'AWS WAF' : undefined;
}

/** A file that cannot be read is refused with its size, so it is downloaded only if that is the way to learn it. */
async function readBody(response: HttpResponse): Promise<Uint8Array> {
  const type = response.headers['content-type'];
  const declared = Number(response.headers['content-length']) || undefined;
  // A live stream has no size to learn.
  if (declared !== undefined || /^(audio|video)\//i.test(type ?? '')) refuseUnreadableType(type, declared);
  return readBytes(response, PAGE_BYTES).catch((error: unknown) => {
    if (asObject(error).code === 'too_large') refuseUnreadableType(type, undefined);
    throw error;
  });
}

/** One hop: gives a redirect or a body, and throws for anything else. */
export async function requestPage(
  http: HttpClient,
  { url, format, userAgent, signal }: PageRequest,
): Promise<PageReply> {
  const get = (agent: string): Promise<HttpResponse> =>
    http.request({
      url,
      headers: { 'user-agent': agent, accept: ACCEPT[format], 'accept-language': 'en-US,en;q=0.9' },
      signal,
    });

  let response = await get(userAgent).catch((error: unknown) => {
    if (isDroppedConnection(error)) return get(userAgent);
    throw error;
  });
  // Cloudflare challenges a client that says "Mozilla" and is no browser, and often admits a plain one.
  if (challenger(response) === 'Cloudflare') {
    response.discard();
    response = await get(PLAIN_USER_AGENT);
  }

  try {
    const { status, headers } = response;
    const wall = challenger(response);
    if (wall) {
      const message = `${url.host} is behind a ${wall} challenge that needs a browser, so the page was not read. Use another source.`;
      throw new WebreachError('challenge', message, { status });
    }
    const location = redirectLocation(response);
    if (location !== undefined) return { headers, location };
    // No range was asked for, so a 206 would pass part of a page for the whole.
    if (status >= 300 || status === 206) throw statusError(response, url);
    return { headers, bytes: await readBody(response) };
  } finally {
    response.discard();
  }
}
