import { WebreachError } from '../core/errors.js';
import { characterBoundary } from '../core/text.js';
import type { Heading, PageDocument } from './document.js';
import { locateFragment } from './fragment.js';
import { outlineFrom, pageEnd } from './paging.js';
import { findPassages } from './passages/find-passages.js';
import { PASSAGE_SEPARATOR, type Passage } from './passages/select.js';

export type { Passage };

export interface ViewOptions {
  /** Where to start, in UTF-16 units. */
  offset?: number;
  /** The most that `content` may hold. The default is everything, or 4,000 with a `query`. */
  maxCharacters?: number;
  /** Return only the passages that match, from the whole page. */
  query?: string;
  /** A URL's fragment without its `#`. It says where to start when there is no `offset`. */
  fragment?: string;
}

/** The part of a page that was asked for. */
export interface DocumentView {
  /** Page text only. */
  content: string;
  /** Where `content` starts in the whole text; with a query, where the first passage does. */
  offset: number;
  /** The `offset` that goes on, or `null` at the end and with a query. */
  nextOffset: number | null;
  totalCharacters: number;
  /** What the reader should know about what is shown and what is not. */
  notes: string[];
  /** A short choice of the headings after a cut. */
  outline: Heading[];
  /** With a query, the passages that make up `content`, in page order. */
  passages?: Passage[];
}

/** The size of a reply to a query when the caller sets none. */
export const QUERY_CHARACTERS = 4000;

function viewPassages(document: PageDocument, query: string, options: ViewOptions): DocumentView {
  const { passages, notes } = findPassages(document, query, options.maxCharacters ?? QUERY_CHARACTERS);
  if (options.offset)
    notes.push(`A query searches the whole page. To read from offset ${options.offset}, leave it out.`);
  return {
    content: passages.map(({ text }) => text).join(PASSAGE_SEPARATOR),
    offset: passages[0]?.offset ?? 0,
    nextOffset: null,
    totalCharacters: document.content.length,
    notes: [...document.notes, ...notes],
    outline: [],
    passages,
  };
}

function viewPart(document: PageDocument, options: ViewOptions): DocumentView {
  const { content } = document;
  const start =
    options.offset === undefined
      ? locateFragment(document, options.fragment ?? '')
      : { offset: options.offset, notes: [] };
  if (start.offset > 0 && start.offset >= content.length) {
    throw new WebreachError(
      'invalid_argument',
      `offset ${start.offset} is past the end of the page, which has ${content.length} characters. Use a smaller offset.`,
    );
  }
  const offset = characterBoundary(content, start.offset);
  const end = pageEnd(content, offset, options.maxCharacters ?? content.length);
  const isCut = end < content.length;
  return {
    content: content.slice(offset, end),
    offset,
    nextOffset: isCut ? end : null,
    totalCharacters: content.length,
    notes: [...document.notes, ...start.notes],
    outline: isCut ? outlineFrom(document.headings, end) : [],
  };
}

/** Gives one part of a page, or its passages that match a query. The document's own notes come first in `notes`. */
export function viewDocument(document: PageDocument, options: ViewOptions = {}): DocumentView {
  const query = options.query?.trim();
  return query ? viewPassages(document, query, options) : viewPart(document, options);
}
