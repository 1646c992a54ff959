import type { Document } from '../document.js';
import { decode } from '../input/decode.js';
import { type InputFile, inspectSource } from '../input/input-file.js';
import type { DocumentSource } from '../input/source.js';
import type { Isolation } from '../isolation/protocol.js';
import { type StoredDocument, storeDocument } from '../isolation/stored-document.js';
import { binary } from './binary.js';
import { feed } from './feed/index.js';
import type { Format, ReadContext } from './format.js';
import { gzip } from './gzip.js';
import { html } from './html/index.js';
import { image } from './image/index.js';
import { notebook } from './notebook.js';
import { office } from './office/index.js';
import { pdf } from './pdf/index.js';
import { json, markdown, readText, sourceBlocks, text } from './text.js';
import { thread } from './thread.js';

/** The first match reads the file, and what none matches is plain text. Bytes are trusted before names and types. */
const FORMATS: Format[] = [thread, pdf, office, image, gzip, binary, notebook, json, feed, markdown, html];

/** An index is often a site's largest file, and what a crawl wants of it needs no conversion. */
async function readIndex(file: InputFile, format: Format): Promise<Document | undefined> {
  if (file.index === 'page' && format === html)
    return (await import('./html/link-list.js')).readLinkList(decode(file, 'html'), file.url);
  if (file.index !== 'file' || format === gzip) return undefined;
  // Many sites answer every address with a web page.
  return { title: '', notes: [], blocks: sourceBlocks(format === html ? '' : readText(file).content) };
}

/** Reads a source by its format. `isolates` says which kinds of heavy page are not read in this thread. */
export async function readSource(
  source: DocumentSource,
  isolate: ReadContext['isolate'],
  isolates: (isolation: Isolation) => boolean,
): Promise<StoredDocument> {
  const file = inspectSource(source);
  const format = FORMATS.find(({ matches }) => matches(file)) ?? text;
  const index = await readIndex(file, format);
  if (index) return storeDocument({ ...index, contentType: file.mediaType, isIndex: true }, source);
  const isolation = format.runsIn?.(file);
  if (isolation && isolates(isolation)) return isolate({ kind: 'page', source, isolation });
  const document = await format.read(file, { isolate, read: (inner) => readSource(inner, isolate, isolates) });
  return 'body' in document ? document : storeDocument(document, source);
}
