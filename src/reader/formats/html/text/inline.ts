import type { Mark, RichText } from '../../../document.js';
import { embedAddress, embedKind, embedTitle } from '../blocks/embeds.js';
import { cleanLine } from '../metadata.js';
import { ICON_SIZE, markOfItem } from '../parse/icons.js';
import { TEXT } from '../parse/tags.js';
import { type Node, siblingBefore, textOf } from '../parse/tree.js';
import type { TextContext } from './context.js';
import { hasTex, renderFormula, splitAtTex } from './formula.js';
import { foldSpace, isBadge, partsLinks, startsNewWord, TextWriter } from './writer.js';

/** The whole text of a heading's permalink or a footnote's way back. */
const GLYPH = /^[\s#¶§↩↑^⚓🔗◆ⓘ]*(?:\ufe0e|\ufe0f)?\s*$/u;
const JUMP_PICTURE = /^(?:(?:back |go )?to )?(?:top|up|(?:perma)?link|anchor)$/i;
const PICTURE_FILE = /\.(?:jpe?g|png|gif|webp|avif|svg)(?:\?|$)/i;
/** Elements of this many nodes or fewer are small enough to read ahead. */
const SMALL = 12;
const STRUCK = /(?:^|[\s_-])(?:line-through|strike(?:-?through|out)?)(?:\s|$)/;
/** In characters. A longer badge explains itself. */
const LONGEST_BADGE = 5;
const LONGEST_TOOLTIP = 120;

/**
 * `plain` is a term or a header cell, which is emphatic already. So is a `heading`, which is also one line. A `label`
 * has no addresses, pictures or embedded files.
 */
type Style = 'text' | 'bold' | 'plain' | 'heading' | 'label';

/** The text of a range of nodes as one paragraph, with `\n` for its line breaks. `link` is open where it starts. */
export function inlineText(context: TextContext, start: number, end: number, style: Style, link?: Node): RichText {
  // Most paragraphs, headings and cells are one run of text.
  const only = end === start + 1 && !link && style !== 'bold' ? context.nodes[start] : undefined;
  if (only && isPlainText(only)) return { text: foldSpace(only.text).trim(), marks: undefined };
  const read = new InlineReader(context, style, start).read(start, end, link);
  return style === 'heading' ? { text: read.text.replaceAll('\n', ' '), marks: read.marks } : read;
}

const isPlainText = (node: Node): boolean =>
  node.tag === TEXT && !node.hidden && !node.parent?.keepsLines && !hasTex(node.text);

/** Returning `false` skips what is inside the element. */
type Handler = (reader: InlineReader, node: Node) => unknown;

const each = (names: string, handler: Handler): [string, Handler][] => names.split(' ').map((name) => [name, handler]);

class InlineReader {
  // With a chain of tests instead, V8 would compile all of them again for each rare element that it meets.
  private static readonly handlers = new Map<string, Handler>([
    ...each('a', (it, node) => it.anchor(node)),
    ...each('b strong', (it, node) => it.strong(node)),
    ...each('i em', (it, node) => it.emphasis(node, 'emphasis')),
    ...each('del s strike', (it, node) => it.emphasis(node, 'strike')),
    ...each('code kbd samp tt pre', (it, node) => it.code(node)),
    ...each('br', (it) => it.writer.lineBreak()),
    ...each('wbr', (it) => it.joinWord()),
    ...each('img', (it, node) => it.image(node)),
    ...each('svg', (it, node) => it.drawing(node)),
    ...each('audio embed iframe object video', (it, node) => it.embed(node)),
    ...each('select', (it, node) => it.options(node)),
    ...each('label', (it, node) => it.control(node)),
    ...each('button', (it, node) => it.button(node)),
    ...each('input', (it, node) => it.checkbox(node)),
    ...each('sup', (it, node) => it.superscript(node)),
    ...each('sub', (it, node) => it.subscript(node)),
    ...each('q', (it, node) => it.surround(node, '“', '”')),
    ...each('rt', (it, node) => it.surround(node, '(', ')')),
  ]);

  private readonly context: TextContext;
  private readonly nodes: Node[];
  private readonly style: Style;
  private readonly isEmphatic: boolean;
  /** The size of the heading that the range fills, or 0. */
  private readonly headingSize: number;
  private readonly writer = new TextWriter();
  private readonly open: { until: number; close: () => void }[] = [];
  // Each is the index up to which that state holds.
  private linkUntil = 0;
  private emphasisUntil = 0;
  private strikeUntil = 0;
  private codeUntil = 0;
  /** The index at which the last formula ends. */
  private afterFormula = -1;
  /** Two elements touch here with no text between them. */
  private seam = false;
  /** A `wbr` stands here, inside a word. */
  private inWord = false;
  /** The last text was a link's. */
  private afterLink = false;

  constructor(context: TextContext, style: Style, start: number) {
    this.context = context;
    this.nodes = context.nodes;
    this.style = style;
    this.isEmphatic = style === 'plain' || style === 'heading';
    this.headingSize = style === 'heading' ? (context.nodes[start - 1] as Node).size : 0;
  }

  read(start: number, end: number, link: Node | undefined): RichText {
    const bold = this.style === 'bold';
    if (this.isEmphatic || bold) this.emphasisUntil = end;
    if (bold) this.closeAt(this.nodes.length, this.writer.open('strong'));
    if (link) this.openLink(link);
    for (let index = start; index < end; ) {
      const node = this.nodes[index] as Node;
      index = node.hidden || !this.visit(node) ? node.end : index + 1;
      this.closeUpTo(index);
    }
    this.closeUpTo(this.nodes.length);
    return this.writer.finish();
  }

  /** Returns whether to go inside. */
  private visit(node: Node): boolean {
    if (node.tag === TEXT) {
      this.text(node, node.index < this.codeUntil);
      return true;
    }
    if (node.isFormula) return this.formula(node);
    const { writer } = this;
    const { name, block } = node.tag;
    if (node.size > 0 && (node.attributes || node.className !== '')) this.styled(node);
    if (node.size === 0 && node.className !== '' && name !== 'img') this.itemMark(node);
    const handler = InlineReader.handlers.get(name);
    if (!handler) this.markSeam(node);
    else if (handler(this, node) === false) return false;
    if (block) {
      writer.lineBreak();
      if (name === 'li' && node.size > 0) writer.text('- ');
      this.open.push({ until: node.end, close: () => writer.lineBreak() });
    }
    return true;
  }

  private text(node: Node, inCode: boolean): void {
    const { text } = node;
    if (!inCode && !this.inWord && startsNewWord(this.writer.lastText, node, this.seam)) this.writer.space();
    this.seam = false;
    this.inWord = false;
    this.afterLink = node.index < this.linkUntil;
    if (!inCode && hasTex(text)) this.textWithTex(text);
    else if (node.parent?.keepsLines) this.textWithLines(text);
    else this.writer.text(text);
  }

  private textWithLines(text: string): void {
    // No mark or link can reach across a blank line.
    const mayPart = this.open.length === 0 && !this.isEmphatic;
    let afterBlank = false;
    for (const [index, line] of text.split('\n').entries()) {
      if (index > 0) this.writer.lineBreak(afterBlank && mayPart);
      this.writer.text(line);
      afterBlank = index > 0 && line.trim() === '';
    }
  }

  /** Says what the page shows here, and where to read it. */
  private embed(node: Node): void {
    const kind = this.style === 'label' ? undefined : embedKind(node);
    if (!kind) return;
    const { writer } = this;
    const title = cleanLine(embedTitle(node)).slice(0, 100);
    const label = title ? `${kind}: ${title}` : kind;
    const destination = this.context.destination(embedAddress(node));
    writer.space();
    if (destination && node.index >= this.linkUntil) writer.marked('link', label, destination).embed = true;
    else writer.text(`(${label}, not read${destination ? `: ${destination}` : ''})`);
    writer.space();
  }

  private textWithTex(text: string): void {
    for (const [index, part] of splitAtTex(text).entries()) {
      if (index % 2 === 0) this.writer.text(part);
      else this.writer.marked('literal', part);
    }
  }

  private markSeam(node: Node): void {
    const previous = this.nodes[node.index - 1];
    if (previous?.parent !== node.parent && previous !== node.parent) this.seam = true;
  }

  private code(node: Node): void {
    if (node.index < this.codeUntil) return;
    this.codeUntil = node.end;
    this.closeAt(node.end, this.writer.open('code'));
  }

  private joinWord(): void {
    this.inWord = true;
  }

  private formula(node: Node): boolean {
    const formula = renderFormula(this.nodes, node);
    if (!formula) return false;
    // Two that touch would close and open with one run of dollar signs.
    if (this.afterFormula === node.index) this.writer.space();
    this.afterFormula = node.end;
    this.writer.marked('literal', formula);
    return false;
  }

  private drawing(node: Node): void {
    if (node.end > node.index + 2 && node.size > 0) this.surround(node, ' (diagram: ', ') ');
    else this.markSeam(node);
  }

  /** A heading that is mostly a button opens an accordion. A small button in it is a control. */
  private button(node: Node): boolean {
    if (node.size * 2 < this.headingSize) return false;
    this.control(node);
    return true;
  }

  /** Controls that touch are each drawn in a box. */
  private control(node: Node): void {
    if (siblingBefore(this.nodes, node)?.tag === node.tag || node.parent?.tag.block) this.writer.space();
    else this.markSeam(node);
  }

  private options(node: Node): void {
    if (node.size > 0) this.surround(node, ' (options: ', ') ');
  }

  /** What a class, a style or a tooltip adds to the meaning of an element's words. */
  private styled(node: Node): void {
    const style = node.attribute('style') ?? '';
    const shift = node.tag.name === 'span' && /vertical-align:\s*(su\w+)/.exec(style)?.[1];
    if (shift === 'super') this.superscript(node);
    else if (shift === 'sub') this.subscript(node);
    if (STRUCK.test(node.className) || style.includes('line-through')) this.emphasis(node, 'strike');
    // A style sheet draws the colon between a parameter and its type.
    if (node.className === 'classifier' && this.writer.lastText !== '') this.writer.text(': ');
    const title = node.size <= LONGEST_BADGE && node.tag.name !== 'a' ? node.attribute('title') : undefined;
    if (!title || title.length > LONGEST_TOOLTIP || !isBadge(node)) return;
    const meaning = cleanLine(title);
    if (meaning && !this.peek(node)?.toLowerCase().includes(meaning.toLowerCase()))
      this.surround(node, ' ', ` (${meaning}) `);
  }

  private anchor(node: Node): boolean {
    const href = node.attribute('href');
    if (href === undefined) return true;
    if (href.includes('#') && node.size > 0 && node.size <= 3 && GLYPH.test(this.peek(node) ?? 'text')) return false;
    if (
      this.afterLink &&
      node.index >= Math.max(this.codeUntil, this.linkUntil) &&
      partsLinks(this.writer.lastText, node)
    )
      this.writer.space();
    this.markSeam(node);
    if (node.size === 0 && PICTURE_FILE.test(href)) return true;
    this.openLink(node);
    return true;
  }

  private openLink(node: Node): void {
    if (node.index < this.linkUntil) return;
    this.linkUntil = node.end;
    const destination = this.style === 'label' ? undefined : this.context.destination(node.attribute('href'));
    // Many headlines link to their own page.
    if (!destination || (this.isEmphatic && destination === this.context.address)) return;
    const mark = this.writer.open('link', destination);
    if (this.context.isNofollow(node)) mark.nofollow = true;
    this.closeAt(node.end, mark);
  }

  private strong(node: Node): void {
    // Two signatures or labels side by side. Editors also cut one word in two, but not after a bracket.
    if (
      this.nodes[node.index - 1]?.parent?.tag === node.tag &&
      this.writer.lastText.endsWith(')') &&
      /^\p{L}/u.test(this.peek(node) ?? '')
    )
      this.writer.space();
    this.emphasis(node, 'strong');
  }

  private emphasis(node: Node, kind: 'strong' | 'emphasis' | 'strike'): void {
    if (node.index < (kind === 'strike' ? this.strikeUntil : Math.max(this.codeUntil, this.emphasisUntil))) return;
    if (kind === 'strike') this.strikeUntil = node.end;
    else this.emphasisUntil = node.end;
    this.closeAt(node.end, this.writer.open(kind));
  }

  private image(node: Node): void {
    const alt = cleanLine(node.attribute('alt') ?? '');
    if (JUMP_PICTURE.test(alt) && node.parent?.attribute('href')?.includes('#')) return;
    if (/^(?:\p{Extended_Pictographic}[^\p{L}]{0,10}|[-+])$/u.test(alt)) this.writer.text(alt);
    else if (this.style !== 'label' && !isDecoration(node, alt)) {
      const lazySource =
        node.attribute('data-src') ?? node.attribute('data-lazy-src') ?? node.attribute('data-original');
      const url = this.context.destination(lazySource) ?? this.context.destination(node.attribute('src'));
      if (url !== undefined || (alt.length > 3 && !/icon|logo/i.test(alt))) this.writer.marked('image', alt, url);
    }
  }

  private checkbox(node: Node): void {
    if (node.attribute('type') !== 'checkbox') return;
    // One that cannot be clicked states a fact. Others often just fold a menu.
    const isFact =
      node.attribute('disabled') !== undefined || /task/.test(`${node.className} ${node.parent?.className}`);
    if (isFact) this.writer.text(node.attribute('checked') === undefined ? '[ ] ' : '[x] ');
  }

  private itemMark(node: Node): void {
    const mark = node.tag.name === 'input' ? '' : markOfItem(this.nodes, node);
    if (mark) this.writer.text(`${mark} `);
  }

  /** Flattened, `x<sub>i</sub>` would read as xi, and `101<sub>2</sub>` as 1012. H2O is clear as it is. */
  private subscript(node: Node): void {
    const text = node.index < this.codeUntil ? undefined : this.peek(node);
    const base = this.writer.lastText.slice(-1);
    const previous = this.nodes[node.index - 1] as Node;
    if (!text || !/^\S{1,12}$/.test(text) || !/[\p{L}\p{N}]/u.test(base) || /\s$/.test(previous.text)) return;
    if (/^\d+$/.test(text) && /\p{Lu}|[a-f]/u.test(base)) return;
    if (/^[\p{L}\p{N}]+$/u.test(text)) this.writer.marked('literal', '_');
    else this.surround(node, '_(', ')');
  }

  /** Flattened, `10<sup>3</sup>` would read as 103. */
  private superscript(node: Node): void {
    const text = node.index < this.codeUntil ? undefined : this.peek(node)?.trim();
    if (!text || !/^[-+−]?[\p{L}\p{N}]/u.test(text) || /^(?:st|nd|rd|th|er?|re|ème|o|a|TM|SM)$/.test(text)) return;
    const linked =
      node.index < this.linkUntil || this.nodes.slice(node.index, node.end).some(({ tag }) => tag.name === 'a');
    // The top of a fraction, as in 1 ¹⁄₂.
    if (/^[⁄/]$/.test(this.nodes[node.end]?.text ?? '') && this.nodes[node.end + 1]?.tag.name === 'sub')
      this.writer.space();
    else if (linked) this.surround(node, '[', ']');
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

  private closeAt(until: number, mark: Mark): void {
    this.open.push({ until, close: () => this.writer.close(mark) });
  }

  private closeUpTo(index: number): void {
    const { open } = this;
    while (open.length > 0 && (open[open.length - 1]?.until as number) <= index) open.pop()?.close();
  }
}

function isDecoration(image: Node, alt: string): boolean {
  // An empty `alt` is the page's own word that a picture is decoration.
  if (alt === '' && image.attribute('alt') !== undefined) return true;
  const size = Math.min(pixels(image.attribute('width')), pixels(image.attribute('height')));
  return size <= (alt === '' ? ICON_SIZE : 2) || /avatar/i.test(image.className);
}

const pixels = (length: string | undefined): number =>
  length && /^\d+(?:px)?$/.test(length) ? Number.parseInt(length, 10) : Number.POSITIVE_INFINITY;
