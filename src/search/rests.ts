import { createHash } from 'node:crypto';
import type { ErrorCode } from '../core/errors.js';
import { asNumber, asObject, asString, parseJson } from '../core/json.js';
import { oneLine } from '../core/text.js';
import type { Store } from '../store/store.js';
import type { Setback } from './setback.js';
import type { Route } from './settings.js';

/** How long a backend that stated no wait goes to the back of the order. */
const DEFAULT_REST_MS: Partial<Record<Setback['kind'], number>> = {
  throttled: 60_000,
  quota: 600_000,
  stalled: 30_000,
};
const FIRST_BACKOFF_MS = 1000;
// `Retry-After: 0` must not become a tight loop, nor a wrong header shut a backend out for good.
const STATED_WAIT_MS = { least: 500, most: 24 * 3_600_000 };

/** A backend's time off. Times are epoch milliseconds, since other processes read them. */
export interface Rest {
  /** Until then, every other backend goes first. */
  until: number;
  /** From then, it may be asked if no other is left. */
  retryAt: number;
  /** The rests in a row so far. */
  strikes: number;
  code: ErrorCode;
  reason: string;
}

/** The rest that a setback earns, if any. */
export function restAfter({ kind, error }: Setback, previous: Rest | undefined, now: number): Rest | undefined {
  const strikes = (previous?.strikes ?? 0) + 1;
  const rest = { strikes, code: error.code, reason: error.message };
  if (error.retryAfterMs !== undefined && (kind === 'throttled' || kind === 'quota' || kind === 'outage')) {
    const until = now + Math.min(STATED_WAIT_MS.most, Math.max(STATED_WAIT_MS.least, error.retryAfterMs));
    return { ...rest, until, retryAt: until };
  }
  const length = DEFAULT_REST_MS[kind];
  if (length === undefined) return undefined;
  // The length is our guess, so it never leaves a user with no backend at all: credit may have been added since.
  const backoff = kind === 'throttled' ? Math.min(length, FIRST_BACKOFF_MS * 2 ** (strikes - 1)) : 0;
  return { ...rest, until: now + length, retryAt: now + backoff };
}

/** Limits belong to an endpoint and a key together. The hash keeps both out of the store. */
function storeKey({ name, endpoint, key }: Route): string {
  return `rest:${name}:${createHash('sha256')
    .update(`${endpoint.href} ${key?.value ?? ''}`)
    .digest('hex')}`;
}

export async function loadRest(store: Store, route: Route): Promise<Rest | undefined> {
  const saved = asObject(parseJson((await store.get(storeKey(route))) ?? ''));
  const [until = 0, retryAt = 0, strikes = 0] = [saved.until, saved.retryAt, saved.strikes].map(asNumber);
  if (until <= Date.now()) return undefined;
  const code = (asString(saved.code) ?? 'rate_limited') as ErrorCode;
  return { until, retryAt, strikes, code, reason: oneLine(asString(saved.reason) ?? '') };
}

export function saveRest(store: Store, route: Route, rest: Rest): Promise<void> {
  return store.set(storeKey(route), JSON.stringify(rest), Math.max(1, rest.until - Date.now()));
}

export function endRest(store: Store, route: Route): Promise<void> {
  return store.set(storeKey(route), '{}', 1);
}
