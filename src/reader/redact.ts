// A site may repeat a credential that it was sent. This is the one place that takes it out, whatever the format.
import { REDACTED, SHORTEST_SECRET } from '../core/text.js';
import { type Block, copyBlock, type Document, type Edit, editText } from './document.js';

/** Each match stands for one character. */
const ESCAPE =
  /(?:%(?:25)?|\\u00|\\x)([\da-f]{2})|&#x0*([\da-f]{2});|&#0*(\d{2,3});|\\([!-/:-@[-`{-~])|&(amp|lt|gt|quot|apos|plus|sol|equals);/gi;
const ENTITIES: Record<string, string> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  apos: "'",
  plus: '+',
  sol: '/',
  equals: '=',
};

function unescapeAll(text: string): string {
  return text.replace(ESCAPE, (_escape, hex, entityHex, decimal, quoted, name) => {
    if (quoted || name) return quoted ?? ENTITIES[name.toLowerCase()];
    return String.fromCharCode(decimal ? Number(decimal) : Number.parseInt(hex ?? entityHex, 16));
  });
}

/** A function from rising offsets in `unescapeAll(text)` to those in `text`. */
function offsetsIn(text: string): (offset: number) => number {
  const escapes = text.matchAll(ESCAPE);
  let next = escapes.next().value;
  let shift = 0;
  return (offset) => {
    for (; next && next.index - shift < offset; next = escapes.next().value) shift += next[0].length - 1;
    return offset + shift;
  };
}

/** The stretch of base64 that `secret` alone decides, for each of the three places where it can start. */
function base64Forms(secret: string): string[] {
  return [0, 1, 2].flatMap((shift) =>
    (['base64', 'base64url'] as const).map((encoding) =>
      Buffer.from(' '.repeat(shift) + secret)
        .toString(encoding)
        .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + secret.length) * 4) / 3)),
    ),
  );
}

function formsOf(secrets: Iterable<string>): string[] {
  const forms = [...secrets].flatMap((secret) => [secret, unescapeAll(secret), ...base64Forms(secret)]);
  return [...new Set(forms)].filter((form) => form.length >= SHORTEST_SECRET);
}

function findForms(text: string, forms: readonly string[]): [start: number, end: number][] {
  const spans: [number, number][] = [];
  for (const form of forms) {
    for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + form.length))
      spans.push([at, at + form.length]);
  }
  return spans.sort(([a], [b]) => a - b);
}

function joinOverlaps(spans: [number, number][]): Edit[] {
  const edits: Edit[] = [];
  for (const [start, end] of spans) {
    const last = edits.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else edits.push({ start, end, text: REDACTED });
  }
  return edits;
}

/** Where a text has a secret: as written, escaped for a URL, JSON, Markdown or HTML, or in base64. */
function findSecrets(text: string, forms: readonly string[]): Edit[] {
  const inText = offsetsIn(text);
  const escaped = joinOverlaps(findForms(unescapeAll(text), forms));
  const spans = escaped.map(({ start, end }): [number, number] => [inText(start), inText(end)]);
  // A `%` or `\` just before a secret can make an escape of its first letters, so it is also sought as written.
  return joinOverlaps([...spans, ...findForms(text, forms)].sort(([a], [b]) => a - b));
}

export function redactCredentials(text: string, secrets: Iterable<string>): string {
  const forms = formsOf(secrets);
  return forms.length === 0 ? text : editText({ text }, findSecrets(text, forms)).text;
}

const NOTE = "The reply repeated one of the operator's credentials, which shows as [redacted].";
/** A title is cut to a length, perhaps inside a secret. So much of one is too much to show. */
const LONGEST_OPENING = 6;

/** The document with no secret in any of its text, addresses or names, and with a note if it had one. */
export function redactDocument<T extends Document>(document: T, secrets: readonly string[]): T {
  const forms = formsOf(secrets);
  if (forms.length === 0) return document;
  let count = 0;
  const find = (text: string): Edit[] => {
    const edits = findSecrets(text, forms);
    count += edits.length;
    return edits;
  };
  const clean = (text: string): string => editText({ text }, find(text)).text;
  const cleanCut = (text: string): string =>
    clean(text).replace(/\S+(?=…)/g, (word) => {
      const at = forms.map((form) => word.indexOf(form.slice(0, LONGEST_OPENING))).find((index) => index >= 0);
      return at === undefined ? word : word.slice(0, at) + REDACTED;
    });

  function cleanBlock(block: Block): Block {
    const before = count;
    const edits = find(block.text);
    const { text, marks } = editText(block, edits);
    const cleanSource = block.source && clean(block.source);
    // Marks may split a secret in the author's lines, and then the block is written from its text.
    const source = edits.length > 0 && cleanSource === block.source ? undefined : cleanSource;
    const changes = {
      text,
      source,
      language: block.language && clean(block.language),
      marks: marks?.map(({ written, ...mark }) => ({
        ...mark,
        ...(mark.url && { url: clean(mark.url) }),
        ...(source === block.source && { written }),
      })),
      anchors: block.anchors?.map(({ id, at, ...anchor }) => {
        const shift = edits.reduce(
          (sum, edit) => sum + (edit.end <= (at ?? 0) ? REDACTED.length - edit.end + edit.start : 0),
          0,
        );
        return { ...anchor, id: clean(id), ...(at !== undefined && { at: at + shift }) };
      }),
    };
    // The parser may have read some of a secret's characters as marks, which leaves the rest of it in the text.
    if (source !== block.source && edits.length === 0)
      Object.assign(changes, { text: source?.trim(), marks: undefined });
    return count === before ? block : copyBlock(block, changes);
  }

  const cleaned = {
    ...document,
    title: cleanCut(document.title),
    blocks: document.blocks.map(cleanBlock),
    links: document.links?.map((link) => ({
      ...link,
      text: cleanCut(link.text),
      url: clean(link.url),
      lead: link.lead && clean(link.lead),
    })),
    notes: document.notes.map(cleanCut),
  };
  return count === 0 ? cleaned : { ...cleaned, notes: [...cleaned.notes, NOTE] };
}
