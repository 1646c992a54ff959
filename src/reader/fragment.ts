import { unescape as percentDecode } from 'node:querystring';
import { oneLine } from '../core/text.js';
import type { PageDocument } from './document.js';

/** Routes and state that a page's scripts read (`#/inbox`, `#!/a`, `#tab=2`) name no section. */
const NOT_A_SECTION = /^(?:top)?$|^!|[/=&?]/i;
const PDF_PAGE = /(?:^|&)page=0*(\d+)/i;

/** Sites make slugs in many ways, and agree only on the letters and digits. */
function slugOf(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
}

function findAnchor({ anchors }: PageDocument, ids: string[]): number | undefined {
  for (const id of ids) {
    const anchor = anchors.find(([name]) => name === id);
    if (anchor) return anchor[1];
  }
  return undefined;
}

function findHeading({ headings }: PageDocument, name: string): number | undefined {
  const withSlug = (slug: string): number[] =>
    slug ? headings.filter(({ text }) => slugOf(text) === slug).map(({ offset }) => offset) : [];
  // The second "Usage" of a page is `usage-1`.
  const [, base = '', repeat] = /^(.*)[-_](\d{1,4})$/.exec(name) ?? [];
  return withSlug(slugOf(name))[0] ?? withSlug(slugOf(base))[Number(repeat)];
}

/** `#L40` and `#L40-L52`, as code hosts write them. */
function findLine({ content }: PageDocument, name: string): number | undefined {
  const line = /^L(\d+)(?:C\d+)?(?:-|$)/.exec(name)?.[1];
  if (line === undefined) return undefined;
  let offset = 0;
  for (let passed = 1; passed < Number(line); passed++) {
    offset = content.indexOf('\n', offset) + 1;
    if (offset === 0) return undefined;
  }
  return offset;
}

function findSection(document: PageDocument, raw: string): number | undefined {
  const name = percentDecode(raw);
  const page = PDF_PAGE.exec(name)?.[1];
  if (page !== undefined) return findAnchor(document, [`page=${page}`]);
  // GitHub puts a prefix on the ids in a README, and its links leave it out.
  const anchor = findAnchor(document, [raw, name, `user-content-${name}`]);
  if (anchor !== undefined || NOT_A_SECTION.test(raw)) return anchor;
  return findHeading(document, name) ?? findLine(document, name);
}

/** Where reading starts for a URL's fragment, given without its `#`, and what to say about that. */
export function locateFragment(document: PageDocument, fragment: string): { offset: number; notes: string[] } {
  // What follows `:~:` tells a browser which text to highlight.
  const [raw = ''] = fragment.split(':~:');
  const shown = `#${oneLine(percentDecode(raw), 100)}`;
  const offset = raw ? findSection(document, raw) : undefined;
  if (offset === 0) return { offset, notes: [] };
  if (offset !== undefined && offset < document.content.length) {
    return {
      offset,
      notes: [`Reading starts at ${shown}, at offset ${offset}. Without the fragment, it starts at the top.`],
    };
  }
  const isMissing = !NOT_A_SECTION.test(raw) || (PDF_PAGE.test(raw) && findAnchor(document, ['page=1']) !== undefined);
  return { offset: 0, notes: isMissing ? [`${shown} was not found in the text, so reading starts at the top.`] : [] };
}
