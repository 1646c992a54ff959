import { LRUCache } from 'lru-cache';
import type { Store } from './store.js';

const DEFAULT_BUDGET_BYTES = 32 * 1024 * 1024;
const ENTRY_OVERHEAD_BYTES = 256;

/** Keeps values in this process, and drops the least recently used past `budgetBytes`. */
export function createMemoryStore(budgetBytes: number = DEFAULT_BUDGET_BYTES): Store {
  // Held as bytes, outside the JavaScript heap: V8 lets garbage grow to a multiple of whatever lives in there.
  const entries = new LRUCache<string, Buffer>({
    maxSize: budgetBytes,
    sizeCalculation: (value, key) => value.length + key.length + ENTRY_OVERHEAD_BYTES,
  });
  return {
    get: async (key) => entries.get(key)?.toString(),
    async set(key, value, lifetimeMs) {
      entries.set(key, Buffer.from(value), { ttl: Math.max(1, Math.ceil(lifetimeMs)) });
    },
    close: async () => entries.clear(),
  };
}
