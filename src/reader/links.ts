import { oneLine } from '../core/text.js';
import { type Block, type Document, type Edit, editText, type Link } from './document.js';

const LONGEST_TEXT = 200;
const LONGEST_ADDRESS = 2000;
// A link in HTML, or an address that is written out.
const WRITTEN_LINK =
  /<a\s[^<>]{0,200}?href="([^"<>\s]+)"[^<>]{0,200}>([^<>]{0,200})|https?:\/\/(?:[^\s<>"'`()[\]\\]|\\\/|\([^\s()]{0,100}\)){1,2000}/g;

export const LONGEST_LEAD = 80;
/** An index leads to this many pages at least. */
export const INDEXED_PAGES = 50;
/** It has little but links: no more than this many characters of text for each. */
export const TEXT_PER_INDEX_LINK = 70;

/** A book's index has a term before its links, whose own text only names a chapter. */
export const isLead = (before: string): boolean => before.length <= LONGEST_LEAD && /[,:→(] ?$/.test(before);

/** Such a page is searched through its links alone. Searching its text too would only cost time. */
export const isLongIndex = (links: number, size: number): boolean =>
  links >= 1000 && size < TEXT_PER_INDEX_LINK * links;

function addMarked({ text, marks = [] }: Block, links: Link[]): void {
  for (const [index, { kind, start, end, url, nofollow }] of marks.entries()) {
    if (kind !== 'link' || url === undefined) continue;
    const label = text.slice(start, Math.min(end, start + LONGEST_ADDRESS));
    const pictures: Edit[] = [];
    for (let next = marks[index + 1], at = index + 1; next && next.end <= end; next = marks[++at]) {
      if (next.kind === 'image') pictures.push({ start: next.start - start, end: next.end - start, text: '' });
    }
    // A link that is only a picture goes by the picture's description.
    links.push({ text: editText({ text: label }, pictures).text.trim() || label, url, ...(nofollow && { nofollow }) });
  }
}

function addWritten({ text }: Block, links: Link[]): void {
  for (const { 0: bare, 1: href, 2: label = '' } of text.matchAll(WRITTEN_LINK)) {
    links.push({ text: label, url: href ?? bare.replaceAll('\\/', '/').replace(/[.,;:!?*]{1,8}$/, '') });
  }
}

/** Every link of the whole document. `base` makes relative addresses absolute. */
export function linksOf({ blocks, syntax, links: listed }: Document, base?: string): Link[] {
  const links: Link[] = [];
  for (const block of listed ? [] : blocks) {
    addMarked(block, links);
    if (syntax || (block.kind !== 'code' && block.text.includes('://'))) addWritten(block, links);
  }
  return (listed ?? links).flatMap((link) => {
    const url = /^https?:/.test(link.url) ? link.url : (URL.parse(link.url, base)?.href ?? link.url);
    if (!url || url.length > LONGEST_ADDRESS || /^(?:javascript|data):/i.test(url)) return [];
    return { ...link, url, text: link.text === link.url ? '' : oneLine(link.text, LONGEST_TEXT) };
  });
}
