import { isFormula } from '../blocks/formulas.js';
import { cleanLine } from '../metadata.js';
import { TEXT } from '../parse/tags.js';
import { type Node, textOf } from '../parse/tree.js';
import { hasTex, renderFormula, splitAtTex } from './formula.js';
import { imageMarkdown, isFormulaPicture } from './image.js';
import { InlineWriter, type Mark, type Span } from './inline-writer.js';
import type { Rendering } from './rendering.js';

const MARKS = new Map<string, Mark>([
  ['b', '**'],
  ['strong', '**'],
  ['i', '*'],
  ['em', '*'],
  ['del', '~~'],
  ['s', '~~'],
  ['strike', '~~'],
]);
const CODE_TAGS = new Set(['code', 'kbd', 'samp', 'tt', 'pre']);
/** The whole text of a heading's permalink or a footnote's way back. */
const GLYPH = /^[\s#¶§↩↑^⚓🔗]*(?:\ufe0e|\ufe0f)?\s*$/u;
const PICTURE_FILE = /\.(?:jpe?g|png|gif|webp|avif|svg)(?:\?|$)/i;
const AUTOLINK = /^https?:\/\/[!#-;=?-[\]-_a-{}~]+$/;
/** Elements of this many nodes or fewer are small enough to read ahead. */
const SMALL = 12;

export interface InlineStyle {
  /** A link that is open where the range starts. */
  link?: Node | undefined;
  /** A heading or a header cell, which is already emphatic. */
  plain?: boolean;
  bold?: boolean;
  /** Leaves out links and pictures as well as marks. */
  textOnly?: boolean;
}

/** Renders a range of nodes as one paragraph, with `\n` for its line breaks. */
export function renderInline(rendering: Rendering, start: number, end: number, style: InlineStyle = {}): string {
  return new InlineRenderer(rendering, style).render(start, end);
}

class InlineRenderer {
  private readonly rendering: Rendering;
  private readonly nodes: Node[];
  private readonly style: InlineStyle;
  private readonly markdown: boolean;
  private readonly writer = new InlineWriter();
  private readonly open: { until: number; close: () => void }[] = [];
  // Each is the index up to which that state holds.
  private linkUntil = 0;
  private emphasisUntil = 0;
  private strikeUntil = 0;
  private codeUntil = 0;
  /** Two elements touch here with no text between them. */
  private seam = false;
  /** The last text was a link's. */
  private afterLink = false;

  constructor(rendering: Rendering, style: InlineStyle) {
    this.rendering = rendering;
    this.nodes = rendering.nodes;
    this.style = style;
    this.markdown = rendering.markdown && !style.textOnly;
  }

  render(start: number, end: number): string {
    const { link, plain, bold } = this.style;
    if (plain || bold) this.emphasisUntil = end;
    if (bold && this.markdown) this.closeAt(end, this.writer.openEmphasis('**'));
    if (link) this.openLink(link);
    for (let index = start; index < end; ) {
      const node = this.nodes[index] as Node;
      index = node.hidden || !this.visit(node) ? node.end : index + 1;
      this.closeUpTo(index);
    }
    this.closeUpTo(this.nodes.length);
    return this.markdown ? this.writer.toMarkdown() : this.writer.toText();
  }

  /** Returns whether to go inside. */
  private visit(node: Node): boolean {
    const { writer } = this;
    const { name, block } = node.tag;
    const inCode = node.index < this.codeUntil;
    if (node.tag === TEXT) this.text(node, inCode);
    else if (name === 'br') writer.lineBreak();
    else if (name === 'img') this.image(node);
    else if (isFormula(node)) {
      const formula = renderFormula(this.nodes, node);
      if (formula) writer.literal(formula);
      return false;
    } else if (name === 'a') return this.anchor(node);
    else if (name === 'input') this.checkbox(node);
    else if (name === 'sup' && !inCode) this.superscript(node);
    else if (name === 'q') this.surround(node, '“', '”');
    else if (name === 'rt') this.surround(node, '(', ')');
    else if (CODE_TAGS.has(name)) this.codeUntil = Math.max(this.codeUntil, node.end);
    else if (MARKS.has(name)) {
      if (!inCode) this.emphasis(node, MARKS.get(name) as Mark);
    } else if (this.followsElement(node)) this.seam = true;
    if (block) {
      writer.lineBreak();
      if (name === 'li' && node.size > 0) writer.text('- ');
      this.open.push({ until: node.end, close: () => writer.lineBreak() });
    }
    return true;
  }

  private text(node: Node, inCode: boolean): void {
    const { text } = node;
    // Style sheets set neighbouring labels apart. Without them, `Price` and `$5` would run together.
    if (this.seam && !inCode && startsNewWord(this.writer.lastCharacter, text)) this.writer.space();
    else if (!inCode && isDigit(this.writer.lastCharacter) && /^\p{Lu}\p{Ll}/u.test(text.slice(0, 2)))
      this.writer.space();
    this.seam = false;
    this.afterLink = node.index < this.linkUntil;
    if (this.markdown && !inCode && hasTex(text)) this.textWithTex(text);
    else this.writer.text(text, inCode && this.markdown ? 'code' : 'text');
  }

  private textWithTex(text: string): void {
    for (const [index, part] of splitAtTex(text).entries()) {
      if (index % 2 === 0) this.writer.text(part);
      else this.writer.literal(part);
    }
  }

  private followsElement(node: Node): boolean {
    return this.nodes[node.index - 1]?.parent !== node.parent && this.nodes[node.index - 1] !== node.parent;
  }

  private anchor(node: Node): boolean {
    const href = node.attribute('href');
    if (href === undefined) return true;
    if (href.includes('#') && node.size > 0 && node.size <= 3 && GLYPH.test(this.peek(node) ?? 'text')) return false;
    if (this.afterLink && node.index >= Math.max(this.codeUntil, this.linkUntil)) this.writer.space();
    this.seam ||= this.followsElement(node);
    if (node.size === 0 && PICTURE_FILE.test(href)) return true;
    if (this.markdown && node.index >= Math.max(this.codeUntil, this.linkUntil) && this.isOwnLabel(node, href)) {
      this.writer.literal(`<${href}>`);
      return false;
    }
    this.openLink(node);
    return true;
  }

  private isOwnLabel(link: Node, href: string): boolean {
    return href.startsWith('http') && this.peek(link)?.trim() === href && AUTOLINK.test(href);
  }

  private openLink(node: Node): void {
    if (node.index < this.linkUntil) return;
    this.linkUntil = node.end;
    const destination = this.markdown ? this.rendering.destination(node.attribute('href')) : undefined;
    // Many headlines link to their own page.
    if (destination && !(this.style.plain && destination === this.rendering.address))
      this.closeAt(node.end, this.writer.openLink(destination));
  }

  private emphasis(node: Node, mark: Mark): void {
    if (!this.markdown || node.index < (mark === '~~' ? this.strikeUntil : this.emphasisUntil)) return;
    if (mark === '~~') this.strikeUntil = node.end;
    else this.emphasisUntil = node.end;
    this.closeAt(node.end, this.writer.openEmphasis(mark));
  }

  private image(node: Node): void {
    if (isFormulaPicture(node)) return;
    const alt = cleanLine(node.attribute('alt') ?? '');
    if (/^\p{Extended_Pictographic}[^\p{L}]{0,10}$/u.test(alt)) this.writer.text(alt);
    else if (this.markdown) {
      const markdown = imageMarkdown(this.rendering, node, alt);
      if (markdown) this.writer.literal(markdown);
    }
  }

  private checkbox(node: Node): void {
    if (node.attribute('type') !== 'checkbox' || !/task/.test(`${node.className} ${node.parent?.className}`)) return;
    this.writer.text(node.attribute('checked') === undefined ? '[ ] ' : '[x] ');
  }

  /** Flattened, `10<sup>3</sup>` would read as 103. */
  private superscript(node: Node): void {
    const text = this.peek(node)?.trim();
    if (!text || !/^[-+−]?[\p{L}\p{N}]/u.test(text) || /^(?:st|nd|rd|th|er?|re|ème|o|a|TM|SM)$/.test(text)) return;
    const linked =
      node.index < this.linkUntil || this.nodes.slice(node.index, node.end).some(({ tag }) => tag.name === 'a');
    if (linked) this.surround(node, '[', ']');
    else if (/^[-+−]?[\p{L}\p{N}.]+$/u.test(text)) this.writer.text('^');
    else this.surround(node, '^(', ')');
  }

  private surround(node: Node, before: string, after: string): void {
    this.writer.text(before);
    this.open.push({ until: node.end, close: () => this.writer.text(after) });
  }

  private peek(node: Node): string | undefined {
    return node.end - node.index <= SMALL ? textOf(this.nodes, node) : undefined;
  }

  private closeAt(until: number, span: Span): void {
    this.open.push({ until, close: () => this.writer.close(span) });
  }

  private closeUpTo(index: number): void {
    const { open } = this;
    while (open.length > 0 && (open[open.length - 1]?.until as number) <= index) open.pop()?.close();
  }
}

const isDigit = (character: string): boolean => character >= '0' && character <= '9';

function startsNewWord(before: string, text: string): boolean {
  if (before === ' ') return false;
  const pair = before + text.slice(0, 2);
  return /^(?:[\p{Ll}\d.:!?)%]\p{Lu}|\p{Lu}{2}\p{Ll}|\p{Ll}\d|[\p{L}\d:][$€£]|\d\p{L}\p{L}|:[\p{L}\d])/u.test(pair);
}
