// The one model of a page or file. Formats write it, and views read it.

/** A stretch of a text, in UTF-16 units. */
export interface Span {
  start: number;
  end: number;
}

/**
 * `literal` is text that Markdown must not escape, such as TeX. An `image` covers the picture's description, which
 * plain text leaves out. `hidden` is text that the author hid, which only `fullPage` gives.
 */
export type MarkKind = 'link' | 'image' | 'code' | 'strong' | 'emphasis' | 'strike' | 'literal' | 'hidden';

export interface Mark extends Span {
  kind: MarkKind;
  /** The address of a link or picture. It is absolute if the document has an address. */
  url?: string;
  /** The site asks programs not to follow this link. */
  nofollow?: true;
  /** The link stands for a frame or a video, whose content is not in the document. */
  embed?: true;
  /** Where a link or picture, and its label, stand in the block's `source`. */
  written?: Span & { label: Span };
}

/** Text as a person sees it, with no Markdown and no escapes. */
export interface RichText {
  /** `\n` is a line break. */
  readonly text: string;
  /** In order of `start`, with the outer one first. Marks nest, and never cross each other or the edge of a cell. */
  readonly marks?: readonly Mark[] | undefined;
}

/**
 * - `main` is what a plain reading shows.
 * - `navigation` is the site's own menus, header, footer and controls. Only this is left out with no note.
 * - `other` is all else that a person can see. The note counts it, and `fullPage` and a query reach it.
 * - `hidden` is what an author hid, such as a sheet. The note counts it, and `fullPage` gives it, marked.
 */
export type Place = 'main' | 'navigation' | 'other' | 'hidden';

/** What groups blocks. It has no text of its own, and its blocks are consecutive. */
export interface Container {
  /**
   * An `item` lies in a `list`. An `entry` holds one or more terms or signatures, and then what describes them. A
   * `callout` is a box such as a warning, whose opening holds for all of it.
   */
  readonly kind: 'list' | 'item' | 'quote' | 'table' | 'entry' | 'callout';
  readonly parent?: Container | undefined;
  /** An item's number as it is shown, such as `3.` or `(a)`. A bullet has none. */
  readonly label?: string | undefined;
  /** The columns of a table that its author hid, counted from 0. */
  readonly hiddenColumns?: readonly number[] | undefined;
}

/** A name that a `#fragment` can point to. */
export interface Anchor {
  id: string;
  /** Where it lies in the block's text, for a line of code. */
  at?: number;
  /** How many of the document's blocks its element covers, from this one on, if the source says. */
  blocks?: number;
}

/**
 * A `row` lies in a `table`, and its text is its cells with a tab between them. `source` is a stretch of a file that
 * is given as it is, with the line ends that follow it.
 */
export type BlockKind = 'heading' | 'paragraph' | 'term' | 'code' | 'row' | 'rule' | 'source';

/** The unit that is shown or left out whole. A format may compute `text`, `marks` and `anchors` on first use. */
export interface Block extends RichText {
  readonly kind: BlockKind;
  readonly place: Place;
  readonly parent?: Container | undefined;
  readonly anchors?: readonly Anchor[] | undefined;
  /** About how many characters `text` has, from a format that computes it on first use. */
  readonly size?: number | undefined;
  /** A heading's level, from 1 to 6. */
  readonly level?: number | undefined;
  /** A code block's language. */
  readonly language?: string | undefined;
  /** The first row of a table, which names its columns. */
  readonly isHeader?: boolean | undefined;
  /** Code or a paragraph that names an entry, as a term does. */
  readonly isSignature?: boolean | undefined;
  /** What the note calls this block if it is left out, as a plural in our own words: `comments`, `slides`. */
  readonly role?: string | undefined;
  /** A short form of the `other` blocks that follow it, so `fullPage` leaves it out. */
  readonly isSummary?: boolean | undefined;
  /** The author's own lines, with the line ends that follow them. They are given in place of `text`. */
  readonly source?: string | undefined;
}

export interface Link {
  text: string;
  url: string;
  nofollow?: true;
  /** In an index, the term that stands before it. */
  lead?: string | undefined;
}

export interface PageImage {
  mimeType: string;
  /** In base64. */
  data: string;
}

/** A page or file, converted once. It never changes after that. */
export interface Document {
  readonly title: string;
  /** In reading order. Their text has no control characters but tab and line feed. */
  readonly blocks: readonly Block[];
  /** Set when the blocks are a file that is given as it was written. */
  readonly syntax?: 'text' | 'markdown' | 'html' | 'json' | undefined;
  /** Every link, from a format whose blocks do not show them all. It may compute them on first use. */
  readonly links?: readonly Link[] | undefined;
  /**
   * What could not be read. A note's first line is in our own words alone. Any further lines quote the site, and a
   * model gets them marked as untrusted. What selection leaves out is not noted here: views count that.
   */
  readonly notes: readonly string[];
  /** Reading stopped at a limit, so the blocks are only the start of the file. `notes` says so too. */
  readonly isPartial?: boolean | undefined;
  /** A picture has this, and no blocks. */
  readonly image?: PageImage | undefined;
  /** The absolute target of an immediate `<meta http-equiv="refresh">`. */
  readonly refreshUrl?: string | undefined;
  /** Scripts fill all of the page, or a part of it. `notes` says so too. */
  readonly needsJavaScript?: 'all' | 'part' | undefined;
}

/** All formats share this cap on the text of one document. */
export const MAX_DOCUMENT_CHARACTERS = 32_000_000;

export const sizeOf = (block: Block): number => block.size ?? block.text.length;

/** The part of a text between two offsets, with the marks that reach into it. */
export function sliceText({ text, marks }: RichText, start: number, end = text.length): RichText {
  const inside = marks
    ?.filter((mark) => (mark.start < end && mark.end > start) || (mark.start >= start && mark.end <= end))
    .map((mark) => ({ ...mark, start: Math.max(mark.start, start) - start, end: Math.min(mark.end, end) - start }));
  return { text: text.slice(start, end), marks: inside?.length ? inside : undefined };
}

export function joinTexts(parts: readonly RichText[], separator = ''): RichText {
  const marks: Mark[] = [];
  let offset = 0;
  for (const part of parts) {
    for (const mark of part.marks ?? []) marks.push({ ...mark, start: mark.start + offset, end: mark.end + offset });
    offset += part.text.length + separator.length;
  }
  return { text: parts.map(({ text }) => text).join(separator), marks: marks.length > 0 ? marks : undefined };
}

/** A plain copy of a block, with its text computed. Spreading a block would miss what it computes on first use. */
export function copyBlock(block: Block, changes?: Partial<Block>): Block {
  const { kind, place, text, marks, parent, anchors, level, language, role, source } = block;
  const flags = { isHeader: block.isHeader, isSignature: block.isSignature, isSummary: block.isSummary };
  return { kind, place, text, marks, parent, anchors, level, language, role, source, ...flags, ...changes };
}

/** The cells of a row. */
export function cellsOf(row: RichText): RichText[] {
  const cells: { text: string; marks?: Mark[] }[] = row.text.split('\t').map((text) => ({ text }));
  let [column, start] = [0, 0];
  for (const mark of row.marks ?? []) {
    let cell = cells[column] as (typeof cells)[number];
    while (mark.start > start + cell.text.length && column < cells.length - 1) {
      start += cell.text.length + 1;
      cell = cells[++column] as typeof cell;
    }
    cell.marks ??= [];
    cell.marks.push({ ...mark, start: mark.start - start, end: mark.end - start });
  }
  return cells;
}

/** What to put in place of a stretch of text. */
export interface Edit extends Span {
  text: string;
}

/** A text with some stretches replaced, and its marks moved to match. The edits are in order, and do not overlap. */
export function editText({ text, marks }: RichText, edits: readonly Edit[]): RichText {
  let edited = '';
  const starts = edits.map((edit, index) => {
    edited += text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text;
    return edited.length - edit.text.length;
  });
  const move = (offset: number, isEnd: boolean): number => {
    const index = countWhile(edits, ({ start, end }) => start < offset || (!isEnd && end === offset)) - 1;
    const edit = edits[index];
    if (!edit) return offset;
    const start = starts[index] as number;
    return offset < edit.end && !isEnd ? start : start + edit.text.length + Math.max(0, offset - edit.end);
  };
  const moved = marks?.flatMap((mark) => {
    const start = move(mark.start, false);
    const end = Math.max(start, move(mark.end, true));
    return start === end && mark.start < mark.end ? [] : { ...mark, start, end };
  });
  return { text: edited + text.slice(edits.at(-1)?.end ?? 0), marks: moved?.length ? moved : undefined };
}

/** How many items at the start of a sorted list pass `test`, by binary search. */
export function countWhile<T>(items: ArrayLike<T>, test: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}
