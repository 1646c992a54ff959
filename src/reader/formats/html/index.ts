import { isHtmlType } from '../../input/content-type.js';
import { decode } from '../../input/decode.js';
import type { InputFile } from '../../input/input-file.js';
import type { Isolation } from '../../isolation/protocol.js';
import type { Format } from '../format.js';
import { encodingNotes } from '../text.js';

/** Nine real pages in ten are within this, and take a few tens of milliseconds at most. */
const MOST_IN_PLACE = { bytes: 1_000_000, tags: 60_000 };
/** Within this, no page can take much memory or time. */
const MOST_IN_THREAD = { bytes: 1_500_000, tags: 100_000 };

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
  if (bytes.length <= MOST_IN_PLACE.tags * '<p>'.length) return undefined;
  let tags = 0;
  for (let index = bytes.indexOf(0x3c); index >= 0; index = bytes.indexOf(0x3c, index + 1)) tags++;
  if (tags > MOST_IN_THREAD.tags) return 'process';
  return tags > MOST_IN_PLACE.tags || bytes.length > MOST_IN_PLACE.bytes ? 'thread' : undefined;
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
