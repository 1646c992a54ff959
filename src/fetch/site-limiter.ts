import { abortable } from '../core/deadline.js';

// What browsers allow themselves.
const REQUESTS_PER_SITE = 6;

export type SiteLimiter = <T>(site: string, signal: AbortSignal, work: () => Promise<T>) => Promise<T>;

/** Runs a few requests to each site at a time. The rest wait in order, within their own deadlines. */
export function createSiteLimiter(): SiteLimiter {
  // Each site's requests in order of arrival. Those at the front are running.
  const queues = new Map<string, (() => void)[]>();

  return async (site, signal, work) => {
    const queue = queues.get(site) ?? [];
    queues.set(site, queue);
    let start = (): void => {};
    const turn = new Promise<void>((resolve) => {
      start = resolve;
    });
    if (queue.push(start) <= REQUESTS_PER_SITE) start();
    try {
      await abortable(turn, signal);
      return await work();
    } finally {
      queue.splice(queue.indexOf(start), 1);
      queue[REQUESTS_PER_SITE - 1]?.();
      if (queue.length === 0) queues.delete(site);
    }
  };
}
