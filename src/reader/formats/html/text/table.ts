import { joinTexts, type RichText } from '../../../document.js';
import { isHeaderCell, partsOf } from '../blocks/data-tables.js';
import { type Node, textOf, walk } from '../parse/tree.js';
import type { TextContext } from './context.js';
import { inlineText } from './inline.js';

/** The widest span that browsers honour. */
const MAX_COLSPAN = 1000;
/** A cell that spans rows is repeated in each, so that a row stands alone, unless it is longer than this. */
const LONGEST_REPEAT = 200;
const EMPHATIC_TAG = /^(?:b|strong|i|em|h\d)$/;
const NUMBER = /^\s*[-+$€£]?\d[\d\s.,%]*$/;
const HEADER_CLASS = /head/i;

const EMPTY: RichText = { text: '', marks: undefined };

export interface TableText {
  captions: RichText[];
  /** Each is its cells, with a tab between them. */
  rows: RichText[];
  hasHeader: boolean;
}

export const isFilled = (cell: RichText | undefined): cell is RichText =>
  cell !== undefined && (cell.text !== '' || cell.marks !== undefined);

/** A data table as a full grid, without its empty rows and columns. */
export function tableText(context: TextContext, table: Node): TableText {
  const { captions, rows } = partsOf(context.nodes, table);
  const headerRows = countHeaderRows(context.nodes, rows);
  const grid = layOut(context, rows, headerRows);
  const header = mergeHeader(grid.slice(0, headerRows));
  const filled = [header, ...grid.slice(headerRows)].filter((row) => row.some(isFilled));
  const columns = usedColumns(filled);
  context.spend(columns.length * (filled.length + 2) * 3);
  return {
    captions: captions.map((caption) => inlineText(context, caption.index + 1, caption.end, 'text')),
    rows: filled.map((row) =>
      joinTexts(
        columns.map((column) => row.at(column) ?? EMPTY),
        '\t',
      ),
    ),
    hasHeader: filled[0] === header,
  };
}

/** A table may have no header. A row of data in its place would label the columns wrongly. */
function countHeaderRows(nodes: Node[], rows: Node[][]): number {
  const isHeaderRow = (row: Node[]): boolean =>
    row.length > 0 &&
    row.every((cell) => isHeaderCell(cell) || cell.size === 0 || cell.parent?.parent?.tag.name === 'thead');
  const [first = [], second = []] = rows;
  if (!isHeaderRow(first)) {
    if (isDrawnAsHeader(nodes, first)) return Number(!isDrawnAsHeader(nodes, second));
    return Number(!first.some(isHeaderCell) && namesNumbers(nodes, rows));
  }
  const grouped = first.length > 1 && first.some((cell) => spanOf(cell, 'colspan') > 1);
  return grouped && rows.length > 2 && isHeaderRow(second) ? 2 : 1;
}

/** Editors often make a header of plain cells, by emphasis or a class. An empty corner cell marks one too. */
function isDrawnAsHeader(nodes: Node[], row: Node[]): boolean {
  const [corner, ...others] = row;
  if (corner?.size === 0 && others.length > 1 && others.every(({ size }) => size > 0)) return true;
  return row.every(
    (cell) =>
      isHeaderCell(cell) ||
      HEADER_CLASS.test(`${cell.className} ${cell.parent?.className}`) ||
      emphaticSize(nodes, cell) === cell.size,
  );
}

/** Whether the first row has only words, and one of them stands over a column of numbers. */
function namesNumbers(nodes: Node[], [first = [], ...others]: Node[][]): boolean {
  if (others.length === 0 || first.some((cell) => cell.size === 0 || /\d/.test(textOf(nodes, cell)))) return false;
  return first.some((_, column) => others.every((row) => row[column] && NUMBER.test(textOf(nodes, row[column]))));
}

function emphaticSize(nodes: Node[], cell: Node): number {
  let size = 0;
  walk(nodes, cell, (node) => {
    const isEmphatic = EMPHATIC_TAG.test(node.tag.name);
    if (isEmphatic) size += node.size;
    return !isEmphatic;
  });
  return size;
}

function spanOf(cell: Node, direction: 'colspan' | 'rowspan'): number {
  const span = Number.parseInt(cell.attribute(direction) ?? '1', 10);
  if (span === 0 && direction === 'rowspan') return Number.POSITIVE_INFINITY;
  return Math.max(span || 1, 1);
}

function layOut(context: TextContext, rows: Node[][], headerRows: number): RichText[][] {
  const grid: RichText[][] = Array.from(rows, () => []);
  let sectionEnd = 0;
  rows.forEach((cells, top) => {
    let left = 0;
    if (top >= sectionEnd) sectionEnd = endOfSection(rows, top);
    cells.forEach((cell) => {
      while (grid[top]?.at(left) !== undefined) left++;
      const text = inlineText(context, cell.index + 1, cell.end, top < headerRows ? 'plain' : 'text');
      const width = Math.min(spanOf(cell, 'colspan'), MAX_COLSPAN);
      const height = Math.min(spanOf(cell, 'rowspan'), (top < headerRows ? headerRows : sectionEnd) - top);
      const repeat = weightOf(text) <= LONGEST_REPEAT ? text : EMPTY;
      // A group's name belongs over each of its columns.
      const filler = top === 0 && headerRows > 1 ? repeat : EMPTY;
      context.spend((width * height - 1) * (4 + weightOf(filler)) + (height - 1) * (weightOf(repeat) + left));
      for (let down = 0; down < height; down++) {
        const row = grid[top + down] as RichText[];
        row[left] = down === 0 ? text : repeat;
        for (let across = 1; across < width; across++) row[left + across] = filler;
      }
      left += width;
    });
  });
  return grid;
}

/** A span ends with its `thead`, `tbody` or `tfoot`. */
function endOfSection(rows: Node[][], top: number): number {
  const section = rows[top]?.[0]?.parent?.parent;
  let end = top + 1;
  while (end < rows.length && (rows[end]?.[0]?.parent?.parent ?? section) === section) end++;
  return end;
}

const weightOf = ({ text, marks = [] }: RichText): number =>
  marks.reduce((sum, { url = '' }) => sum + url.length + 4, text.length);

function mergeHeader([first = [], second]: RichText[][]): RichText[] {
  if (!second) return first;
  return Array.from({ length: Math.max(first.length, second.length) }, (_, column) => {
    const [group, name] = [first[column], second[column]];
    return joinTexts((group?.text === name?.text ? [group] : [group, name]).filter(isFilled), ' ');
  });
}

function usedColumns(rows: RichText[][]): number[] {
  const used = new Set<number>();
  for (const row of rows)
    for (let column = 0; column < row.length; column++) if (isFilled(row[column])) used.add(column);
  return [...used].sort((left, right) => left - right);
}
