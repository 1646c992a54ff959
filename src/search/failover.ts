import { abortable, sleep } from '../core/deadline.js';
import { WebreachError } from '../core/errors.js';
import { SEARCH_DEADLINE_MS } from '../core/limits.js';
import { formatDuration } from '../core/text.js';
import type { HttpClient } from '../net/http-client.js';
import type { Store } from '../store/store.js';
import { attempt } from './attempt.js';
import type { BackendQuery } from './backend.js';
import { endRest, loadRest, type Rest, restAfter, saveRest } from './rests.js';
import type { Setback } from './setback.js';
import type { Route } from './settings.js';
import type { SearchAttempt, SearchCall, SearchResult } from './types.js';

/** The most that an ordinary search gives one backend while another could still answer. */
const PATIENCE_MS = 10_000;
/** A wait is worth making only if this much is left for the request after it. */
const SHORTEST_ATTEMPT_MS = 500;
/** The waits before asking again after a server error or a dropped connection. */
const OUTAGE_WAITS_MS = [250, 750, 2000];
const NEVER = Number.POSITIVE_INFINITY;

export interface SearchContext {
  routes: Route[];
  http: HttpClient;
  store: Store;
}

/** Where one backend stands within one search. */
interface Candidate {
  route: Route;
  /** The earliest time to ask it. The lowest goes first, and 0 keeps a backend's place in the order. */
  readyAt: number;
  outages: number;
  rest?: Rest;
  /** Why it has not answered so far. */
  error?: WebreachError;
}

async function toCandidate(route: Route, store: Store): Promise<Candidate> {
  const rest = await loadRest(store, route);
  if (!rest) return { route, readyAt: 0, outages: 0 };
  const message = `Resting for another ${formatDuration(rest.until - Date.now())}, after this: ${rest.reason}`;
  return { route, readyAt: rest.retryAt, outages: 0, rest, error: new WebreachError(rest.code, message) };
}

function recordSetback(candidate: Candidate, setback: Setback): void {
  const now = Date.now();
  const rest = restAfter(setback, candidate.rest, now);
  candidate.error = setback.error;
  candidate.rest = rest;
  if (rest) candidate.readyAt = rest.retryAt > now ? rest.retryAt : NEVER;
  else candidate.readyAt = setback.kind === 'outage' ? now + (OUTAGE_WAITS_MS[candidate.outages++] ?? NEVER) : NEVER;
}

/** Who can still be asked before `endsAt`, next first. */
function lineUp(candidates: Candidate[], endsAt: number): Candidate[] {
  const now = Date.now();
  return candidates
    .filter(({ readyAt }) => (readyAt <= now ? now < endsAt : readyAt + SHORTEST_ATTEMPT_MS < endsAt))
    .sort((first, second) => first.readyAt - second.readyAt);
}

/** A backend that hangs must leave time for the next, so only the last one gets all that is left. */
function timeFor({ type, livecrawl }: BackendQuery, remaining: number, isLast: boolean): number {
  if (isLast) return remaining;
  const slowByRequest = type === 'deep' || livecrawl === 'preferred';
  return slowByRequest ? (remaining * 2) / 3 : Math.min(PATIENCE_MS, remaining / 2);
}

/** Those that were asked in vain, and those that would have gone before the one that answered. */
function attemptsBefore(winner: Candidate, candidates: Candidate[], asked: Set<Candidate>): SearchAttempt[] {
  return candidates
    .filter((candidate, index) => asked.has(candidate) || index < candidates.indexOf(winner))
    .flatMap(({ route, error }) => (error ? [{ backend: route.name, error: error.message }] : []));
}

/** Why a backend gave no answer, and when to try it again if that is known. */
function finalError({ error, readyAt }: Candidate): WebreachError {
  if (!error) return new WebreachError('timeout', 'Not asked, as the time for the search had run out.');
  const wait = readyAt - Date.now();
  if (wait <= 0 || readyAt === NEVER) return error;
  const message = `${error.message} Try again in ${formatDuration(wait)}.`;
  return new WebreachError(error.code, message, { status: error.status, retryAfterMs: wait });
}

function allFailed(candidates: Candidate[]): WebreachError {
  const errors = candidates.map(finalError);
  const [first, ...others] = errors as [WebreachError, ...WebreachError[]];
  if (others.length === 0) return first;
  const lines = [
    'Every search backend failed.',
    ...candidates.map(({ route }, index) => `- ${route.name}: ${errors[index]?.message}`),
    'WEBREACH_SEARCH chooses the backends.',
  ];
  const code = others.every((error) => error.code === first.code) ? first.code : 'search_failed';
  // A wait holds for the search as a whole only if every backend has one.
  const retryAfterMs = Math.min(...errors.map((error) => error.retryAfterMs ?? 0)) || undefined;
  return new WebreachError(code, lines.join('\n'), { retryAfterMs });
}

/** Asks the backends in order until one answers; then waits for those worth asking again, while the deadline allows. */
export async function searchInOrder(
  { routes, http, store }: SearchContext,
  query: BackendQuery,
  { signal, deadlineMs = SEARCH_DEADLINE_MS, onAttempt }: SearchCall,
): Promise<SearchResult> {
  const endsAt = Date.now() + deadlineMs;
  const candidates = await abortable(Promise.all(routes.map((route) => toCandidate(route, store))), signal);
  const asked = new Set<Candidate>();
  for (;;) {
    const [next, ...waiting] = lineUp(candidates, endsAt);
    if (!next) throw allFailed(candidates);
    // A timer may fire a moment early, and a server counts that as too soon.
    while (next.readyAt > Date.now()) await sleep(next.readyAt - Date.now(), signal);
    asked.add(next);
    onAttempt?.(next.route.name);
    const milliseconds = timeFor(query, Math.max(1, endsAt - Date.now()), waiting.length === 0);
    const outcome = await attempt(http, next.route, query, { milliseconds, signal });
    if ('results' in outcome) {
      if (next.rest) await endRest(store, next.route);
      const { backend, results, ...remarks } = outcome;
      return { backend, results, attempts: attemptsBefore(next, candidates, asked), ...remarks };
    }
    recordSetback(next, outcome);
    if (next.rest) await abortable(saveRest(store, next.route, next.rest), signal);
  }
}
