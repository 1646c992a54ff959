// Looks for the indexes that a site publishes for programs, and reads what they say about its pages.
import { throwIfAborted } from '../core/deadline.js';
import { ownTurn } from '../reader/read-document.js';
import { LabelList, type Mentions } from '../reader/view/passages/site.js';
import { isWithin } from './addresses.js';
import type { SiteMap } from './site-map.js';
import { SOURCES } from './sources/index.js';
import type { Entry, Source } from './sources/source.js';

export interface IndexFile {
  source: Source;
  address: string;
}

const MOST_FILES = 6;
const MOST_FURTHER_FILES = 1000;
const ENTRIES_A_TURN = 500;

export class IndexFiles {
  readonly #map: SiteMap;
  readonly #robots: string;
  readonly #tried = new Set<string>();
  readonly #found = new Set<Source>();
  readonly #awaited = new Set<Source>();
  /** Files that other files have named. */
  readonly #further: IndexFile[] = [];

  constructor(map: SiteMap, robots: string) {
    this.#map = map;
    this.#robots = robots;
  }

  /** An index may lie above the folder, though on its origin. */
  readonly mayRead = (url: URL | null): boolean =>
    url !== null && isWithin(new URL('/', this.#map.folder).href, url) && /\.(?:txt|xml|json|gz)$/.test(url.pathname);

  get tried(): number {
    return this.#tried.size;
  }

  /** The next file to look for, which then counts as tried. */
  next(): IndexFile | undefined {
    if (this.#tried.size >= MOST_FILES) return undefined;
    const { folder, pages } = this.#map;
    const site = {
      folder,
      robots: this.#robots,
      pages: pages.map(({ url }) => url),
      hasIndexPage: pages.some(({ isIndex, isTaken, survey }) => isIndex && isTaken && (survey?.isList ?? true)),
      found: this.#found,
    };
    // A file outside the folder is a last resort.
    const isLastResort = this.#found.size === 0 && this.#awaited.size === 0;
    const usual = SOURCES.filter((source) => !this.#found.has(source) && !this.#awaited.has(source))
      .flatMap((source) => source.places(site).map((address) => ({ source, address })))
      .filter(({ address }) => address.startsWith(folder) || isLastResort);
    const inside = usual.filter(({ address }) => address.startsWith(folder));
    const file = [...this.#further, ...inside, ...usual].find(
      ({ address }) => !this.#tried.has(address) && this.mayRead(URL.parse(address)),
    );
    if (!file) return undefined;
    this.#tried.add(file.address);
    this.#awaited.add(file.source);
    return file;
  }

  /** Reads a file's text, and gives a function that takes it into the map. */
  async read({ source }: IndexFile, text: string, base: string, signal: AbortSignal): Promise<() => void> {
    const listing = source.read(text);
    const mentions = await mentionsIn(listing.entries, base, this.#map, signal);
    const named = (listing.more ?? [])
      .slice(0, MOST_FURTHER_FILES)
      .flatMap((next) => URL.parse(next, base)?.href ?? []);
    const inside = named.filter((address) => address.startsWith(this.#map.folder));
    return () => {
      this.#awaited.delete(source);
      if (mentions.pages.length > 0) this.#found.add(source);
      this.#map.add(mentions);
      for (const address of inside.length > 0 ? inside : named) this.#further.push({ source, address });
    };
  }

  giveUp({ source }: IndexFile): void {
    this.#awaited.delete(source);
  }
}

/** What an index says about the pages in the map's folder. Other calls go on while a long one is read. */
export async function mentionsIn(
  entries: readonly Entry[],
  base: string,
  { query, folder }: SiteMap,
  signal: AbortSignal,
): Promise<Mentions> {
  const labels = new LabelList(query);
  for (let index = 0; index < entries.length; index++) {
    if (index % ENTRIES_A_TURN === ENTRIES_A_TURN - 1) {
      await ownTurn(true);
      throwIfAborted(signal);
    }
    const { address, title = '', text, lead } = entries[index] as Entry;
    const url = address.startsWith(folder) ? address : URL.parse(address, base)?.href;
    if (!url?.startsWith(folder)) continue;
    if (title || !text) labels.addLink(url, title);
    if (lead) labels.addLink(url, title, lead);
    if (text) labels.addText(url, `${title} ${text}`);
  }
  return labels.mentions();
}
