/** Expiring, disposable state. No method rejects: a store that fails acts as an empty one. */
export interface Store {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string, lifetimeMs: number): Promise<void>;
  close(): Promise<void>;
}
