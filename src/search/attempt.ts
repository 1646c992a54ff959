import { throwIfAborted, withDeadline } from '../core/deadline.js';
import { toWebreachError } from '../core/errors.js';
import { formatDuration } from '../core/text.js';
import type { HttpClient } from '../net/http-client.js';
import { type Answer, toAnswer } from './answer.js';
import type { BackendQuery, BackendReply } from './backend.js';
import { exchange } from './exchange.js';
import { BackendFailure } from './failure.js';
import { replySetback, type Setback, transportSetback } from './setback.js';
import type { Route } from './settings.js';

export type Outcome = Answer | Setback;

/** What a backend's reply comes to. */
export async function readReply(route: Route, query: BackendQuery, reply: BackendReply): Promise<Outcome> {
  try {
    return toAnswer(route, query, await route.backend.read(reply));
  } catch (error) {
    if (error instanceof BackendFailure) return replySetback(route, reply, error);
    throw error;
  }
}

/** Asks one backend once, within `milliseconds`. It rejects only when the caller's `signal` fires. */
export async function attempt(
  http: HttpClient,
  route: Route,
  asked: BackendQuery,
  { milliseconds, signal }: { milliseconds: number; signal?: AbortSignal },
): Promise<Outcome> {
  const { backend, endpoint } = route;
  const query = { ...asked, query: backend.fitQuery?.(asked.query) ?? asked.query };
  const message = `${endpoint.host} did not answer within ${formatDuration(milliseconds)}.`;
  try {
    const reply = await withDeadline({ milliseconds, message, signal }, (stop) => exchange(http, route, query, stop));
    const outcome = await readReply(route, query, reply);
    if ('notes' in outcome && query.query !== asked.query) {
      outcome.notes.unshift(
        `The query was too long for ${backend.label}, which searched for its first ${query.query.length} characters.`,
      );
    }
    return outcome;
  } catch (error) {
    throwIfAborted(signal);
    return transportSetback(route, toWebreachError(error));
  }
}
