import { counted, formatCount, oneLine } from '../../core/text.js';
import { type Block, type Container, type Document, sizeOf } from '../document.js';

const MOST_NAMED = 3;
const LONGEST_NAME = 32;
/** A part under this share of all that was left out is not worth naming. */
const LEAST_NAMED_SHARE = 0.15;

/** Consecutive blocks that were left out. A heading starts a new part, unless it lies under the part's own. */
interface Part {
  first: Block;
  size: number;
  blocks: number;
}

/** For each noun, how many there are, and the names of the first few. */
type Counts = Map<string, { count: number; names: string[] }>;

/**
 * The note on what a plain reading leaves out, for every format. Only navigation goes uncounted. The first line is in
 * our own words, and the others quote the source.
 */
export function describeOmissions({ blocks }: Document): string | undefined {
  const parts = findParts(blocks);
  const other = parts.filter(({ first }) => first.place === 'other');
  const hidden = [...countHidden(blocks, parts)];
  const amounts = [
    ...describeAmounts(other),
    ...hidden.map(([noun, { count }]) => counted(count, `hidden ${noun.replace(/s$/, '')}`, `hidden ${noun}`)),
  ];
  if (amounts.length === 0) return undefined;
  const names: [string, string[]][] = [
    ['Largest', nameLargest(other)],
    ...hidden.map(([noun, { names }]): [string, string[]] => [`Hidden ${noun}`, names]),
  ];
  const quotations = names.flatMap(([label, texts]) => {
    const quoted = [...new Set(texts.map(quotable))].filter(Boolean).map((text) => `"${text}"`);
    return quoted.length > 0 ? `${label}: ${quoted.join(', ')}` : [];
  });
  return [`Left out: ${amounts.join(', ')}. Set fullPage to get everything.`, ...quotations].join('\n');
}

function findParts(blocks: readonly Block[]): Part[] {
  const parts: Part[] = [];
  let part: Part | undefined;
  for (const block of blocks) {
    if (block.place === 'main') part = undefined;
    if (block.place === 'main' || block.place === 'navigation') continue;
    const startsSection = block.level !== undefined && block.level <= (part?.first.level ?? 6);
    if (
      !part ||
      startsSection ||
      block.role !== part.first.role ||
      block.place !== part.first.place ||
      part.size === 0
    ) {
      part = { first: block, size: 0, blocks: 0 };
      parts.push(part);
    }
    part.size += sizeOf(block);
    part.blocks++;
  }
  return parts;
}

function describeAmounts(parts: Part[]): string[] {
  const sizes = new Map<string, number>();
  for (const { first, size } of parts) {
    const noun = first.role ?? 'other text';
    if (size > 0) sizes.set(noun, (sizes.get(noun) ?? 0) + size);
  }
  const pictures = sizes.size > 0 ? 0 : parts.filter(({ first }) => first.marks?.length).length;
  if (pictures > 0) return [counted(pictures, 'picture')];
  return [...sizes]
    .sort((a, b) => b[1] - a[1])
    .map(
      ([noun, size], index) =>
        `${index === 0 ? `about ${counted(rounded(size), 'character')}` : formatCount(rounded(size))} of ${noun}`,
    );
}

const rounded = (size: number): number => Number(size.toPrecision(2));

/** What an author hid. Hidden text could be orders for a model, so only headings and the names of rows and columns are given. */
function countHidden(blocks: readonly Block[], parts: Part[]): Counts {
  const counts: Counts = new Map();
  const add = (noun: string, count: number, name?: string): void => {
    const entry = counts.get(noun) ?? { count: 0, names: [] };
    counts.set(noun, entry);
    entry.count += count;
    if (name && entry.names.length < MOST_NAMED) entry.names.push(name);
  };
  for (const { first, blocks: count } of parts) {
    if (first.place !== 'hidden') continue;
    if (first.kind === 'heading') add(first.role ?? 'sections', 1, first.text);
    else add(first.role ?? 'paragraphs', count, first.kind === 'row' ? first.text.split('\t', 1)[0] : undefined);
  }
  let table: Container | undefined;
  for (const block of blocks) {
    if (block.place !== 'main') continue;
    if (block.marks) for (const { kind } of block.marks) if (kind === 'hidden') add('phrases', 1);
    if (!block.parent?.hiddenColumns || block.parent === table) continue;
    table = block.parent;
    const cells = block.text.split('\t');
    for (const column of block.parent.hiddenColumns) add('columns', 1, cells[column]);
  }
  return counts;
}

/** The headings or first words of the largest parts. A role names its parts well enough. */
function nameLargest(parts: Part[]): string[] {
  const unnamed = parts.filter(({ first }) => !first.role);
  const largest = unnamed.sort((a, b) => b.size - a.size).slice(0, MOST_NAMED);
  const least = unnamed.reduce((sum, { size }) => sum + size, 0) * LEAST_NAMED_SHARE;
  return largest.filter(({ size }, index) => index === 0 || size >= least).map(({ first }) => first.text);
}

/** The source's words stand inside our note. So they are few, and have no mark that could close the quotation or the note. */
function quotable(text: string): string {
  const start = text.slice(0, 10 * LONGEST_NAME).replaceAll('’', "'");
  return oneLine(start.replace(/[^\p{L}\p{M}\p{N}\p{Sc}\s.,:!?&/()+#%_'-]/gu, ' '), LONGEST_NAME);
}
