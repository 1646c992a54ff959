/** Expiring, disposable state. A store from `openStore` never rejects. */
export interface Store {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string, lifetimeMs: number): Promise<void>;
  close(): Promise<void>;
}
