// A document as the rest of the program holds it. A large one stays packed, so that only a worker ever unpacks it.
import { randomUUID } from 'node:crypto';
import { WebreachError } from '../../core/errors.js';
import { asObject, parseJson } from '../../core/json.js';
import { formatCount } from '../../core/text.js';
import { type Block, copyBlock, type Document, MAX_DOCUMENT_CHARACTERS, sizeOf } from '../document.js';
import type { ConvertedDocument, DocumentSource } from '../input/source.js';
import { redactDocument } from '../redact.js';
import { type Packed, pack, packedText, unpack } from './pack.js';

export interface Body {
  /** A worker that has this document unpacked knows it by this. */
  readonly id: string;
  /** What a view of it costs, as a number of characters. */
  readonly weight: number;
  /** Its `document` is the converter's own, and was not unpacked. */
  isNew?: boolean;
  /** It has one of these two, or both. */
  document?: Document | undefined;
  packed?: Packed | undefined;
}

/** The plain fields are the caller's to change, in a copy. */
export interface StoredDocument
  extends Pick<ConvertedDocument, 'title' | 'contentType' | 'refreshUrl' | 'needsJavaScript' | 'image' | 'isIndex'> {
  notes: string[];
  /** About how many characters of text the main content has. */
  size: number;
  body: Body;
}

/** A block costs a view as much as this many characters do. */
const BLOCK_WEIGHT = 40;
const NO_TEXT = 'The page has no text.';

const hasText = (block: Block): boolean => (block.kind === 'source' ? /\S/.test(block.text) : block.place === 'main');

/** What every conversion ends with. */
export function storeDocument(
  converted: ConvertedDocument,
  { secrets = [], isAllContent }: DocumentSource,
): StoredDocument {
  let document = redactDocument(converted, secrets);
  if (isAllContent) {
    const blocks = document.blocks.map((block) =>
      block.place === 'main' ? block : copyBlock(block, { place: 'main' }),
    );
    document = { ...document, links: document.links, blocks };
  }
  const { title, contentType, refreshUrl, needsJavaScript, image, isIndex, blocks } = document;
  let [size, total] = [0, 0];
  for (const block of blocks) {
    const length = block.source?.length ?? sizeOf(block);
    total += length;
    if (block.place === 'main') size += length;
  }
  if (total > MAX_DOCUMENT_CHARACTERS) {
    const limit = formatCount(MAX_DOCUMENT_CHARACTERS);
    throw new WebreachError(
      'too_complex',
      `The page is too complex to convert: it has more than ${limit} characters of text.`,
    );
  }
  const isBlank = document.notes.length === 0 && total === size && !blocks.some(hasText);
  const notes = isBlank ? [NO_TEXT] : [...document.notes];
  const body = { id: randomUUID(), weight: total + BLOCK_WEIGHT * blocks.length, isNew: true, document };
  return { title, contentType, refreshUrl, needsJavaScript, image, isIndex, notes, size, body };
}

export function packedOf(body: Body): Packed {
  body.packed ??= pack(body.document as Document, 'string');
  return body.packed;
}

export function documentOf(body: Body): Document {
  body.document ??= unpack(body.packed as Packed);
  return body.document;
}

/** For a store. The digest differs whenever offsets into the two documents might. */
export function serialise({ body, ...fields }: StoredDocument): { text: string; digest: string } {
  const packed = packedOf(body);
  const { digest } = packed;
  const head = JSON.stringify({ ...fields, body: { id: body.id, weight: body.weight, digest } });
  return { text: `${head}\n${packedText(packed)}`, digest };
}

/** Nothing if the text is not what `serialise` gave, as after an upgrade. */
export function deserialise(text: string): StoredDocument | undefined {
  const end = text.indexOf('\n');
  const head = asObject(parseJson(text.slice(0, Math.max(0, end))));
  const { id, weight, digest } = asObject(head.body);
  if (typeof id !== 'string' || typeof weight !== 'number' || typeof digest !== 'string') return undefined;
  const body: Body = { id, weight, packed: { data: text.slice(end + 1), digest } };
  return { ...head, body } as StoredDocument;
}
