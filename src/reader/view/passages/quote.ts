// Writes chosen units as passages, with a mark wherever part of a paragraph, list, table, entry or section is left out.
import { type Block, type Container, copyBlock, joinTexts, sliceText } from '../../document.js';
import { type Style, writeBlocks } from '../layout.js';
import { followsRow } from '../write/blocks.js';
import { containersOf, isHead, isTerm, liesIn, type Unit } from './units.js';

export const PASSAGE_SEPARATOR = '\n\n';
export const GAP = '[…]';

/** Units that follow each other on the page, and their text after that of what they stand under. */
export interface Quote {
  first: Unit;
  last: Unit;
  text: string;
}

/** About how many characters a unit takes when it is written. */
export function costOf({ block, start, end }: Unit, { format, urls }: Style): number {
  if (block.source !== undefined && urls === 'all' && end - start === block.text.length) return block.source.length;
  let cost = end - start + (start > 0 ? 1 : block.kind === 'code' ? 10 : 4);
  if (format === 'text') return cost;
  for (const mark of block.marks ?? []) {
    if (mark.start >= end) break;
    if (mark.start >= start) cost += mark.url === undefined ? 2 : urls === 'all' ? mark.url.length + 4 : 0;
  }
  return cost;
}

function standsUnder(unit: Unit, above: Unit): boolean {
  if (unit.page === above || unit.section.head?.page === above) return true;
  let { parent } = unit;
  while (parent && parent.index > above.index) parent = parent.parent;
  return parent === above;
}

/** The chosen units in page order, as runs that follow each other. A heading goes with what stands under it. */
function runsOf(chosen: Iterable<Unit>): Unit[][] {
  const runs: Unit[][] = [];
  for (const unit of [...chosen].sort((a, b) => a.index - b.index)) {
    const run = runs.at(-1) ?? [];
    const last = run.at(-1);
    if (last?.index === unit.index - 1 && (last.section === unit.section || !(last.place || unit.place))) {
      run.push(unit);
      continue;
    }
    const own = run.findLastIndex((earlier) => !standsUnder(unit, earlier)) + 1;
    if (own > 0 && own < run.length && isHead(run[own] as Unit)) runs.push(run.splice(own));
    runs.push([unit]);
  }
  return runs;
}

/** The row or item of a table or list that a block lies in. */
function memberOf(block: Block, group: Container): Block | Container | undefined {
  return block.parent === group ? block : containersOf(block).find(({ parent }) => parent === group);
}

/** Counts the members of a list or table from one unit towards another, and gives the index where they end. */
function countMembers(units: readonly Unit[], group: Container, from: number, to: number): [string[], number] {
  const step = Math.sign(to - from);
  let member = memberOf((units[from] as Unit).block, group);
  let [count, index] = [0, from + step];
  for (; index !== to; index += step) {
    const next = memberOf((units[index] as Unit).block, group);
    if (!next) break;
    if (next !== member) count++;
    member = next;
  }
  // The member at the far end is shown in part, so it is not one of those left out.
  if (count > 0 && index === to && units[to] && memberOf(units[to].block, group) === member) count--;
  const noun = `${group.kind === 'table' ? 'row' : 'item'}${count === 1 ? '' : 's'}`;
  return [count > 0 ? [`(${count} more ${noun})`] : [], index];
}

const isGroup = ({ kind }: Container): boolean => kind === 'list' || kind === 'table';

/** The marks for what is left out after `last`, up to the next unit that is shown. */
function marksAfter(units: readonly Unit[], last: Unit, next: Unit | undefined): string[] {
  const stop = next?.index ?? units.length;
  const marks: string[] = [];
  let index = last.index + 1;
  const skip = (belongs: (unit: Unit) => boolean): void => {
    const from = index;
    while (index < stop && belongs(units[index] as Unit)) index++;
    if (index > from && marks.at(-1) !== GAP) marks.push(GAP);
  };
  skip(({ block }) => block === last.block);
  for (const container of containersOf(last.block)) {
    if (!isGroup(container)) skip(({ block }) => liesIn(block, container));
    else if (index < stop) {
      const [counted, end] = countMembers(units, container, index - 1, stop);
      marks.push(...counted);
      index = end;
    }
  }
  // A heading that only says where a later section lies is not a part of its own section.
  const isPath = last.block.kind === 'heading' && next && next.section !== last.section && standsUnder(next, last);
  const startsGroup = (unit: Unit): boolean =>
    next !== undefined && containersOf(next.block).some((group) => isGroup(group) && liesIn(unit.block, group));
  if (!isPath && units[index] && !startsGroup(units[index] as Unit)) skip(({ section }) => section === last.section);
  return marks;
}

/** The marks for the start of a block, list or table that is left out before `first`. */
function marksBefore(units: readonly Unit[], first: Unit, previous: Unit | undefined): string[] {
  const groups = containersOf(first.block).filter(
    (group) => isGroup(group) && !(previous && liesIn(previous.block, group)),
  );
  const marks = groups.reverse().flatMap((group) => countMembers(units, group, first.index, previous?.index ?? -1)[0]);
  return units[first.index - 1]?.block === first.block && previous?.block !== first.block ? [...marks, GAP] : marks;
}

function clip(block: Block, start: number, end: number): Block {
  // The cells before it stay, empty, so that part of a row stands under the right header.
  const before = block.kind === 'row' ? block.text.slice(0, start).replace(/[^\t]+/g, '') : '';
  const { text, marks } = joinTexts([{ text: before }, sliceText(block, start, end)]);
  return copyBlock(block, { text, marks, source: undefined });
}

/** A run's blocks, cut down to its units. */
function blocksOf(units: readonly Unit[], run: Unit[]): Block[] {
  const blocks: Block[] = [];
  let [first] = run as [Unit];
  run.forEach((unit, at) => {
    const { block } = unit;
    if (run[at + 1]?.block === block) return;
    const start = units[first.index - 1]?.block === block ? first.start : 0;
    const end = units[unit.index + 1]?.block === block ? unit.end : block.text.length;
    const isWhole = end - start === block.text.length;
    blocks.push(isWhole ? block : clip(block, start, end));
    first = run[at + 1] as Unit;
  });
  return blocks;
}

function withMarks(text: string, run: Unit[], before: string[], after: string[], units: readonly Unit[]): string {
  const [first, last] = [run[0] as Unit, run.at(-1) as Unit];
  const isInline = ({ block, index }: Unit, step: number): boolean =>
    block.kind === 'paragraph' && units[index + step]?.block === block;
  const lead = before.length === 0 ? '' : before.join('\n') + (isInline(first, -1) && !first.block.parent ? ' ' : '\n');
  return lead + text + (after.length === 0 ? '' : (isInline(last, 1) ? ' ' : '\n') + after.join('\n'));
}

/** A blank line would part a table's row from its header. */
export const separatorOf = ({ block }: Unit, next: Unit): string =>
  followsRow(next.block, block) ? '\n' : PASSAGE_SEPARATOR;

/** The chosen units, in page order. What only stands above a later run goes in front of it. */
export function quoteUnits(units: readonly Unit[], chosen: ReadonlySet<Unit>, style: Style, isMarked = true): Quote[] {
  const runs = runsOf(chosen);
  let lastHead: Unit | undefined;
  const parts = runs.map((run) => {
    // After a nested entry, text that goes on under the outer one would read as the inner one's.
    const { head } = (run[0] as Unit).section;
    const isParted = head && lastHead && head !== run[0] && chosen.has(head) && lastHead.section !== head.section;
    lastHead = run.findLast(isHead) ?? (isParted ? head : lastHead);
    return [...(isParted && isTerm(head.block) ? [head.block] : []), ...blocksOf(units, run)];
  });
  const { text, starts, ends } = writeBlocks(parts.flat(), style);
  const quotes: Quote[] = [];
  let [written, above] = [0, ''];
  runs.forEach((run, at) => {
    const [first, last, next] = [run[0] as Unit, run.at(-1) as Unit, runs[at + 1]?.[0]];
    const start = starts[written];
    written += (parts[at] as Block[]).length;
    let own = text
      .slice(start, ends[written - 1])
      .replace(/^\n+/, '')
      .trimEnd();
    if (isMarked) {
      const before = marksBefore(units, first, runs[at - 1]?.at(-1));
      if (before[0] === GAP && above.endsWith(GAP + PASSAGE_SEPARATOR)) before.shift();
      own = withMarks(own, run, before, marksAfter(units, last, next), units);
    }
    if (next && run.every((unit) => standsUnder(next, unit))) above += own + separatorOf(last, next);
    else {
      quotes.push({ first, last, text: above + own });
      above = '';
    }
  });
  return quotes;
}
