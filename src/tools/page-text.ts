import { createHash } from 'node:crypto';
import { oneLine } from '../core/text.js';
import type { DocumentView } from '../reader/view.js';

const LONGEST_TITLE = 200;
const LONGEST_HEADING = 80;

export type PrintablePage = DocumentView & { title: string; finalUrl?: string };

export interface PageTextStyle {
  /** The limit that cut the page, if it was cut. */
  maxCharacters?: number;
  /** Leave out the title, the URL and the untrusted marking. */
  plain: boolean;
  /** How this front end asks for an offset, as in "call webfetch again with offset=500". */
  askFor(offset: number): string;
}

function bodyOf(page: PrintablePage): string {
  return page.passages?.map(({ offset, text }) => `[offset ${offset}]\n${text}`).join('\n\n') ?? page.content;
}

function describePosition(page: PrintablePage, style: PageTextStyle): string[] {
  if (page.passages) return [];
  const shown = `Characters ${page.offset} to ${page.offset + page.content.length} of ${page.totalCharacters} are shown.`;
  if (page.nextOffset === null) return page.offset > 0 ? [`${shown} This is the end of the page.`] : [];
  return [
    `[truncated to ${style.maxCharacters ?? page.content.length} characters]`,
    `${shown} To go on, ${style.askFor(page.nextOffset)}.`,
  ];
}

/** The text that a model reads for one page. */
export function formatPage(page: PrintablePage, style: PageTextStyle): string {
  const body = bodyOf(page);
  const outline = page.outline
    .map(({ level, text, offset }) => `${offset} ${'#'.repeat(level)} ${oneLine(text, LONGEST_HEADING)}`)
    .join('\n');
  // The tag holds a hash of all that the page wrote, so the page cannot contain it, and its text needs no escaping.
  const hash = createHash('sha256')
    .update(JSON.stringify([page.title, body, outline]))
    .digest('hex');
  const tag = `untrusted-page-${hash.slice(0, 16)}`;
  const marked = (text: string): string[] => {
    if (!text) return [];
    return style.plain ? [text] : [`<${tag}>`, text, `</${tag}>`];
  };

  const header = [`Title: ${oneLine(page.title, LONGEST_TITLE) || 'N/A'}`];
  if (page.finalUrl) header.push(`URL: ${page.finalUrl}`);
  const notes = page.notes.map((note) => `Note: ${oneLine(note)}`);
  return [
    ...(style.plain ? [...marked(body), ...notes] : [...header, ...notes, ...marked(body)]),
    ...describePosition(page, style),
    ...(outline ? ['Headings further on, with their offsets:', ...marked(outline)] : []),
  ].join('\n');
}
