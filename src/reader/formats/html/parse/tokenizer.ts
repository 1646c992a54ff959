/** Takes the parts of a page as ranges of its source, so that what it does not need is never copied. */
export interface TokenHandler {
  text(start: number, end: number): void;
  startTag(start: number, end: number): void;
  attribute(nameStart: number, nameEnd: number, valueStart: number, valueEnd: number): void;
  /** Returns where to go on, which is later than `contentStart` if the element holds raw text. */
  startTagEnd(contentStart: number, selfClosing: boolean): number;
  endTag(start: number, end: number): void;
  comment(start: number): void;
}

const SLASH = 47;
const EQUALS = 61;
const GREATER_THAN = 62;
const END_OF_COMMENT = /--!?>/g;

const isSpace = (code: number): boolean => code === 32 || code === 10 || code === 9 || code === 13 || code === 12;
const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;
const endsName = (code: number): boolean =>
  code <= GREATER_THAN && (code === GREATER_THAN || code === SLASH || isSpace(code));

/**
 * Splits a page into tags and text by the rules of the HTML standard. The page is all there, so it jumps to the next
 * `<` or quote where a streaming tokenizer must visit each character. A tag that the page's end cuts off is dropped.
 */
export function tokenize(html: string, handler: TokenHandler): void {
  let textStart = 0;
  for (let open = html.indexOf('<'); open >= 0 && open + 1 < html.length; ) {
    const code = html.charCodeAt(open + 1);
    const isStartTag = isLetter(code);
    if (isStartTag || code === SLASH || code === 33 || code === 63) {
      if (open > textStart) handler.text(textStart, open);
      if (isStartTag) textStart = readStartTag(html, open + 1, handler);
      else textStart = code === SLASH ? readEndTag(html, open + 2, handler) : readComment(html, open + 1, handler);
      open = textStart < html.length && html.charCodeAt(textStart) === 60 ? textStart : html.indexOf('<', textStart);
    } else open = html.indexOf('<', open + 1);
  }
  if (textStart < html.length) handler.text(textStart, html.length);
}

// Each of these returns the position after what it has read.

function readStartTag(html: string, start: number, handler: TokenHandler): number {
  const { length } = html;
  let index = readName(html, start);
  handler.startTag(start, index);
  let selfClosing = false;
  while (index < length) {
    const code = html.charCodeAt(index);
    if (code === GREATER_THAN) return handler.startTagEnd(index + 1, selfClosing);
    selfClosing = code === SLASH;
    index = endsName(code) ? index + 1 : readAttribute(html, index, handler);
  }
  return length;
}

function readAttribute(html: string, start: number, handler: TokenHandler | undefined): number {
  const { length } = html;
  let nameEnd = start + 1;
  for (; nameEnd < length; nameEnd++) {
    const code = html.charCodeAt(nameEnd);
    if (code === EQUALS || endsName(code)) break;
  }
  let valueStart = readSpace(html, nameEnd);
  let valueEnd = valueStart;
  let end = valueStart;
  if (valueStart < length && html.charCodeAt(valueStart) === EQUALS) {
    valueStart = readSpace(html, valueStart + 1);
    const quote = valueStart < length ? html.charCodeAt(valueStart) : 0;
    if (quote === 34 || quote === 39) {
      valueEnd = html.indexOf(quote === 34 ? '"' : "'", ++valueStart);
      if (valueEnd < 0) return length;
      end = valueEnd + 1;
    } else {
      valueEnd = readUnquoted(html, valueStart);
      end = valueEnd;
    }
  }
  handler?.attribute(start, nameEnd, valueStart, valueEnd);
  return end;
}

function readEndTag(html: string, start: number, handler: TokenHandler): number {
  if (start === html.length) handler.text(start - 2, start);
  if (start === html.length || !isLetter(html.charCodeAt(start))) return readPast(html, start);
  const nameEnd = readName(html, start);
  let index = nameEnd;
  while (index < html.length && html.charCodeAt(index) !== GREATER_THAN) {
    index = endsName(html.charCodeAt(index)) ? index + 1 : readAttribute(html, index, undefined);
  }
  if (index === html.length) return index;
  handler.endTag(start, nameEnd);
  return index + 1;
}

/** A doctype, `<?xml` and `<![CDATA[` are comments too, which end at the next `>`. */
function readComment(html: string, start: number, handler: TokenHandler): number {
  if (!html.startsWith('!--', start)) return readPast(html, start);
  handler.comment(start + 3);
  if (html.startsWith('>', start + 3) || html.startsWith('->', start + 3)) return readPast(html, start);
  END_OF_COMMENT.lastIndex = start + 3;
  return END_OF_COMMENT.test(html) ? END_OF_COMMENT.lastIndex : html.length;
}

const readPast = (html: string, start: number): number => html.indexOf('>', start) + 1 || html.length;

function readName(html: string, start: number): number {
  let index = start;
  while (index < html.length && !endsName(html.charCodeAt(index))) index++;
  return index;
}

function readSpace(html: string, start: number): number {
  let index = start;
  while (index < html.length && isSpace(html.charCodeAt(index))) index++;
  return index;
}

function readUnquoted(html: string, start: number): number {
  let index = start;
  while (index < html.length && html.charCodeAt(index) !== GREATER_THAN && !isSpace(html.charCodeAt(index))) index++;
  return index;
}
