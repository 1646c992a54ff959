import { LRUCache } from 'lru-cache';
import type { Store } from './store.js';

const DEFAULT_BUDGET_BYTES = 32 * 1024 * 1024;
const ENTRY_OVERHEAD_BYTES = 256;

/** Keeps values in this process, and drops the least recently used past `budgetBytes`. */
export function createMemoryStore(budgetBytes: number = DEFAULT_BUDGET_BYTES): Store {
  const entries = new LRUCache<string, string>({
    maxSize: budgetBytes,
    sizeCalculation: (value, key) => 2 * (value.length + key.length) + ENTRY_OVERHEAD_BYTES,
  });
  return {
    get: async (key) => entries.get(key),
    async set(key, value, lifetimeMs) {
      entries.set(key, value, { ttl: Math.max(1, Math.ceil(lifetimeMs)) });
    },
    close: async () => entries.clear(),
  };
}
