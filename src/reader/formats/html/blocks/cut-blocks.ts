import { TEXT } from '../parse/tags.js';
import { childrenOf, type Node } from '../parse/tree.js';
import type { Block, BlockKind, Context, Group } from './block.js';
import { hasCodeRows, isCodeBlock, isLine, linesFrom } from './code-blocks.js';
import { isDataTable } from './data-tables.js';
import { embedKind } from './embeds.js';

/** Deeper quotes and lists are set at this depth, since every level lengthens every line inside it. */
const MAX_NESTING = 10;
/** Anything longer is a heading tag that was left open or used for its looks. */
const LONGEST_HEADING = 300;
/** A longer block is a paragraph, whatever its markup. */
export const LONGEST_TERM = 600;
const LONGEST_CALLOUT = 6000;
/** In nodes. A box with no block this near its start is a single line. */
const CALLOUT_OPENING = 12;
const CALLOUT_CLASS =
  /(?:^|\s)(?:note|warning|tip|caution|danger|important|deprecated|admonition(?:block)?|callout|notecard|(?:markdown-)?alert|starlight-aside)(?:\s|$)/;

/** Cuts the visible part of a page into blocks, in document order. */
export function cutBlocks(nodes: Node[]): Block[] {
  return new BlockCutter(nodes).cut();
}

class BlockCutter {
  private readonly nodes: Node[];
  private readonly blocks: Block[] = [];
  private readonly nextNumber = new Map<Node, number>();
  private readonly outer: { context: Context; until: number }[] = [];
  private context: Context;
  /** The index at which `context` ends. */
  private until: number;
  private runStart = 0;
  private runLink: Node | undefined;
  private runSize = 0;
  private runHasPicture = false;
  private afterBreak = false;

  constructor(nodes: Node[]) {
    this.nodes = nodes;
    this.context = { owner: nodes[0] as Node, group: undefined, link: undefined };
    this.until = nodes.length;
  }

  cut(): Block[] {
    const { nodes } = this;
    for (let index = 1; index < nodes.length; ) {
      while (index >= this.until) this.leave(index);
      const node = nodes[index] as Node;
      if (node.hidden) index = node.end;
      else if (node.tag.block && isLine(nodes, node)) index = this.addLines(node);
      else index = this.visit(node) ? index + 1 : node.end;
    }
    this.endRun(nodes.length, nodes.length);
    return this.blocks;
  }

  /** Returns whether to go inside. */
  private visit(node: Node): boolean {
    const { tag } = node;
    if (tag === TEXT || node.isFormula) {
      const size = tag === TEXT ? node.size : node.size || 1;
      this.runSize += size;
      if (size > 0) this.afterBreak = false;
      return false;
    }
    const kind =
      tag.block || tag.name === 'code' || node.attribute('role') === 'table' ? this.wholeKind(node) : undefined;
    if (kind) {
      this.endRun(node.index, node.end);
      if (node.size > 0 || kind === 'rule') this.add(kind, node, this.context.link, node.index, node.end, node.size);
      return false;
    }
    if (tag.block) {
      this.endRun(node.index, node.index + 1);
      if (tag.name === 'dt' || tag.name === 'summary') this.openEntry(node);
      this.enter(node.end, { owner: node, group: this.groupOf(node), link: this.context.link });
    } else if (tag.name === 'a' && node.attribute('href') !== undefined) {
      this.enter(node.end, { owner: this.context.owner, group: this.context.group, link: node });
    } else if (tag.name === 'img' || (tag.embed && embedKind(node))) this.runHasPicture = true;
    else if (tag.name === 'br') {
      // Two line breaks in a row are how many pages end a paragraph.
      if (this.afterBreak) this.endRun(node.index, node.end);
      this.afterBreak = true;
    }
    return true;
  }

  /** Makes one block of the lines of code that start at `first`, and returns where they end. */
  private addLines(first: Node): number {
    const { end, size } = linesFrom(this.nodes, first);
    this.endRun(first.index, end);
    if (size > 0) this.add('code', first.parent as Node, this.context.link, first.index, end, size);
    return end;
  }

  private wholeKind(node: Node): BlockKind | undefined {
    if (node.tag.level > 0) return node.size > 0 && node.size <= LONGEST_HEADING ? 'heading' : undefined;
    if (node.tag.name === 'hr') return 'rule';
    if (node.tag.name === 'table' && hasCodeRows(this.nodes, node)) return undefined;
    if (isCodeBlock(this.nodes, node)) return 'code';
    return isDataTable(this.nodes, node) ? 'table' : undefined;
  }

  private enter(until: number, context: Context): void {
    this.outer.push({ context: this.context, until: this.until });
    this.context = context;
    this.until = until;
  }

  private leave(index: number): void {
    const { context, until } = this.outer.pop() as { context: Context; until: number };
    if (context.owner !== this.context.owner) this.endRun(index, index);
    this.context = context;
    this.until = until;
    if (this.runStart === index) this.runLink = context.link;
  }

  /** Terms in a row share one entry, which ends with their description. */
  private openEntry(term: Node): void {
    const { group } = this.context;
    const isOpen = group?.kind === 'entry' && this.nodes[group.start]?.parent === term.parent;
    if (isOpen || term.size === 0 || term.size > LONGEST_TERM || levelsOf(group) > 3 * MAX_NESTING) return;
    const entry: Group = {
      kind: 'entry',
      parent: group,
      label: undefined,
      start: term.index,
      depth: group?.depth ?? 0,
    };
    this.enter(descriptionEnd(this.nodes, term), { owner: this.context.owner, group: entry, link: this.context.link });
  }

  private groupOf(node: Node): Group | undefined {
    const { name } = node.tag;
    const last = this.blocks.at(-1)?.group;
    let parent = this.context.group;
    // Many editors put a sublist after its item, and not in it.
    if (isList(node) && isList(node.parent)) return last?.parent?.start === node.parent?.index ? last : parent;
    if (isCallout(this.nodes, node) && levelsOf(parent) < 3 * MAX_NESTING)
      return { kind: 'callout', parent, label: undefined, start: node.index, depth: parent?.depth ?? 0 };
    if ((name !== 'li' && name !== 'blockquote') || holdsSection(this.nodes, node)) return parent;
    while (parent && (parent.depth === MAX_NESTING || parent.kind === 'list')) parent = parent.parent;
    const depth = (parent?.depth ?? 0) + 1;
    if (name === 'blockquote') return { kind: 'quote', parent, label: undefined, start: node.index, depth };
    const element = node.parent as Node;
    let list = last;
    while (list && !(list.kind === 'list' && list.start === element.index)) list = list.parent;
    list ??= { kind: 'list', parent, label: undefined, start: element.index, depth: depth - 1 };
    const label = element.tag.name === 'ol' ? `${this.numberOf(node, element)}.` : undefined;
    return { kind: 'item', parent: list, label, start: node.index, depth };
  }

  private numberOf(item: Node, list: Node): number {
    const isReversed = list.attribute('reversed') !== undefined;
    const first = (): number =>
      listNumber(list.attribute('start')) ??
      (isReversed ? childrenOf(this.nodes, list).filter(({ tag }) => tag === item.tag).length : 1);
    const number = listNumber(item.attribute('value')) ?? this.nextNumber.get(list) ?? first();
    this.nextNumber.set(list, number + (isReversed ? -1 : 1));
    return number;
  }

  private endRun(end: number, nextStart: number): void {
    if (this.runSize > 0 || this.runHasPicture) {
      this.add('paragraph', this.context.owner, this.runLink, this.runStart, end, this.runSize);
    }
    this.runStart = nextStart;
    this.runLink = this.context.link;
    this.runSize = 0;
    this.runHasPicture = false;
    this.afterBreak = false;
  }

  private add(kind: BlockKind, owner: Node, link: Node | undefined, start: number, end: number, size: number): void {
    this.blocks.push({ kind, owner, group: this.context.group, link, start, end, size });
  }
}

const listNumber = (text: string | undefined): number | undefined =>
  text !== undefined && /^\d{1,8}$/.test(text) ? Number(text) : undefined;

/** A bullet list of whole sections only lays them out, and its indentation would lengthen every line. */
function holdsSection(nodes: Node[], item: Node): boolean {
  const first = nodes[item.index + (nodes[item.index + 1]?.tag === TEXT ? 2 : 1)];
  return first?.tag.name === 'section' && first.size === item.size && item.parent?.tag.name === 'ul';
}

const isCallout = (nodes: Node[], { tag, className, size, index, end }: Node): boolean =>
  className !== '' &&
  size <= LONGEST_CALLOUT &&
  (tag.name === 'div' || tag.name === 'aside') &&
  CALLOUT_CLASS.test(className) &&
  nodes.slice(index + 1, Math.min(end, index + CALLOUT_OPENING)).some((inner) => inner.tag.block);

const isList = (node: Node | undefined): boolean => node?.tag.name === 'ul' || node?.tag.name === 'ol';

const levelsOf = (group: Group | undefined): number => (group ? levelsOf(group.parent) + 1 : 0);

/** The index of the node after a term's description. */
function descriptionEnd(nodes: Node[], term: Node): number {
  const { end } = term.parent as Node;
  if (term.tag.name === 'summary') return end;
  let isDescribed = false;
  for (let index = term.end; index < end; index = (nodes[index] as Node).end) {
    const { tag, size } = nodes[index] as Node;
    if (tag.name === 'dt' && isDescribed) return index;
    isDescribed ||= tag.name === 'dd' || (tag.name !== 'dt' && size > 0);
  }
  return end;
}
