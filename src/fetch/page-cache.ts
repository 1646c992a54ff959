import { createHash } from 'node:crypto';
import { asObject, parseJson } from '../core/json.js';
import type { HttpResponse } from '../net/response.js';
import type { PageDocument } from '../reader/document.js';
import type { Store } from '../store/store.js';

/** The longest that a copy answers a new reading, and the time for a page that names none. */
const FRESH_MS = 5 * 60_000;
/** How long a copy serves a reading that goes on. Offsets hold only within one copy, however stale it is. */
const KEEP_MS = 15 * 60_000;

/** A page as it was read at one moment. */
export interface PageCopy {
  /** With a fragment only if a redirect named one. */
  finalUrl: string;
  contentType: string;
  document: PageDocument;
  /** Until when a new reading may use this copy, or `null` if the site forbids keeping it. */
  freshUntil: number | null;
}

/** A key that shows no URL to someone who can list the store. */
export function storeKey(kind: string, ...parts: unknown[]): string {
  return `${kind}:${createHash('sha256').update(JSON.stringify(parts)).digest('hex')}`;
}

function freshFor(headers: HttpResponse['headers']): number {
  const control = headers['cache-control'] ?? '';
  if (/\bno-cache\b/i.test(control)) return 0;
  const maxAge = /\bmax-age="?(\d+)/i.exec(control)?.[1];
  if (maxAge !== undefined) return (Number(maxAge) - (Number(headers.age) || 0)) * 1000;
  // An invalid `Expires` means that the page has expired.
  return headers.expires === undefined ? FRESH_MS : Date.parse(headers.expires) - Date.now() || 0;
}

/** A copy's `freshUntil`, from the headers of the page itself. */
export function freshUntil(headers: HttpResponse['headers']): number | null {
  if (/\bno-store\b/i.test(headers['cache-control'] ?? '')) return null;
  return Date.now() + Math.min(freshFor(headers), FRESH_MS);
}

export async function loadCopy(store: Store, key: string, goingOn: boolean): Promise<PageCopy | undefined> {
  const stored = parseJson((await store.get(key)) ?? '');
  if (typeof asObject(asObject(stored).document).content !== 'string') return undefined;
  const copy = stored as PageCopy;
  return goingOn || Date.now() < (copy.freshUntil ?? 0) ? copy : undefined;
}

export async function saveCopy(store: Store, key: string, copy: PageCopy): Promise<void> {
  if (copy.freshUntil !== null) await store.set(key, JSON.stringify(copy), KEEP_MS);
  // Going on must not pass from this copy into an older one.
  else if (await store.get(key)) await store.set(key, '', 1);
}
