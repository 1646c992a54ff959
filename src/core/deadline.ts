import { setTimeout as delay } from 'node:timers/promises';
import { WebreachError } from './errors.js';

/** Why `signal` fired: a deadline's own error, or else a cancellation. */
export function abortReason(signal: AbortSignal): WebreachError {
  if (signal.reason instanceof WebreachError) return signal.reason;
  return signal.reason?.name === 'TimeoutError'
    ? new WebreachError('timeout', "The call timed out at the caller's deadline.", { cause: signal.reason })
    : new WebreachError('cancelled', 'The call was cancelled.', { cause: signal.reason });
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw abortReason(signal);
}

/** Stops waiting for `promise` when `signal` fires. The work behind it is the caller's to stop. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(abortReason(signal));
    if (signal.aborted) onAbort();
    else signal.addEventListener('abort', onAbort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
  });
}

export async function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  await delay(milliseconds, undefined, { signal }).catch(() => throwIfAborted(signal));
}

export interface Deadline {
  milliseconds: number;
  /** The message of the `timeout` error. */
  message: string;
  /** What else ends the work, such as the caller's own cancellation. */
  signal?: AbortSignal | readonly (AbortSignal | undefined)[];
}

/** Runs `work` with a signal that fires at the deadline or on cancellation, and rejects at that moment. */
export async function withDeadline<T>(deadline: Deadline, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const outers = [deadline.signal].flat().filter((signal) => signal !== undefined);
  for (const outer of outers) throwIfAborted(outer);
  // Linked by hand: on Node 20, `AbortSignal.any` keeps each child alive for as long as a long-lived parent.
  const controller = new AbortController();
  const forward = (event: Event): void => controller.abort(abortReason(event.target as AbortSignal));
  for (const outer of outers) outer.addEventListener('abort', forward);
  const timer = setTimeout(
    () => controller.abort(new WebreachError('timeout', deadline.message)),
    deadline.milliseconds,
  );
  try {
    return await abortable(work(controller.signal), controller.signal);
  } finally {
    clearTimeout(timer);
    for (const outer of outers) outer.removeEventListener('abort', forward);
  }
}
