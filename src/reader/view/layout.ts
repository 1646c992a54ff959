// The text of a document under one set of options. Offsets count in this text.
import {
  type Block,
  cellsOf,
  copyBlock,
  type Document,
  type Edit,
  editText,
  joinTexts,
  type RichText,
} from '../document.js';
import { type Style, type WrittenBlocks, writeBlocks } from './write/blocks.js';

export { type Style, writeBlocks };

export interface Layout extends WrittenBlocks {
  /** The blocks that are shown. What their author hid is taken out of them, or is marked under `fullPage`. */
  blocks: Block[];
  /** The number of each in the document. */
  indexes: number[];
}

/** A document as one call reads it. */
export interface Reading {
  document: Document;
  style: Style;
  shown: Layout;
  /** The layout under `fullPage`. It is `shown` itself when that leaves nothing out. */
  whole(): Layout;
}

const HIDDEN = '(hidden)';

const hasHiddenParts = ({ marks, parent }: Block): boolean =>
  Boolean(parent?.hiddenColumns?.length) || (marks?.some(({ kind }) => kind === 'hidden') ?? false);

const labelled = (text: RichText): RichText => joinTexts([{ text: HIDDEN }, text], text.text ? ' ' : '');

function resolveHiddenRuns(rich: RichText, isShown: boolean): RichText {
  const edits: Edit[] = [];
  for (const { kind, start, end } of rich.marks ?? []) {
    if (kind !== 'hidden' || start < (edits.at(-1)?.end ?? 0)) continue;
    const run = rich.text.slice(start, end);
    if (isShown && run.trim()) {
      const [from, to] = [end - run.trimStart().length, start + run.trimEnd().length];
      edits.push({ start: from, end: from, text: '(hidden: ' }, { start: to, end: to, text: ')' });
    } else if (!isShown) {
      const isLoose = /^[ \t\n]?$/.test(rich.text.charAt(start - 1)) && rich.text[end] === ' ';
      edits.push({ start, end: isLoose ? end + 1 : end, text: '' });
    }
  }
  return editText({ text: rich.text, marks: rich.marks?.filter(({ kind }) => kind !== 'hidden') }, edits);
}

/** A block without what its author hid, or with that marked. */
function resolveHidden(block: Block, isShown: boolean, isFirstRow: boolean): Block {
  let rich = resolveHiddenRuns(block, isShown);
  const columns = block.parent?.hiddenColumns;
  if (columns?.length && (isFirstRow || !isShown)) {
    const hidden = new Set(columns);
    const cells = cellsOf(rich).flatMap((cell, column) =>
      hidden.has(column) ? (isShown ? labelled(cell) : []) : cell,
    );
    rich = joinTexts(cells, '\t');
  }
  if (block.place === 'hidden') rich = labelled(rich);
  return copyBlock(block, { text: rich.text, marks: rich.marks });
}

/** `main` is the layout of the main content in the same style, whose blocks then need not be written again. */
export function layOut(
  document: Document,
  { fullPage = false, ...style }: Style & { fullPage?: boolean },
  main?: Layout,
): Layout {
  const all = document.blocks;
  const [blocks, indexes]: [Block[], number[]] = [[], []];
  for (let index = 0; index < all.length; index++) {
    const block = all[index] as Block;
    if (fullPage ? block.isSummary : block.place !== 'main') continue;
    const isFirstRow = all[index - 1]?.parent !== block.parent;
    blocks.push(block.place === 'hidden' || hasHiddenParts(block) ? resolveHidden(block, fullPage, isFirstRow) : block);
    indexes.push(index);
  }
  const bodies = main && new Map(main.blocks.map((block, at) => [block, main.bodies[at]]));
  return { blocks, indexes, ...writeBlocks(blocks, style, bodies && blocks.map((block) => bodies.get(block))) };
}

/**
 * What is made from a document of more blocks is kept for its next view. A smaller one is laid out again, since an entry
 * of a WeakMap lives until a full garbage collection, and that costs more.
 */
export const MOST_BLOCKS_UNKEPT = 3000;

const layouts = new WeakMap<Document, Map<string, Layout>>();

function layoutOf(document: Document, style: Style, fullPage: boolean, main?: Layout): Layout {
  const made = layouts.get(document) ?? new Map<string, Layout>();
  if (document.blocks.length > MOST_BLOCKS_UNKEPT) layouts.set(document, made);
  const key = `${style.format} ${style.urls} ${fullPage}`;
  const layout = made.get(key) ?? layOut(document, { ...style, fullPage }, main);
  made.set(key, layout);
  return layout;
}

export function readingOf(document: Document, style: Style, fullPage: boolean): Reading {
  const shown = layoutOf(document, style, fullPage);
  const isWhole = (): boolean => fullPage || document.blocks.every((block, index) => block === shown.blocks[index]);
  let whole: Layout | undefined;
  return {
    document,
    style,
    shown,
    whole() {
      whole ??= isWhole() ? shown : layoutOf(document, style, true, shown);
      return whole;
    },
  };
}
