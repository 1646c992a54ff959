import { abortable, throwIfAborted } from './deadline.js';

// A steady stream of callers could keep one stuck request alive for ever, so late callers start their own.
const JOIN_WINDOW_MS = 10_000;

interface Flight<T> {
  result: Promise<T>;
  controller: AbortController;
  startedAt: number;
  waiting: number;
}

export type SingleFlight<T> = (
  key: string,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
) => Promise<T>;

/** Lets calls with one key share one run of `work`, which is cancelled only when its last caller has left. */
export function createSingleFlight<T>(): SingleFlight<T> {
  const flights = new Map<string, Flight<T>>();

  return async (key, signal, work) => {
    throwIfAborted(signal);
    let flight = flights.get(key);
    if (!flight || Date.now() - flight.startedAt > JOIN_WINDOW_MS) {
      const controller = new AbortController();
      flight = { result: work(controller.signal), controller, startedAt: Date.now(), waiting: 0 };
      flights.set(key, flight);
    }
    flight.waiting++;
    try {
      return await abortable(flight.result, signal);
    } finally {
      if (--flight.waiting === 0) {
        if (flights.get(key) === flight) flights.delete(key);
        if (signal?.aborted) flight.controller.abort(signal.reason);
      }
    }
  };
}
