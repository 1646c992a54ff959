// A manual's index may have tens of thousands of links and little else. They are listed in one pass, with no tree.
import type { Document, Link } from '../../document.js';
import { INDEXED_PAGES, isLead, isLongIndex, LONGEST_LEAD } from '../../links.js';
import { cleanLine, readMetadata } from './metadata.js';
import { decodeText } from './parse/characters.js';
import { endOfRawText } from './parse/raw-text.js';
import { COLLAPSED_STYLE } from './parse/style-sheets.js';
import { KNOWN_TAGS, type Tag, TEXT } from './parse/tags.js';
import { type TokenHandler, tokenize } from './parse/tokenizer.js';
import { KEPT_ATTRIBUTES, Node } from './parse/tree.js';
import { TextContext } from './text/context.js';

const MOST_LINKS = 50_000;
const DESCRIBES_PAGE = new Set(['base', 'meta', 'title']);

class LinkScanner implements TokenHandler {
  readonly resources: Node[] = [];
  /** Each `a` element, whose `text` is its source without tags. */
  readonly links: { node: Node; lead: string | undefined }[] = [];
  /** Characters of text on the whole page. */
  size = 0;
  readonly #html: string;
  /** The last term of each open definition list, from the outside in. */
  readonly #terms: string[] = [];
  #element = new Node(TEXT, undefined);
  #link: Node | undefined;
  /** The source of the text before this line's first link. */
  #opening = '';
  #hasLink = false;
  #isTerm = false;
  /** The hidden element that is open, and how many of its kind are. A link that no person sees may be a trap for crawlers. */
  #hidden: { tag: Tag; depth: number } | undefined;

  constructor(html: string) {
    this.#html = html;
  }

  text(start: number, end: number): void {
    const text = this.#html.slice(start, end);
    this.size += text.trim().length;
    if (this.#link) this.#link.text += text;
    else if (!this.#hasLink && this.#opening.length < 10 * LONGEST_LEAD) this.#opening += text;
  }

  startTag(start: number, end: number): void {
    this.#element = new Node(KNOWN_TAGS.find(this.#html, start, end) ?? TEXT, undefined);
  }

  attribute(nameStart: number, nameEnd: number, start: number, end: number): void {
    const name = KEPT_ATTRIBUTES.find(this.#html, nameStart, nameEnd)?.name;
    if (name && name !== 'class' && name !== 'id') this.#element.setAttribute(name, this.#html.slice(start, end));
  }

  startTagEnd(contentStart: number, selfClosing: boolean): number {
    const node = this.#element;
    const { name, block, special } = node.tag;
    if (this.#hidden?.tag === node.tag) this.#hidden.depth++;
    else if (!selfClosing && isHidden(node)) this.#hidden ??= { tag: node.tag, depth: 1 };
    if (name === 'a' && !this.#hidden && node.attribute('href')) this.#addLink(node);
    else if (block) this.#startLine(name === 'dt');
    if (name === 'dl') this.#terms.push('');
    const end = special && !selfClosing ? endOfRawText(this.#html, name, contentStart) : contentStart;
    if (special && DESCRIBES_PAGE.has(name)) {
      node.text = this.#html.slice(contentStart, end);
      this.resources.push(node);
    }
    return end;
  }

  endTag(start: number, end: number): void {
    const tag = KNOWN_TAGS.find(this.#html, start, end);
    if (tag && this.#hidden?.tag === tag && --this.#hidden.depth === 0) this.#hidden = undefined;
    if (tag?.name === 'a') this.#link = undefined;
    else if (tag?.block) this.#startLine(false);
    if (tag?.name === 'dl') this.#terms.pop();
  }

  comment(): void {}

  #addLink(node: Node): void {
    const before = this.#hasLink ? undefined : plainText(this.#opening);
    const ownLead = before && isLead(before) ? `${this.#terms.at(-2) ?? ''} ${before}` : undefined;
    const lead = this.#hasLink ? this.links.at(-1)?.lead : ownLead;
    this.#hasLink = true;
    this.#link = node;
    if (this.links.length < MOST_LINKS) this.links.push({ node, lead });
  }

  #startLine(isTerm: boolean): void {
    if (this.#isTerm) this.#terms.splice(-1, 1, plainText(this.#opening).slice(0, LONGEST_LEAD));
    this.#isTerm = isTerm;
    this.#opening = '';
    this.#hasLink = false;
  }
}

function isHidden(node: Node): boolean {
  const { tag } = node;
  if (tag.name === 'template' || tag.name === 'noscript') return true;
  if (!node.hasRareAttribute || tag === TEXT || tag.empty) return false;
  return node.attribute('hidden') !== undefined || COLLAPSED_STYLE.test(node.attribute('style') ?? '');
}

const plainText = (source: string): string => source && cleanLine(decodeText(source));

/** A document of links alone, if the page is a long index. */
export function readLinkList(html: string, address: string | undefined): Document | undefined {
  const scanner = new LinkScanner(html);
  tokenize(html, scanner);
  if (!isLongIndex(scanner.links.length, scanner.size)) return undefined;
  const metadata = readMetadata(scanner.resources, address);
  const context = new TextContext([], metadata);
  const links: Link[] = [];
  const pages = new Set<string>();
  let leaving = 0;
  for (const { node, lead } of scanner.links) {
    const url = context.destination(node.attribute('href'));
    if (!url) continue;
    leaving++;
    if (pages.size < INDEXED_PAGES) pages.add(url.replace(/#.*/, ''));
    if (!context.isNofollow(node)) links.push({ text: plainText(node.text), url, lead });
  }
  // A long page may list its own sections.
  const isIndex = pages.size >= INDEXED_PAGES && isLongIndex(leaving, scanner.size);
  return isIndex ? { title: metadata.title, blocks: [], links, notes: [] } : undefined;
}
