import { stripVTControlCharacters } from 'node:util';
import { throwIfAborted } from '../core/deadline.js';
import { stripControls } from '../core/text.js';
import { isHtmlType, isTextType, parseContentType, refuseUnreadableType, unsupportedContent } from './content-type.js';
import type { PageDocument } from './document.js';
import type { HtmlRequest } from './html-document.js';
import { ISOLATION_LIMITS, type IsolationLimits, JobQueue } from './isolation/job-queue.js';
import { describeMarkdown } from './markdown-document.js';
import { binaryTypeOf, looksBinary, looksLikeHtml, looksLikePdf } from './sniff.js';

export { refuseUnreadableType };

export interface DocumentSource extends HtmlRequest {
  bytes: Uint8Array;
  /** The whole `Content-Type` header. */
  contentType?: string;
}

export interface ReadDocument extends PageDocument {
  /** The bare media type. Where the header was absent or wrong, it is what the bytes turned out to be. */
  contentType: string;
  /** The absolute target of an immediate `<meta http-equiv="refresh">`. */
  refreshUrl?: string;
}

export interface DocumentReader {
  read(source: DocumentSource, signal?: AbortSignal): Promise<ReadDocument>;
  /** Cancels the reads that are under way in other processes. */
  close(): Promise<void>;
}

// Within both of these, converting HTML in place holds other calls up for less than a process takes to start.
const MOST_CHARACTERS_IN_PLACE = 1_500_000;
const MOST_TAGS_IN_PLACE = 20_000;

const MARKDOWN_TYPES = /^text\/(?:x-)?(?:markdown|mdx)$/;
// Code hosts serve Markdown files as plain text.
const MARKDOWN_PATHS = /^[^?#]*(?:\.(?:md|mdx|markdown)|\/llms(?:-full)?\.txt)(?:[?#]|$)/i;

function isOrdinaryPage(html: string): boolean {
  if (html.length > MOST_CHARACTERS_IN_PLACE) return false;
  let tags = 0;
  for (let index = html.indexOf('<'); index >= 0; index = html.indexOf('<', index + 1)) tags++;
  return tags <= MOST_TAGS_IN_PLACE;
}

function textDocument(text: string, mediaType: string, url = ''): ReadDocument {
  // A log's colour codes go whole. Without their ESC byte alone, they would stick to the words.
  const content = stripControls(stripVTControlCharacters(text));
  const document =
    MARKDOWN_TYPES.test(mediaType) || MARKDOWN_PATHS.test(url)
      ? describeMarkdown(content)
      : { title: '', content, headings: [], anchors: [], notes: [] };
  return { ...document, contentType: mediaType };
}

function withNotes(document: ReadDocument): ReadDocument {
  if (document.notes.length === 0 && document.content.trim() === '')
    return { ...document, notes: ['The page has no text.'] };
  if (!document.content.includes('\ufffd')) return document;
  const note = 'Some characters show as \ufffd: the text is not in the encoding that it declares (UTF-8 if none).';
  return { ...document, notes: [...document.notes, note] };
}

async function readSource(source: DocumentSource, queue: JobQueue, signal?: AbortSignal): Promise<ReadDocument> {
  throwIfAborted(signal);
  const { bytes, url, format, fullPage } = source;
  const { mediaType, charset } = parseContentType(source.contentType);
  const isLabelledText = isTextType(mediaType);
  if (looksLikePdf(bytes, isLabelledText)) {
    return { ...(await queue.run({ kind: 'pdf', bytes }, signal)), contentType: 'application/pdf' };
  }
  refuseUnreadableType(mediaType, bytes.length);
  const binaryType = binaryTypeOf(bytes);
  if (binaryType) throw unsupportedContent(binaryType, bytes.length);

  const { decode } = await import('./decode.js');
  const text = decode(bytes, charset, isHtmlType(mediaType) || !isLabelledText);
  if (looksBinary(text, isLabelledText)) {
    throw unsupportedContent(mediaType || 'application/octet-stream', bytes.length, 'binary data, not text');
  }
  if (!isHtmlType(mediaType) && (isLabelledText || !looksLikeHtml(text))) {
    return withNotes(textDocument(text, isLabelledText ? mediaType : 'text/plain', url));
  }
  const request = { url, format, fullPage };
  const document = isOrdinaryPage(text)
    ? (await import('./html-document.js')).htmlDocument(text, request)
    : await queue.run({ kind: 'html', html: text, request }, signal);
  return withNotes({ ...document, contentType: isHtmlType(mediaType) ? mediaType : 'text/html' });
}

/** Turns the bytes of a page or file into text. PDFs and large HTML are read in another process, under `limits`. */
export function createDocumentReader(limits: Partial<IsolationLimits> = {}): DocumentReader {
  const queue = new JobQueue({ ...ISOLATION_LIMITS, ...limits });
  return { read: (source, signal) => readSource(source, queue, signal), close: () => queue.close() };
}
