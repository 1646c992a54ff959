import { enforceLimit, MAX_ATTRIBUTES, MAX_NODES } from '../limits.js';
import { cleanText, decodeAttribute, decodeText } from './characters.js';
import { continuesLabel, drawingAround, formulaPartOf } from './drawings.js';
import { endOfRawText } from './raw-text.js';
import { FALLBACK_END, FALLBACK_END_COMMENT } from './streamed.js';
import { isTabTag } from './tabs.js';
import { createTag, isNameAt, KNOWN_TAG_COUNT, KNOWN_TAGS, type Tag, TEXT, tagNamed } from './tags.js';
import { type TokenHandler, tokenize } from './tokenizer.js';
import { KEPT_ATTRIBUTES, Node, type Tree } from './tree.js';
import { TreeBuilder } from './tree-builder.js';

/** An element's classes are read again for each block inside it. */
const LONGEST_CLASS_LIST = 2_000;

const DRAWING_START = 500;
const MOST_OPTIONS = 20;
/** A character counts towards a text's size, or may need decoding or cleaning. The last entry stands for all above it. */
const [INK, SPECIAL] = [1, 2];
const CHARACTER_KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const isSpecial = code === 38 || code === 127 || (code < 32 && code !== 10 && code !== 9);
  return (code > 32 ? INK : 0) | (isSpecial ? SPECIAL : 0);
});

const RESOURCES = new Set(['base', 'frame', 'meta', 'script', 'style', 'title']);
const OUTSIDE_TREE = new Set(['body', 'head', 'html', 'link']);

export interface ParsedHtml extends Tree {
  /** The elements that have an id or may be part of a tab, which spares later steps a walk over all the others. */
  named: Node[];
}

/** Parses a page into a flat tree, in time linear in its length. */
export function parseHtml(html: string): ParsedHtml {
  return new PageParser(html).parse();
}

const hasRoleOrTitle = (node: Node): boolean => (node.attribute('role') ?? node.attribute('data-title')) !== undefined;

class PageParser implements TokenHandler {
  private readonly html: string;
  private readonly builder = new TreeBuilder();
  private readonly resources: Node[] = [];
  private readonly named: Node[] = [];
  private readonly customTags = new Map<string, Tag>();
  private element = new Node(TEXT, undefined);
  private tagStart = 0;
  private attributeCount = 0;
  private drawingTitleStart = -1;
  private lastLabel: Node | undefined;

  constructor(html: string) {
    this.html = html;
  }

  parse(): ParsedHtml {
    tokenize(this.html, this);
    return { nodes: this.builder.finish(), resources: this.resources, named: this.named };
  }

  text(start: number, end: number): void {
    if (this.builder.inOpaqueElement) {
      if (this.builder.inDrawing) this.drawingText(start, end);
      else if (this.builder.current.tag.name === 'option') this.optionText(start, end);
      return;
    }
    const { html } = this;
    let size = 0;
    let kinds = 0;
    for (let index = start; index < end; index++) {
      const kind = CHARACTER_KINDS[Math.min(html.charCodeAt(index), 127)] as number;
      size += kind & INK;
      kinds |= kind;
    }
    if (size === 0 && !this.builder.needsWhiteSpace && !this.mayIndent(start, end)) return;
    const source = html.slice(start, end);
    if (!(kinds & SPECIAL)) this.builder.text(source, size);
    else {
      const text = cleanText(decodeText(source));
      this.builder.text(text, text.trim() === '' ? 0 : Math.max(1, size - (source.length - text.length)));
    }
  }

  startTag(start: number, end: number): void {
    this.element = new Node(this.tagAt(start, end), undefined);
    this.tagStart = start;
    this.attributeCount = 0;
  }

  attribute(nameStart: number, nameEnd: number, start: number, end: number): void {
    enforceLimit(++this.attributeCount, MAX_ATTRIBUTES, 'attributes on one element');
    const { html, element } = this;
    const name = KEPT_ATTRIBUTES.find(html, nameStart, nameEnd)?.name;
    if (name === undefined) return;
    if (name === 'class') element.className ||= html.slice(start, Math.min(end, start + LONGEST_CLASS_LIST));
    else if (name === 'id') element.id ||= decodeAttribute(html.slice(start, end));
    else element.setAttribute(name, html.slice(start, end));
  }

  startTagEnd(contentStart: number, selfClosing: boolean): number {
    const { element } = this;
    let next = contentStart;
    if (element.tag.special) next = this.openSpecial(contentStart, selfClosing);
    else this.builder.open(element, selfClosing && !element.tag.block);
    // The tree keeps no shapes, and the start of their source tells one icon from another.
    if (element.tag.name === 'svg')
      element.setAttribute('content', this.html.slice(this.tagStart, next + DRAWING_START));
    if (element.index < 0) {
      if (element.attributes && this.builder.inDrawing) this.drawingPart(element);
    } else if (element.id !== '' || isTabTag(element.tag) || (element.hasRareAttribute && hasRoleOrTitle(element)))
      this.named.push(element);
    return next;
  }

  endTag(start: number, end: number): void {
    const { tag } = this.builder.current;
    this.builder.close(isNameAt(tag.name, this.html, start, end) ? tag : this.tagAt(start, end));
  }

  comment(start: number): void {
    if (this.html.startsWith(FALLBACK_END_COMMENT, start)) this.builder.open(new Node(FALLBACK_END, undefined), true);
  }

  /** Whether white space that starts a block may be the indentation of a line of code. */
  private mayIndent(start: number, end: number): boolean {
    const first = this.html.charCodeAt(start);
    if (first !== 32) return first === 9;
    const { tag, className } = this.builder.current;
    return end - start > 1 || tag.name === 'td' || className.includes('line');
  }

  /** Of all that a drawing holds, the tree takes only its labels, as text directly inside the `svg`. */
  private drawingText(start: number, end: number): void {
    const { current } = this.builder;
    if (start === this.drawingTitleStart) {
      if (current.tag.name === 'svg') current.setAttribute('title', this.html.slice(start, end));
      return;
    }
    if (current.index >= 0) return;
    const drawing = drawingAround(current);
    if (!drawing) return;
    const text = cleanText(decodeText(this.html.slice(start, end)));
    const joins = continuesLabel(current) ? this.lastLabel === current.parent : this.lastLabel === current;
    this.lastLabel = continuesLabel(current) ? current.parent : current;
    this.builder.text(joins ? text : ` ${text}`, text.replace(/\s+/g, '').length, drawing);
  }

  private drawingPart(element: Node): void {
    const text = formulaPartOf(element);
    const drawing = text && drawingAround(element, true);
    if (!drawing) return;
    drawing.isFormula = true;
    this.builder.text(text, text.length, drawing);
  }

  /** A `select` holds one run of text for each of its first options. */
  private optionText(start: number, end: number): void {
    let select = this.builder.current.parent as Node;
    if (select.tag.name === 'optgroup') select = select.parent as Node;
    const count = this.builder.nodes.length - select.index - 1;
    if (select.tag.name !== 'select' || select.index < 0 || count > MOST_OPTIONS) return;
    const text = count === MOST_OPTIONS ? 'and more' : cleanText(decodeText(this.html.slice(start, end))).trim();
    if (text !== '') this.builder.text(count === 0 ? text : ` / ${text}`, text.length, select);
  }

  /** Opens an element that is no plain part of the tree, and returns where the markup goes on. */
  private openSpecial(start: number, selfClosing: boolean): number {
    const { element, builder } = this;
    const { name } = element.tag;
    const isLabel = name === 'title' && builder.inForeignContent;
    const end = selfClosing || isLabel ? start : endOfRawText(this.html, name, start);
    if (isLabel) this.drawingTitleStart = start;
    if (RESOURCES.has(name)) {
      element.text = this.html.slice(start, end);
      // MathJax 2 keeps each formula's source in a script.
      if (element.attribute('type')?.startsWith('math/tex')) builder.open(element, true);
      this.addResource();
    } else if (name === 'textarea' && element.attribute('readonly') !== undefined) this.addSample(start, end);
    else if (!OUTSIDE_TREE.has(name)) {
      if (name === 'source' && builder.current.tag.embed && !builder.current.attribute('src')) {
        builder.current.setAttribute('src', element.attribute('src')?.replaceAll('&', '&amp;') ?? '');
      }
      builder.open(element, selfClosing);
      if (end > start) this.text(start, end);
    }
    return end;
  }

  /** A text area that cannot be edited is a way to show code. */
  private addSample(start: number, end: number): void {
    const { className, attributes } = this.element;
    const sample = new Node(tagNamed('pre'), undefined);
    sample.className = className;
    sample.attributes = attributes;
    this.builder.open(sample, false);
    this.text(start, end);
    this.builder.close(sample.tag);
  }

  private addResource(): void {
    this.element.parent = this.builder.current;
    if (!this.builder.inOpaqueElement) this.resources.push(this.element);
  }

  private tagAt(start: number, end: number): Tag {
    return KNOWN_TAGS.find(this.html, start, end) ?? this.customTag(this.html.slice(start, end).toLowerCase());
  }

  private customTag(name: string): Tag {
    let tag = this.customTags.get(name);
    if (!tag) {
      enforceLimit(this.customTags.size, MAX_NODES, 'kinds of element');
      tag = createTag(name, KNOWN_TAG_COUNT + this.customTags.size);
      this.customTags.set(name, tag);
      this.builder.addCustomTag();
    }
    return tag;
  }
}
