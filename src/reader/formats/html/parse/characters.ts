import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { stripControls } from '../../../../core/text.js';

const ENTITY = /&[#\w]+;?/g;

/** Pages use the same few entities again and again, and the full decoder is slow for V8 to compile. */
const decoded = new Map<string, string>();
const MOST_REMEMBERED = 2_000;
/** A longer piece of a string would keep its whole page in memory. */
const LONGEST_REMEMBERED = 12;

function decodeEntity(entity: string): string {
  let text = decoded.get(entity);
  if (text === undefined) {
    text = decodeHTML(entity);
    if (entity.length <= LONGEST_REMEMBERED && text !== entity && decoded.size < MOST_REMEMBERED)
      decoded.set(entity, text);
  }
  return text;
}

export const decodeText = (source: string): string =>
  source.includes('&') ? source.replace(ENTITY, decodeEntity) : source;

/** A name with no semicolon. In an attribute the `&name=` of a query is no entity, and others may be. */
const UNENDED = /&(?!#?\w+;|[a-zA-Z\d]+=)[#\w]/;
const ENDED = /&#?\w+;/g;

/** `&copyright;` starts with an entity in text, and not in an attribute. */
function decodeWhole(entity: string): string {
  const text = decodeEntity(entity);
  return text.length > 2 || text.endsWith(';') ? decodeHTMLAttribute(entity) : text;
}

export function decodeAttribute(source: string): string {
  if (!source.includes('&')) return source;
  return UNENDED.test(source) ? decodeHTMLAttribute(source) : source.replace(ENDED, decodeWhole);
}

// Soft hyphens and zero-width spaces split words for a model, and private-use characters are icon-font glyphs.
const INVISIBLE = /[\u00ad\u200b\u2060\ufeff\ue000-\uf8ff]/g;
/** Anything but the usual letters and punctuation. One search for these spares most texts three replacements. */
const MAY_NEED_CLEANING = /[^\t\n -~\u00a0-\u00ac\u00ae-\u200a\u2010-\u2027\u2070-\ud7ff]/;

/** Decoded page text without the characters that a visitor never sees. */
export const cleanText = (text: string): string =>
  MAY_NEED_CLEANING.test(text) ? stripControls(text).replace(INVISIBLE, '') : text;

/** The plain letter for a code point in hexadecimal, as formulas give their italic and bold letters. */
export const characterOf = (code: string): string =>
  /^[\da-f]{2,5}$/i.test(code) ? cleanText(String.fromCodePoint(Number.parseInt(code, 16)).normalize('NFKC')) : '';
