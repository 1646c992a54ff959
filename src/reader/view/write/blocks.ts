// Blocks in order, inside their lists and quotes, as Markdown or plain text.
import { WebreachError } from '../../../core/errors.js';
import { formatCount } from '../../../core/text.js';
import {
  type Block,
  type Container,
  cellsOf,
  editText,
  MAX_DOCUMENT_CHARACTERS,
  type RichText,
} from '../../document.js';
import { hashRouteOf } from '../../input/hash-route.js';
import type { UrlMode } from '../names.js';
import { backticksFor, escapeLineStarts, needsEscapes } from './escape.js';
import { type KeepsUrl, toMarkdown, toPlainText } from './inline.js';

export interface Style {
  format: 'markdown' | 'text';
  urls: UrlMode;
}

export interface WrittenBlocks {
  text: string;
  /** Where each block stands in `text`, with its list marker. One that writes as nothing is empty. */
  starts: number[];
  ends: number[];
  /** What each block with marks was written as, if that does not depend on the blocks before it. */
  bodies: (string | undefined)[];
}

/** Deeper lists and quotes are not indented further. */
const DEEPEST = 10;
/** `once` leaves out a longer address, which is nearly always a signature or tracking data. */
const LONGEST_URL_ONCE = 200;
/** Marks, addresses and indentation add to the document's own text. */
const MAX_WRITTEN_CHARACTERS = 1.5 * MAX_DOCUMENT_CHARACTERS;
const LIST_NUMBER = /^\d{1,9}[.)]$/;
const NO_LEVELS: Container[] = [];

function markerOf({ kind, label }: Container): string {
  if (kind === 'quote') return '> ';
  return label && LIST_NUMBER.test(label) ? `${label} ` : '- ';
}

function entryOf({ parent }: Pick<Block, 'parent'>): Container | undefined {
  if (parent?.kind === 'callout') return entryOf(parent);
  return parent?.kind === 'entry' ? parent : undefined;
}

export const followsRow = (block: Block, previous: Block | undefined): boolean =>
  block.kind === 'row' && previous?.kind === 'row' && previous.parent === block.parent;

function countCells({ text }: Block): number {
  let count = 1;
  for (let at = text.indexOf('\t'); at >= 0; at = text.indexOf('\t', at + 1)) count++;
  return count;
}

class Writer {
  readonly #blocks: readonly Block[];
  readonly #isMarkdown: boolean;
  readonly #urls: UrlMode;
  readonly #givenPages = new Set<string>();
  readonly #levels = new Map<Container, Container[]>();
  /** The items whose marker is written. */
  readonly #started = new Set<Container>();
  #block: Block | undefined;

  constructor(blocks: readonly Block[], { format, urls }: Style) {
    this.#blocks = blocks;
    this.#isMarkdown = format === 'markdown';
    this.#urls = urls;
  }

  write(known: WrittenBlocks['bodies'] | undefined): WrittenBlocks {
    const blocks = this.#blocks;
    const [parts, starts, ends]: [string[], number[], number[]] = [[], [], []];
    const bodies: WrittenBlocks['bodies'] = [];
    let length = 0;
    let previous: Block | undefined;
    let wasVerbatim = false;
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index] as Block;
      const verbatim = block.kind === 'source' ? block.text : this.#source(block);
      let body = verbatim ?? known?.[index] ?? this.#body(block, index, previous);
      bodies.push(this.#standsAlone(block) ? body : undefined);
      if (body !== '') {
        let gap = '';
        if (wasVerbatim) gap = verbatim === undefined ? blankLineAfter(parts.at(-1) as string) : '';
        else if (previous?.kind === 'term' && block.kind === 'paragraph' && entryOf(block) === previous.parent) {
          gap = '\n';
          if (this.#isMarkdown) body = `: ${body}`;
        } else if (previous) gap = this.#separator(previous, block);
        if (block.parent && verbatim === undefined) body = this.#indent(body, block.parent);
        if (gap) parts.push(gap);
        parts.push(body);
        length += gap.length;
        previous = block;
        wasVerbatim = verbatim !== undefined;
      }
      starts.push(length);
      length += body.length;
      ends.push(length);
      checkLength(length);
    }
    return { text: parts.join(''), starts, ends, bodies };
  }

  #standsAlone({ kind, marks }: Block): boolean {
    if (!marks || kind === 'row') return false;
    return this.#urls !== 'once' || marks.every(({ url }) => url === undefined);
  }

  readonly #keepsUrl: KeepsUrl = ({ url = '', kind }, isWholeText) => {
    if (this.#urls !== 'once') return this.#urls === 'all';
    if (url.length > LONGEST_URL_ONCE) return false;
    const hash = url.indexOf('#');
    const { size } = this.#givenPages;
    const isNew = this.#givenPages.add(hash < 0 ? url : url.slice(0, hash) + (hashRouteOf(url) ?? '')).size > size;
    // Without its address, an item that is only a link would say nothing.
    return isNew || (isWholeText && kind === 'link' && this.#block?.parent?.kind === 'item');
  };

  /** The author's lines, without the addresses that the style leaves out. */
  #source(block: Block): string | undefined {
    const { source } = block;
    if (source === undefined || this.#urls === 'all') return source;
    this.#block = block;
    const edits = (block.marks ?? []).flatMap((mark) => {
      if (!mark.written || this.#keepsUrl(mark, mark.end - mark.start === block.text.length)) return [];
      const { start, end, label } = mark.written;
      const [opening, closing] = mark.kind === 'image' ? [label.end > label.start ? '(image: ' : '(image', ')'] : [];
      return [
        { start, end: label.start, text: opening ?? '' },
        { start: label.end, end, text: closing ?? '' },
      ];
    });
    edits.sort((a, b) => a.start - b.start);
    return editText({ text: source }, edits).text;
  }

  #inline(text: RichText, emphasis?: 'none' | 'strong'): string {
    return this.#isMarkdown ? toMarkdown(text, this.#keepsUrl, emphasis) : toPlainText(text);
  }

  #body(block: Block, index: number, previous: Block | undefined): string {
    const isMarkdown = this.#isMarkdown;
    this.#block = block;
    switch (block.kind) {
      case 'code': {
        const { text } = block;
        if (!isMarkdown || text === '') return text;
        const fence = backticksFor(text.includes('```') ? text : '', 3);
        return `${fence}${block.language ?? ''}\n${text}\n${fence}`;
      }
      case 'row':
        return isMarkdown && !followsRow(block, previous) ? this.#firstRow(block, index) : this.#row(block);
      case 'rule':
        return isMarkdown && this.#levelsOf(block.parent).length === 0 ? '---' : '';
      case 'heading': {
        const text = this.#inline(block, 'none').replace(/\n+/g, ' ');
        return isMarkdown && text ? `${'#'.repeat(block.level ?? 1)} ${text.replace(/(?<=^| )#+$/, '\\$&')}` : text;
      }
      default: {
        const text = this.#inline(block, block.kind === 'term' ? 'strong' : undefined);
        // A footnote's text starts with its literal label, `[^1]:`, which must read as its mark does.
        const isFootnote = text.startsWith('[^') && block.marks?.[0]?.kind === 'literal';
        if (!isMarkdown) return text;
        return isFootnote ? escapeLineStarts(text).replace(/^\\/, '') : escapeLineStarts(text);
      }
    }
  }

  #row(row: Block): string {
    const { text, marks } = row;
    if (!this.#isMarkdown) {
      // Plain text has no pictures, but a cell that holds only one must not look empty.
      const cells = marks ? cellsOf(row).map((cell) => toPlainText(cell) || cell.text) : [text];
      return cells.join('\t').replaceAll('\n', ' ');
    }
    const emphasis = row.isHeader ? 'none' : undefined;
    const cells = marks || needsEscapes(text) ? cellsOf(row).map((cell) => this.#inline(cell, emphasis)) : [text];
    const line = cells.join('\t').replaceAll('|', '\\|').replaceAll('\n', '<br>');
    return ['|', line.replaceAll('\t', ' | '), '|'].join(' ');
  }

  /** With no header, the one that Markdown needs stays empty, since a row of data there would mislabel its columns. */
  #firstRow(row: Block, index: number): string {
    let width = countCells(row);
    for (let next = index + 1; next < this.#blocks.length && followsRow(this.#blocks[next] as Block, row); next++) {
      width = Math.max(width, countCells(this.#blocks[next] as Block));
    }
    const rule = `|${' --- |'.repeat(width)}`;
    if (row.isHeader) return `${this.#row(row)}${'  |'.repeat(width - countCells(row))}\n${rule}`;
    return `|${'  |'.repeat(width)}\n${rule}\n${this.#row(row)}`;
  }

  /** The items and quotes around a block, from the outside in. */
  #levelsOf(container: Container | undefined): Container[] {
    if (!container) return NO_LEVELS;
    const known = this.#levels.get(container);
    if (known) return known;
    const unknown: Container[] = [];
    let outer: Container | undefined = container;
    for (; outer && !this.#levels.has(outer); outer = outer.parent) unknown.push(outer);
    let levels = (outer && this.#levels.get(outer)) ?? NO_LEVELS;
    for (const inner of unknown.reverse()) {
      if (inner.kind === 'item' || inner.kind === 'quote') levels = [...levels.slice(0, DEEPEST - 1), inner];
      this.#levels.set(inner, levels);
    }
    return levels;
  }

  #continuation(level: Container): string {
    if (level.kind === 'item') return ' '.repeat(markerOf(level).length);
    return this.#isMarkdown ? '> ' : '';
  }

  /** Items of one list, and rows of one table, follow each other directly. Everything else has a blank line between. */
  #separator(previous: Block, block: Block): string {
    if (!block.parent || !previous.parent) return '\n\n';
    if (followsRow(block, previous)) return '\n';
    const [levels, before] = [this.#levelsOf(block.parent), this.#levelsOf(previous.parent)];
    let shared = 0;
    while (shared < levels.length && levels[shared] === before[shared]) shared++;
    const next = levels[shared];
    if (next?.kind === 'item' && !this.#started.has(next) && previous.kind !== 'row') {
      const isSibling = before[shared]?.kind === 'item' && before[shared]?.parent === next.parent;
      // In CommonMark, a list can interrupt a paragraph only with a bullet or the number 1.
      const isSublist = levels[shared - 1]?.kind === 'item' && ['- ', '1. '].includes(markerOf(next));
      if (isSibling || isSublist) return '\n';
    }
    const prefix = levels.slice(0, shared).map((level) => this.#continuation(level));
    return `\n${prefix.join('').trimEnd()}\n`;
  }

  #indent(body: string, container: Container): string {
    let [first, rest] = ['', ''];
    for (const level of this.#levelsOf(container)) {
      const prefix = this.#continuation(level);
      if (level.kind === 'item' && !this.#started.has(level)) {
        const { label } = level;
        // Markdown numbers its items in one way, so any other label follows a bullet.
        first += markerOf(level) + (label && !LIST_NUMBER.test(label) ? `${label} ` : '');
        this.#started.add(level);
      } else first += prefix;
      rest += prefix;
    }
    if (rest === '' || !body.includes('\n')) return first + body;
    const lines = body.split('\n');
    checkLength(lines.length * rest.length);
    const blank = rest.trimEnd();
    return lines.map((line, index) => (line === '' ? blank : (index === 0 ? first : rest) + line)).join('\n');
  }
}

function blankLineAfter(text: string): string {
  if (text.endsWith('\n\n')) return '';
  return text.endsWith('\n') ? '\n' : '\n\n';
}

function checkLength(length: number): void {
  if (length <= MAX_WRITTEN_CHARACTERS) return;
  const limit = formatCount(MAX_WRITTEN_CHARACTERS);
  throw new WebreachError('too_complex', `The page is too complex to convert: it has more than ${limit} characters.`);
}

/** Writes any choice of a document's blocks. A block that has its author's lines is those lines. */
export function writeBlocks(blocks: readonly Block[], style: Style, known?: WrittenBlocks['bodies']): WrittenBlocks {
  return new Writer(blocks, style).write(known);
}
