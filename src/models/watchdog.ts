import { abortReason, throwIfAborted } from '../core/deadline.js';
import { WebreachError } from '../core/errors.js';
import { formatDuration } from '../core/text.js';
import type { Target } from './target.js';

// Reasoning models think for minutes in silence, and a local server may first have to load its model.
const IDLE_TIMEOUT_MS = 5 * 60_000;
const TIMEOUT_MS = 30 * 60_000;

/** The limits of one request. Its signal fires on cancellation, on a long silence and at the deadline. */
export interface Watchdog {
  signal: AbortSignal;
  /** Times the silence while `waiting` is unsettled. */
  wait<T>(waiting: Promise<T>): Promise<T>;
  /** Times the silence before each chunk. Time that the consumer takes does not count. */
  watch(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array>;
  stop(): void;
}

export function startWatchdog({ record, options }: Target, outer: AbortSignal | undefined): Watchdog {
  throwIfAborted(outer);
  const { idleTimeoutMs = IDLE_TIMEOUT_MS, timeoutMs = TIMEOUT_MS } = options;
  const controller = new AbortController();
  const expire = (milliseconds: number, problem: string): NodeJS.Timeout =>
    setTimeout(() => {
      const message = `${record.label} ${problem} ${formatDuration(milliseconds)}, so the request timed out.`;
      controller.abort(new WebreachError('timeout', message));
    }, milliseconds);
  const deadline = expire(timeoutMs, 'had not finished after').unref();
  const forward = (): void => controller.abort(outer && abortReason(outer));
  outer?.addEventListener('abort', forward, { once: true });

  function wait<T>(waiting: Promise<T>): Promise<T> {
    const idle = expire(idleTimeoutMs, 'sent nothing for');
    return waiting.finally(() => clearTimeout(idle));
  }

  return {
    signal: controller.signal,
    wait,
    async *watch(body) {
      const chunks = body[Symbol.asyncIterator]();
      try {
        for (let next = await wait(chunks.next()); !next.done; next = await wait(chunks.next())) yield next.value;
      } finally {
        await chunks.return?.();
      }
    },
    stop() {
      clearTimeout(deadline);
      outer?.removeEventListener('abort', forward);
    },
  };
}
