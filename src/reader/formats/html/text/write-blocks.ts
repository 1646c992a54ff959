import type { BlockKind, Place, RichText } from '../../../document.js';
import type { Block, Group } from '../blocks/block.js';
import { countHiddenRows } from '../blocks/data-tables.js';
import type { TabPanel } from '../parse/tabs.js';
import { type Node, textOf } from '../parse/tree.js';
import type { Placement } from '../select/select-content.js';
import { languageOf } from './code.js';
import { titleOf } from './code-text.js';
import type { TextContext } from './context.js';
import { inlineText } from './inline.js';
import { isTerm, PageBlock } from './page-block.js';
import { isFilled, tableText } from './table.js';

const LONGEST_LANGUAGE = 12;
const CALLOUT_LABEL = /^\W*(?:note|warning|tip|caution|danger|important|attention|hint|info|notice|deprecated)\W*$/i;

/** Turns the page's blocks into the document's. `placements` has one entry for each. */
export class BlockWriter {
  private readonly context: TextContext;
  private readonly blocks: Block[];
  private readonly placements: Placement[];
  private readonly written: PageBlock[] = [];
  private placement: Placement = 'main';
  /** The last block with text in the main content, and the last outside it. */
  private lastMain: Block | undefined;
  private lastOther: Block | undefined;
  private readonly countedLists = new Set<number>();
  private hiddenItems = 0;

  constructor(context: TextContext, blocks: Block[], placements: Placement[]) {
    this.context = context;
    this.blocks = blocks;
    this.placements = placements;
  }

  write(tabPanels: TabPanel[]): PageBlock[] {
    let nextPanel = 0;
    this.blocks.forEach((block, index) => {
      while (nextPanel < tabPanels.length && (tabPanels[nextPanel] as TabPanel).panel.index <= block.start)
        this.addTabLabel(tabPanels[nextPanel++] as TabPanel, index);
      this.placement = this.placements[index] as Placement;
      const next = this.blocks.at(index + 1);
      const previous = this.placement === 'main' ? this.lastMain : this.lastOther;
      if (block.kind === 'rule') this.addRule(block, next);
      else if (block.kind === 'table') this.addTable(block);
      else if (this.placement === 'navigation' || !isRedundant(this.context.nodes, block, previous, next))
        this.addText(block, previous);
      if (block.size > 0) {
        if (this.placement === 'main') this.lastMain = block;
        else this.lastOther = block;
      }
      if (this.placement === 'main') this.countHiddenItems(block.group);
      if (this.hiddenItems > 0 && !next?.group?.depth) this.addHiddenItems(block);
    });
    return this.written;
  }

  private add(origin: Block, kind: BlockKind, content?: RichText): PageBlock {
    const { placement } = this;
    const place: Place = placement === 'main' || placement === 'navigation' ? placement : 'other';
    const block = new PageBlock(this.context, origin, kind, place, content);
    if (placement !== place) block.role = placement;
    this.written.push(block);
    return block;
  }

  private addText(source: Block, previous: Block | undefined): void {
    // A link around several blocks, as on a card, is given once.
    const origin =
      source.link && (source.size === 0 || source.link === previous?.link) ? moved(source, source.group) : source;
    const { kind, owner, group } = origin;
    // As a heading, "Note" would end the section around it, and pass for the title of what follows its box.
    if (kind === 'heading' && group?.kind === 'callout' && CALLOUT_LABEL.test(textOf(this.context.nodes, owner))) {
      this.add(origin, 'paragraph', inlineText(this.context, origin.start + 1, origin.end, 'bold', origin.link));
      return;
    }
    const title = kind === 'code' && origin.start === owner.index && titleOf(this.context.nodes, owner);
    if (title) this.add(origin, 'paragraph', inlineText(this.context, title.index + 1, title.end, 'text'));
    const namesEntry = group?.kind === 'entry' && isInTerm(owner, this.context.nodes[group.start] as Node);
    const block = this.add(
      origin,
      kind === 'paragraph' && namesEntry && owner.tag.name === 'dt' ? 'term' : (kind as BlockKind),
    );
    if (kind === 'heading') block.level = owner.tag.level;
    else if (namesEntry && block.kind !== 'term') block.isSignature = true;
    if (block.place === 'main' && !isFilled(block)) this.written.pop();
  }

  /** A rule beside a heading, or at either end, parts nothing. */
  private addRule(rule: Block, next: Block | undefined): void {
    const previous = this.written.at(-1);
    const isIdle =
      !previous || !next || previous.kind === 'rule' || previous.kind === 'heading' || next.kind === 'heading';
    if (!isIdle && !rule.group?.depth) this.add(rule, 'rule');
  }

  private addTable(table: Block): void {
    const { captions, rows, hasHeader } = tableText(this.context, table.owner);
    for (const caption of captions.filter(isFilled)) this.add(table, 'paragraph', caption);
    const parent: Group = { kind: 'table', parent: table.group, label: undefined, start: table.start, depth: 0 };
    rows.forEach((text, index) => {
      const row = this.add(table, 'row', text);
      row.parent = parent;
      if (index === 0 && hasHeader) row.isHeader = true;
    });
    const hidden = countHiddenRows(this.context.nodes, table.owner);
    if (hidden > 0) this.add(table, 'paragraph', describeHidden(hidden, 'row'));
  }

  /** A tab's label stands just before its panel, which starts with the block at `index`. */
  private addTabLabel({ panel, label }: TabPanel, index: number): void {
    const { blocks, placements } = this;
    const first = blocks[index] as Block;
    if (first.start >= panel.end) return;
    if (first.kind === 'heading' && textOf(this.context.nodes, first.owner).includes(label)) return;
    this.placement = placements[index] as Placement;
    for (let later = index; this.placement !== 'main' && (blocks[later]?.start ?? panel.end) < panel.end; later++)
      if (placements[later] === 'main') this.placement = 'main';
    let { group } = first;
    while (group && group.start >= panel.index) group = group.parent;
    const marks = [{ kind: 'strong', start: 0, end: label.length } as const];
    this.add(moved(first, group), 'paragraph', { text: label, marks });
  }

  private countHiddenItems(item: Group | undefined): void {
    const start = item?.kind === 'item' ? item.parent?.start : undefined;
    if (start === undefined || this.countedLists.has(start)) return;
    this.countedLists.add(start);
    const { nodes } = this.context;
    for (let index = start + 1; index < (nodes[start] as Node).end; ) {
      const { tag, hidden, size, end } = nodes[index] as Node;
      if (hidden && size > 0 && tag.name === 'li') this.hiddenItems++;
      index = end;
    }
  }

  private addHiddenItems(last: Block): void {
    let { group } = last;
    while (group && (group.depth > 0 || group.kind === 'list')) group = group.parent;
    this.placement = 'main';
    this.add(moved(last, group), 'paragraph', describeHidden(this.hiddenItems, 'item'));
    this.hiddenItems = 0;
  }
}

/** The same nodes in another group, and outside any link. */
function moved({ kind, owner, start, end, size }: Block, group: Group | undefined): Block {
  return { kind, owner, group, link: undefined, start, end, size };
}

/** Without this line, what a table or list shows would pass for all of it. */
const describeHidden = (count: number, noun: string): RichText => ({
  text: `(${count} hidden ${noun}${count === 1 ? '' : 's'} not read)`,
  marks: undefined,
});

/** Whether a block only repeats what its neighbours say. */
function isRedundant(nodes: Node[], block: Block, previous: Block | undefined, next: Block | undefined): boolean {
  if (block.size === 0) return false;
  if (
    block.kind === 'paragraph' &&
    block.size <= LONGEST_LANGUAGE &&
    next?.kind === 'code' &&
    next.group === block.group
  ) {
    const label = nodes
      .slice(block.start, block.end)
      .map(({ text }) => text)
      .join('')
      .trim()
      .toLowerCase();
    const isLanguage = label === languageOf(nodes, next) || block.owner.className.includes(`language-${label}`);
    if (isLanguage && !isTerm(block.owner)) return true;
  }
  // A block that shares its element with others is not worth a look.
  if (block.size !== block.owner.size) return false;
  const text = (other: Block): string => textOf(nodes, other.owner).trim();
  // Responsive pages carry one copy for phones and one for desktops.
  if (previous?.size !== block.size || previous.kind !== block.kind || previous.owner.size !== block.size) return false;
  const isTwin =
    previous.owner.className !== block.owner.className && previous.group === block.group && block.size > 20;
  return (isTwin || block.owner.tag.level === 1) && text(previous) === text(block);
}

/** Whether `node` lies in `firstTerm`, or in a term that shares its entry. */
function isInTerm(node: Node, firstTerm: Node): boolean {
  for (let outer: Node | undefined = node, step = 0; outer && step < 3; outer = outer.parent, step++)
    if (outer.parent === firstTerm.parent) return outer.tag === firstTerm.tag;
  return false;
}
