import { WebreachError } from '../core/errors.js';
import { isHtmlType, parseContentType } from '../reader/input/content-type.js';
import type { DocumentSource } from '../reader/input/source.js';
import type { DocumentReader, StoredDocument } from '../reader/read-document.js';
import { redactCredentials } from '../reader/redact.js';
import { challengeError, isChallenge, LONGEST_CHALLENGE, mayBeChallenge } from './challenge.js';
import { nextLink } from './link-header.js';
import { isSuccess, type PageResponse } from './page-request.js';
import type { Progress } from './progress.js';
import { statusError } from './status-error.js';
import { withoutFragment } from './urls.js';

const SOURCE_SAMPLE_BYTES = 512 * 1024;
const LONGEST_NEXT_URL = 1000;
const LONGEST_WHOLE_REASON = 500;

export interface ConvertContext {
  reader: DocumentReader;
  options: Omit<DocumentSource, 'bytes' | 'contentType' | 'url'>;
  progress: Progress;
  /** The credentials that have been sent so far. */
  secrets: ReadonlySet<string>;
  signal: AbortSignal;
}

type Viewing = Pick<ConvertContext, 'reader' | 'signal'>;

export type Convertible = Pick<PageResponse, 'url' | 'headers' | 'bytes'>;

export type Convert = (source: Convertible, overrides?: Partial<DocumentSource>) => Promise<StoredDocument>;

/** Turns bytes into a document, with no regard to how they came. */
export function convert(
  { url, headers, bytes }: Convertible,
  { reader, options, progress, secrets, signal }: ConvertContext,
  overrides?: Partial<DocumentSource>,
): Promise<StoredDocument> {
  const address = redactCredentials(withoutFragment(url), secrets);
  const source = { ...options, bytes, contentType: headers['content-type'], url: address, secrets: [...secrets] };
  return reader.read({ ...source, ...overrides }, signal, (stage) =>
    progress.enter(stage === 'waiting' ? 'queued' : stage),
  );
}

/** The start of a document as plain text. It is longer than any check for bots, if the document is. */
async function openingOf(document: StoredDocument, fullPage: boolean, { reader, signal }: Viewing): Promise<string> {
  const options = { format: 'text', fullPage, maxCharacters: 2 * LONGEST_CHALLENGE } as const;
  return (await reader.run(document, 'view', options, signal)).content;
}

/** Throws if the page that `html` gave is only a check for bots. `convertText` is called only if it may be. */
export async function refuseChallenge(
  { url, status, html }: { url: URL; status: number; html: string },
  convertText: () => StoredDocument | Promise<StoredDocument>,
  viewing: Viewing,
): Promise<void> {
  if (!mayBeChallenge(html)) return;
  const document = await convertText();
  const content = await openingOf(document, true, viewing);
  if (isChallenge(html, { title: document.title, content })) throw challengeError(url, status);
}

const withSample = ({ url, status, bytes }: PageResponse): Parameters<typeof refuseChallenge>[0] => ({
  url,
  status,
  html: new TextDecoder().decode(bytes.subarray(0, SOURCE_SAMPLE_BYTES)),
});

/** What an error's body says: all of a short one, and the main content of a site's full error page. */
async function readReason(reply: PageResponse, conversion: ConvertContext): Promise<string> {
  const { mediaType } = parseContentType(reply.headers['content-type']);
  if (reply.bytes.length === 0 || !/^$|^text\/|json$|xml$/.test(mediaType)) return '';
  try {
    const document = await convert(reply, conversion, { format: 'text' });
    await refuseChallenge(withSample(reply), () => document, conversion);
    const whole = await openingOf(document, true, conversion);
    if (whole.length <= LONGEST_WHOLE_REASON || !isHtmlType(document.contentType)) return whole || document.title;
    // So little content can come with its menus, which stand above its heading.
    const { reader, signal } = conversion;
    const { outline } = await reader.run(document, 'view', { format: 'text', maxCharacters: 1 }, signal);
    const main = await openingOf(document, false, conversion);
    return main.slice(outline.find(({ level, offset }) => level === 1 && offset < LONGEST_CHALLENGE)?.offset);
  } catch (error) {
    if (error instanceof WebreachError && ['unsupported_content', 'too_complex', 'too_large'].includes(error.code))
      return '';
    throw error;
  }
}

function nextPageNotes({ headers, url }: PageResponse, { secrets }: ConvertContext): string[] {
  const next = nextLink(headers.link, url)?.href;
  if (next === undefined || next === url.href) return [];
  return next.length > LONGEST_NEXT_URL
    ? ['The site says that there is a next page, at an address too long to show.']
    : [`The site says that there is a next page, at this address:\n${redactCredentials(next, secrets)}`];
}

/** The document in a reply. An error status or a check for bots throws. */
export async function convertReply(reply: PageResponse, conversion: ConvertContext): Promise<StoredDocument> {
  if (!isSuccess(reply)) throw statusError(reply, await readReason(reply, conversion));
  const document = await convert(reply, conversion);
  if (document.isIndex) return document;
  const { size, contentType } = document;
  const isSource = conversion.options.format === 'html';
  if ((size <= LONGEST_CHALLENGE || isSource) && (isHtmlType(contentType) || contentType === 'text/plain')) {
    const convertText = (): Promise<StoredDocument> => convert(reply, conversion, { format: 'text' });
    await refuseChallenge(withSample(reply), isSource ? convertText : () => document, conversion);
  }
  return { ...document, notes: [...document.notes, ...nextPageNotes(reply, conversion)] };
}

/** A document, with the address and headers of the reply behind it. */
export interface Reading extends Pick<PageResponse, 'url' | 'headers'> {
  document: StoredDocument;
}
