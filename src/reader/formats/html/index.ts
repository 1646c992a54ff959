import { isHtmlType } from '../../input/content-type.js';
import { decode } from '../../input/decode.js';
import type { InputFile } from '../../input/input-file.js';
import type { Isolation } from '../../isolation/protocol.js';
import type { Format } from '../format.js';
import { encodingNotes } from '../text.js';

/** Even a manual's longest pages are within this. They take a tenth of a second, and a worker would take longer to start. */
const MOST_IN_PLACE = { bytes: 1_000_000, elements: 32_000 };
/** Within this, no page can take much memory or time. */
const MOST_IN_THREAD = { bytes: 1_500_000, elements: 80_000 };
/** Any other element may start a block, which costs as much as this many of these. */
const INLINE_TAG = /<(?:span|a|code|em)[\s>]/y;
const BLOCK_COST = 4;

const WHOLE_PAGE = /^\s*(?=<).*?<(?:!doctype\s+html|html|body)[\s>]/is;
const FRAGMENT =
  /^\s*<(?:!--|(?:head|meta|title|link|base|style|script|main|article|section|header|nav|div|h[1-6]|p|pre|table|[uod]l|blockquote|span|a|b|br|img|font|center|form|iframe)[\s/>])/i;
// Source files such as `.vue`, `.jsx` and `.xml` start with a tag too.
const PAGE_EXTENSIONS = /^(?:|\.[sx]?html?|\.php\d?|\.aspx?|\.jspx?|\.cfm|\.cgi|\.do|\.action)$/;

function looksLikeHtml({ start, extension }: InputFile): boolean {
  return WHOLE_PAGE.test(start) || (FRAGMENT.test(start) && PAGE_EXTENSIONS.test(extension));
}

function isolationOf({ bytes }: InputFile): Isolation | undefined {
  if (bytes.length > MOST_IN_THREAD.bytes) return 'process';
  const source = bytes.toString('latin1');
  let elements = 0;
  for (let at = source.indexOf('<'); at >= 0; at = source.indexOf('<', at + 1)) {
    INLINE_TAG.lastIndex = at;
    if (source[at + 1] !== '/') elements += INLINE_TAG.test(source) ? 1 : BLOCK_COST;
  }
  if (elements > MOST_IN_THREAD.elements) return 'process';
  return elements > MOST_IN_PLACE.elements || bytes.length > MOST_IN_PLACE.bytes ? 'thread' : undefined;
}

export const html: Format = {
  matches: (file) => isHtmlType(file.mediaType) || (!file.isLabelledText && looksLikeHtml(file)),
  runsIn: isolationOf,
  async read(file) {
    const source = decode(file, 'html');
    const document =
      file.format === 'html'
        ? (await import('../page-source.js')).convertPageSource(source, file.url)
        : (await import('./convert.js')).convertHtml(source, file.url);
    const isGarbled = source.includes('\ufffd') && document.blocks.some(({ text }) => text.includes('\ufffd'));
    const notes = [...document.notes, ...(isGarbled ? encodingNotes(file, source) : [])];
    return Object.assign(document, { notes, contentType: isHtmlType(file.mediaType) ? file.mediaType : 'text/html' });
  },
};
