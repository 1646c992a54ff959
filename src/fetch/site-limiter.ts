import { Semaphore } from '../core/semaphore.js';

// What browsers allow themselves.
export const TURNS_PER_SITE = 6;
// A slow request gives up its turn and goes on beside the others, so that a few endless ones do not block the site.
const TURN_UNTIL_REPLY_MS = 5000;
const TURN_AFTER_REPLY_MS = 1000;
const CONNECTIONS_PER_SITE = 24;

const sites = new Map<string, { connections: Semaphore; turns: Semaphore }>();

function takeTurn<T>(turns: Semaphore, signal: AbortSignal, work: (onReply: () => void) => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timers: NodeJS.Timeout[] = [];
    const turn = (): Promise<void> =>
      new Promise<void>((release) => {
        const releaseAfter = (milliseconds: number): void =>
          void timers.push(setTimeout(release, milliseconds).unref());
        releaseAfter(TURN_UNTIL_REPLY_MS);
        work(() => releaseAfter(TURN_AFTER_REPLY_MS))
          .then(resolve, reject)
          .finally(release);
      }).finally(() => timers.forEach(clearTimeout));
    turns.run(turn, signal).catch(reject);
  });
}

/**
 * Runs a few requests to each site at a time, for the whole process. The rest wait in order, within their own
 * deadlines. `work` calls `onReply` when the headers have come.
 */
export function limitBySite<T>(
  site: string,
  signal: AbortSignal,
  work: (onReply: () => void) => Promise<T>,
): Promise<T> {
  const limits = sites.get(site) ?? {
    connections: new Semaphore(CONNECTIONS_PER_SITE),
    turns: new Semaphore(TURNS_PER_SITE),
  };
  sites.set(site, limits);
  return limits.connections
    .run(() => takeTurn(limits.turns, signal, work), signal)
    .finally(() => {
      if (sites.get(site)?.connections.size === 0) sites.delete(site);
    });
}
