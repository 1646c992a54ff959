import { hashRouteOf } from '../../../input/hash-route.js';
import { enforceLimit, MAX_OUTPUT_CHARACTERS } from '../limits.js';
import { isWebUrl, type Metadata, parseUrl } from '../metadata.js';
import { cleanText } from '../parse/characters.js';
import type { Node } from '../parse/tree.js';

/** A longer address is tracking data or an embedded file. It also bounds what one `base` can add to every link. */
const LONGEST_URL = 2_000;
const USEFUL_SCHEME = /^(?:https?|mailto|tel|ftp|file):/;
/** Most links are like this, and do not need the URL parser. */
const PLAIN_PATH = /^\/(?!\/)[\w/-]*(?:\w\.\w+)?$/;
const PLAIN_URL = /^https?:\/\/(?:(?!xn--)[a-z\d-]+\.)+[a-z]+\/[\w/-]*(?:\w\.\w+)?$/;
const PLAIN_FRAGMENT = /#[\w.-]*$/;
const SCHEME = /^[a-z][a-z\d+.-]*:/i;

/** What is needed to turn a page's nodes into text: the nodes, the page's address, and the limit on output. */
export class TextContext {
  readonly nodes: Node[];
  readonly address: string | undefined;
  readonly base: URL | undefined;
  private readonly origin: string | undefined;
  private readonly followsNone: boolean;
  private readonly pages = new Map<string, string>();
  private spent = 0;

  constructor(nodes: Node[], { base, url, nofollow }: Metadata) {
    this.nodes = nodes;
    this.base = base && base.href.length <= LONGEST_URL ? base : undefined;
    this.origin = isWebUrl(this.base) ? this.base.origin : undefined;
    this.address = url?.href.split('#')[0];
    this.followsNone = nofollow;
  }

  /** Counts text that the page's length does not bound, before it is built up. */
  spend(characters: number): void {
    this.spent += characters;
    enforceLimit(this.spent, MAX_OUTPUT_CHARACTERS, 'characters of text');
  }

  isNofollow(link: Node): boolean {
    return this.followsNone || /\bnofollow\b/i.test(link.attribute('rel') ?? '');
  }

  /** An absolute address, or nothing if following it would be of no use. */
  destination(reference: string | undefined): string | undefined {
    const trimmed = reference && reference.length <= LONGEST_URL ? reference.trim() : '';
    if (!trimmed || (trimmed.startsWith('#') && !hashRouteOf(trimmed))) return undefined;
    const url = this.resolve(trimmed);
    if (url !== undefined) this.spend(url.length);
    return url;
  }

  private resolve(reference: string): string | undefined {
    if (this.origin && PLAIN_PATH.test(reference)) return this.origin + reference;
    if (PLAIN_URL.test(reference)) return reference;
    const url = this.absolute(reference);
    if (url === undefined) return this.base || SCHEME.test(reference) ? undefined : cleanText(reference);
    const isOwnPart = this.address !== undefined && url.startsWith(`${this.address}#`) && !hashRouteOf(url);
    return USEFUL_SCHEME.test(url) && !isOwnPart ? url : undefined;
  }

  /** A manual has thousands of links to the parts of a few pages, so each page is parsed once. */
  private absolute(reference: string): string | undefined {
    const hash = reference.search(PLAIN_FRAGMENT);
    const page = hash < 0 ? reference : reference.slice(0, hash + 1);
    const url = this.pages.get(page) ?? parseUrl(page, this.base)?.href;
    if (url === undefined) return undefined;
    this.pages.set(page, url);
    return url + reference.slice(page.length);
  }
}
