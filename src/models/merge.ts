import { isObject, type JsonObject } from '../core/json.js';

/** A copy of `base` with `patch` laid over it. Objects merge, `null` removes a field, and lists follow `lists`. */
export function mergeJson(base: object, patch: object | undefined, lists: 'join' | 'replace'): JsonObject {
  const merged = new Map<string, unknown>(Object.entries(base));
  for (const [key, value] of Object.entries(patch ?? {})) {
    const old = merged.get(key);
    if (value === null) merged.delete(key);
    else if (isObject(value)) merged.set(key, mergeJson(isObject(old) ? old : {}, value, lists));
    else if (lists === 'join' && Array.isArray(old) && Array.isArray(value)) {
      merged.set(key, [...new Set([...old, ...value])]);
    } else if (value !== undefined) merged.set(key, value);
  }
  return Object.fromEntries(merged);
}
