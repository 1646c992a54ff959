import { createHash, randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { asObject, isObject, parseJson } from '../core/json.js';
import { createSingleFlight } from '../core/single-flight.js';
import { deserialise, ownTurn, type StoredDocument, serialise } from '../reader/read-document.js';
import type { Cache, Store } from '../store/store.js';
import type { Keeping } from './lifetime.js';

/** How long a copy serves a continuation. Offsets hold only within one copy, however stale it is. */
const KEEP_MS = 15 * 60_000;
const STAMP_MS = 60 * 60_000;

const LARGE_COPY = 500_000;
const PARSED_CHARACTERS = 24_000_000;
const PARSED_MS = 60_000;

/** A page as it was read at one moment. */
export interface PageCopy {
  /** With a fragment only if a redirect named one. */
  finalUrl: string;
  contentType: string;
  document: StoredDocument;
  /** Those of the document's notes that say how it was reached. They hold for a rendering of it too. */
  downloadNotes?: string[];
  keeping: Keeping;
  /** A crawl read the plain page, where the site has a better route. */
  skippedRoute?: boolean;
  /** When a copy with other text was last replaced. Offsets from before then do not fit this one. */
  changedAt?: number;
  /** It replaced a copy that it could be compared with, so `changedAt` tells whether offsets still hold. */
  hasPredecessor?: boolean;
}

/** A key that shows no URL to someone who can list the store. */
export function storeKey(kind: string, ...parts: unknown[]): string {
  return `${kind}:${createHash('sha256').update(JSON.stringify(parts)).digest('hex')}`;
}

/** What a call wants of a page, which decides how old its copy may be. */
export interface Wanted {
  /** The caller holds an offset into an earlier reading, so it needs that same copy. */
  isContinuation: boolean;
  /** Names the offset, query, view or fragment that is asked for, if there is one. */
  part?: string;
  /** No copy will do. */
  fresh?: boolean;
}

/** A small entry beside each copy. It says whether the copy is worth reading, and outlasts it to notice a change. */
interface Stamp extends Pick<PageCopy, 'keeping' | 'changedAt'> {
  /** Names the stored copy. */
  id: string;
  digest: string;
  keepUntil: number;
}

async function readStamp(store: Store, key: string): Promise<Stamp | undefined> {
  const stamp = parseJson((await store.get(`${key}:stamp`)) ?? 'null');
  return typeof asObject(stamp).digest === 'string' && isObject(asObject(stamp).keeping) ? (stamp as Stamp) : undefined;
}

function writeStamp(store: Store, key: string, stamp: Stamp): Promise<void> {
  return store.set(`${key}:stamp`, JSON.stringify(stamp), STAMP_MS);
}

/** Private copies have keys of their own, so that a lookup in the shared store never finds one. */
const keyIn = (key: string, { isPrivate }: Pick<Keeping, 'isPrivate'>): string => (isPrivate ? `${key}:private` : key);
const askedKey = (key: string, part: string): string => storeKey('asked', key, part);

export class PageCache {
  readonly #cache: Cache;
  /** Large copies that are in use, by id. Parsing one anew for each call would hold up every other call. */
  readonly #parsed = new LRUCache<string, PageCopy>({
    maxSize: PARSED_CHARACTERS,
    ttl: PARSED_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });
  readonly #shareRead = createSingleFlight<PageCopy | undefined>();

  constructor(cache: Cache) {
    this.#cache = cache;
  }

  /** The latest copy, if it may answer this call. */
  async load(key: string, wanted: Wanted): Promise<PageCopy | undefined> {
    if (wanted.fresh) return undefined;
    const [stamp] = await this.#readStamps(key);
    if (!stamp || !(await this.#mayAnswer(key, stamp, wanted))) return undefined;
    return this.#parsed.get(stamp.id) ?? this.#shareRead(stamp.id, undefined, () => this.#readCopy(key, stamp));
  }

  /** Records that `copy` has answered a call, so that the same call again is known for a repeat. */
  async noteAnswer(key: string, { keeping }: PageCopy, { part }: Wanted): Promise<void> {
    if (part === undefined || !keeping.isStorable) return;
    await this.#storeFor(keeping).set(askedKey(key, part), String(keeping.madeAt), KEEP_MS);
  }

  /** Keeps `downloaded` if the site allows, and gives it back with its `changedAt`. */
  async save(key: string, downloaded: PageCopy): Promise<PageCopy> {
    const { keeping } = downloaded;
    const stamps = await this.#readStamps(key);
    const [previous] = stamps;
    for (const stamp of stamps) {
      // No later call may pass from this copy into an older one that it does not overwrite.
      if (keeping.isStorable && keeping.isPrivate === stamp.keeping.isPrivate) continue;
      await writeStamp(this.#storeFor(stamp.keeping), keyIn(key, stamp.keeping), { ...stamp, keepUntil: 0 });
    }
    if (!keeping.isStorable) return downloaded;
    // Each pass over a large copy takes tens of milliseconds, so other calls go on between them.
    const pause = downloaded.document.body.weight >= LARGE_COPY ? () => ownTurn(true) : () => {};
    await pause();
    const { text: document, digest } = serialise(downloaded.document);
    await pause();
    const changedAt = previous && previous.digest !== digest ? Date.now() : previous?.changedAt;
    const [id, copy] = [randomUUID(), { ...downloaded, changedAt, hasPredecessor: Boolean(previous?.keepUntil) }];
    const text = `${JSON.stringify({ id, copy: { ...copy, document: undefined } })}\n${document}`;
    if (previous) this.#parsed.delete(previous.id);
    this.#remember(id, copy, text.length);
    await pause();
    const [store, ownKey] = [this.#storeFor(keeping), keyIn(key, keeping)];
    await store.set(ownKey, text, KEEP_MS);
    await writeStamp(store, ownKey, { id, digest, keeping, changedAt, keepUntil: Date.now() + KEEP_MS });
    await pause();
    return copy;
  }

  close(): void {
    this.#parsed.clear();
  }

  #storeFor({ isPrivate }: Pick<Keeping, 'isPrivate'>): Store {
    return isPrivate ? this.#cache.memory : this.#cache;
  }

  /** Of the shared copy and the private one, the later first. */
  async #readStamps(key: string): Promise<Stamp[]> {
    const stamps = await Promise.all(
      [{ isPrivate: true }, { isPrivate: false }].map((place) => readStamp(this.#storeFor(place), keyIn(key, place))),
    );
    return stamps.filter((stamp) => stamp !== undefined).sort((a, b) => b.keeping.madeAt - a.keeping.madeAt);
  }

  async #mayAnswer(key: string, { keeping, keepUntil }: Stamp, { isContinuation, part }: Wanted): Promise<boolean> {
    const now = Date.now();
    if (now >= keepUntil) return false;
    if (now < keeping.freshUntil) return true;
    if (part === undefined) return isContinuation;
    if (!isContinuation && now >= keeping.browseUntil) return false;
    // Someone who repeats a call wants to know what has changed. An offset may have come from a new first page.
    const answeredBy = await this.#storeFor(keeping).get(askedKey(key, part));
    return isContinuation ? answeredBy !== String(keeping.madeAt) : answeredBy === undefined;
  }

  async #readCopy(key: string, { id, keeping }: Stamp): Promise<PageCopy | undefined> {
    const text = (await this.#storeFor(keeping).get(keyIn(key, keeping))) ?? 'null';
    const end = text.indexOf('\n');
    const stored = asObject(parseJson(text.slice(0, Math.max(0, end))));
    // Another process may have replaced the copy, and not yet its stamp.
    const document = stored.id === id ? deserialise(text.slice(end + 1)) : undefined;
    if (!document) return undefined;
    const copy = { ...(stored.copy as PageCopy), document };
    this.#remember(id, copy, text.length);
    return copy;
  }

  #remember(id: string, copy: PageCopy, size: number): void {
    if (size >= LARGE_COPY) this.#parsed.set(id, copy, { size: Math.min(size, PARSED_CHARACTERS) });
  }
}
