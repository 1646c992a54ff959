// One sheet, as every spreadsheet format fills it in, and its blocks.
import { formatCount } from '../../../../core/text.js';
import { type Block, type Container, cellsOf, countWhile, joinTexts, type RichText } from '../../../document.js';
import type { Run } from '../../runs.js';
import { inFont } from '../../symbols.js';
import { BlockWriter, type Content, Margins, paragraph, plainText, richText } from '../content.js';
import type { Conversion, Converted } from '../conversion.js';
import { type CellFormat, generalNumber } from './cell-formats.js';
import { findTables } from './find-tables.js';
import { Grid, type GridRow, richOf, type Value } from './grid.js';
import type { Range } from './references.js';

export interface CellStyle {
  format: CellFormat;
  strike?: boolean | undefined;
  font?: string | undefined;
}

/** The text of a cell that spans rows is repeated in each, so that a row stands alone, unless it is longer than this. */
const LONGEST_REPEAT = 200;
const PLAIN_TEXT = /^[!-~\xa1-\xac\xae-\u1fff\u3001-\ud7ff]+(?: [!-~\xa1-\xac\xae-\u1fff\u3001-\ud7ff]+)*$/;

/** Runs as the value of a cell, on one line. */
export function cellValue(runs: readonly Run[]): Value {
  const { text, marks } = richText(runs);
  const line = text.replaceAll('\n', ' ');
  return marks ? { text: line, marks } : line;
}

export const cellText = (text: string): Value => (PLAIN_TEXT.test(text) ? text : cellValue([{ text }]));

function marked(value: Value, kind: 'strike' | 'hidden' | 'link', url?: string): RichText {
  const { text, marks = [] } = richOf(value);
  const inner = marks.filter((mark) => mark.kind !== kind);
  return { text, marks: [{ kind, start: 0, end: text.length, ...(url && { url }) }, ...inner] };
}

export class Workbook {
  readonly conversion: Conversion;
  readonly writer: BlockWriter;
  readonly margins = new Margins();
  #count = 0;

  constructor(conversion: Conversion) {
    this.conversion = conversion;
    this.writer = new BlockWriter(conversion);
  }

  /** Finish each sheet before the next is added. */
  addSheet(name: string, isHidden: boolean): Sheet {
    const hiddenAs = isHidden ? 'sheets' : undefined;
    this.#count++;
    this.writer.write([{ ...paragraph(name.trim() || `Sheet ${this.#count}`), level: 2 }], hiddenAs);
    return new Sheet(this, this.#count, hiddenAs);
  }

  finish(): Converted {
    return { title: '', blocks: this.writer.blocks };
  }
}

export class Sheet {
  readonly #book: Workbook;
  readonly #number: number;
  readonly #hiddenAs: string | undefined;
  readonly #grid: Grid;
  readonly #hiddenRows = new Set<number>();
  readonly #hiddenColumns: [first: number, last: number][] = [];
  readonly #merges = new Map<number, Range[]>();
  readonly #headers = new Set<number>();
  readonly #links: [Range, string][] = [];
  readonly #additions: [row: number, column: number, text: Value][] = [];
  /** What is drawn over the cells or printed around them. */
  readonly extras: Content[] = [];

  constructor(book: Workbook, number: number, hiddenAs: string | undefined) {
    this.#book = book;
    this.#number = number;
    this.#hiddenAs = hiddenAs;
    this.#grid = new Grid((characters, row) => {
      if (book.conversion.fits(characters)) return true;
      book.conversion.stoppedAt ??= `before row ${formatCount(row + 1)} of sheet ${number}`;
      return false;
    });
  }

  /** Gives a cell its value. A string must have been through `cellText`. */
  set(row: number, column: number, value: Value | number, style?: CellStyle): void {
    let shown = value as Value;
    if (typeof value === 'number') {
      shown = style ? style.format.number(value) : generalNumber(value);
      // A format such as `;;;` hides the value. Zeros are often left blank in that way, and hide nothing.
      if (shown === '' && value !== 0) shown = marked(generalNumber(value), 'hidden');
    } else if (style && typeof value === 'string' && value !== '') {
      shown = style.format.text(style.font ? inFont(value, style.font) : value) || marked(value, 'hidden');
    }
    if (shown !== '') this.#grid.set(row, column, style?.strike ? marked(shown, 'strike') : shown);
  }

  hideRow(row: number): void {
    this.#hiddenRows.add(row);
  }

  hideColumns(first: number, last: number): void {
    this.#hiddenColumns.push([first, last]);
  }

  markHeader(range: Range | undefined): void {
    if (range) this.#headers.add(range.top);
  }

  merge(range: Range): void {
    if (!this.#merges.get(range.top)?.push(range)) this.#merges.set(range.top, [range]);
  }

  link(range: Range, target: string | undefined): void {
    const url = this.#book.conversion.link(target);
    if (url) this.#links.push([range, url]);
  }

  /** Text that belongs with a cell, and follows its value: a note, or a check box. */
  append(row: number, column: number, text: string): void {
    this.#additions.push([row, column, cellText(text)]);
  }

  note(row: number, column: number, text: string, label = 'Note'): void {
    if (text.trim()) this.append(row, column, `(${label}: ${text.trim()})`);
  }

  margin(label: string, content: Content[]): void {
    // LibreOffice gives each sheet the footer "Page 1".
    const lines = content.filter((line) => !/^page #(?: ?(?:of|\/) ?#)?$/i.test(plainText([line])));
    this.extras.push(...this.#book.margins.label(label, lines));
  }

  finish(): void {
    const { writer, conversion } = this.#book;
    const start = writer.blocks.length;
    const rows = this.#completeRows();
    const layout = { isHidden: this.#isHidden, merges: this.#merges, headers: this.#headers };
    for (const { lead, header, rows: body } of findTables(rows, layout)) {
      const facts: GridRow[] = [];
      for (const row of lead) {
        if (row.columns.length > 1) facts.push(row);
        else {
          this.#writeTable(facts.splice(0), undefined);
          this.#writeTitle(row);
        }
      }
      this.#writeTable(facts, undefined);
      this.#writeTable(header ? [header, ...body] : body, header);
    }
    writer.write(this.extras, this.#hiddenAs);
    if (writer.blocks.length === start) writer.write([paragraph('(empty)')], this.#hiddenAs);
    if (conversion.hasStopped) conversion.stoppedAt ??= `in sheet ${this.#number}`;
  }

  readonly #isHidden = (row: GridRow): boolean => this.#hiddenRows.has(row.number);

  #isHiddenColumn(column: number): boolean {
    return this.#hiddenColumns.some(([first, last]) => first <= column && column <= last);
  }

  /** Files give links, merged cells and notes after the values. A range costs only the rows that have a value. */
  #completeRows(): GridRow[] {
    const grid = this.#grid;
    const rows = grid.rows();
    if (this.#links.length + this.#merges.size + this.#additions.length === 0) return rows;
    const upTo = (last: number): number => countWhile(rows, ({ number }) => number <= last);
    const within = ({ top, bottom }: Range): GridRow[] => rows.slice(upTo(top - 1), upTo(bottom));
    for (const [range, url] of this.#links) {
      for (const { number, columns } of within(range)) {
        for (const column of columns.filter((own) => range.left <= own && own <= range.right)) {
          grid.set(number, column, marked(grid.get(number, column) ?? '', 'link', url));
        }
      }
    }
    for (const range of [...this.#merges.values()].flat().filter(({ top, bottom }) => bottom > top)) {
      const value = grid.get(range.top, range.left);
      // A repeated amount would be counted twice.
      if (!value || value.text.length > LONGEST_REPEAT || !/\p{L}/u.test(value.text)) continue;
      for (const { number } of within(range)) if (!grid.get(number, range.left)) grid.set(number, range.left, value);
    }
    for (const [row, column, text] of this.#additions) {
      const value = grid.get(row, column);
      grid.set(row, column, value ? joinTexts([value, richOf(text)], ' ') : text);
    }
    return grid.rows();
  }

  #placeOf(hiddenAs: string | false): Pick<Block, 'place' | 'role'> {
    const role = this.#hiddenAs ?? (hiddenAs || undefined);
    return { place: role ? 'hidden' : 'main', role };
  }

  #writeTitle(row: GridRow): void {
    const hiddenAs = this.#isHidden(row) ? 'rows' : this.#isHiddenColumn(row.columns[0] ?? 0) && 'cells';
    this.#book.writer.blocks.push({ kind: 'paragraph', text: row.text, marks: row.marks, ...this.#placeOf(hiddenAs) });
  }

  #writeTable(rows: GridRow[], header: GridRow | undefined): void {
    const used = new Set<number>();
    for (const list of new Set(rows.map((row) => row.columns))) for (const column of list) used.add(column);
    const columns = [...used].sort((a, b) => a - b);
    const positions = new Map(columns.map((column, position) => [column, position]));
    const hiddenColumns = columns.flatMap((column, position) => (this.#isHiddenColumn(column) ? position : []));
    const isAllHidden = hiddenColumns.length === columns.length;
    const parent: Container = { kind: 'table', hiddenColumns: isAllHidden ? undefined : hiddenColumns };
    for (const row of rows) {
      let rich: RichText = row;
      if (row.columns.length < columns.length) {
        const cells: RichText[] = Array(columns.length).fill({ text: '' });
        for (const [index, cell] of cellsOf(row).entries()) cells[positions.get(row.columns[index] ?? 0) ?? 0] = cell;
        rich = joinTexts(cells, '\t');
      }
      const { place, role } = this.#placeOf((isAllHidden || this.#isHidden(row)) && 'rows');
      const { text, marks } = rich;
      this.#book.writer.blocks.push({ kind: 'row', place, role, parent, text, marks, isHeader: row === header });
    }
  }
}
