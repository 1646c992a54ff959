// The section of a page that a URL's fragment names.
import { unescape as percentDecode } from 'node:querystring';
import type { Span } from '../document.js';
import { findPointer } from './json/pointers.js';
import { type Heading, type Landmarks, landmarksOf, type PlacedAnchor } from './landmarks.js';
import type { Reading } from './layout.js';
import { sectionEnd, slugOf } from './sections.js';

/** Routes and state that a page's scripts read (`#/inbox`, `#!/a`, `#tab=2`) name no section, but `#join/2` does. */
const NOT_A_SECTION = /^(?:top)?$|^[!/]|[=&?]/i;
const PDF_PAGE = /(?:^|&)page=0*(\d+)/i;
/** `#L40` and `#L40-L52`, as code hosts write them. */
const LINES = /^L(\d+)(?:C\d+)?(?:-L?(\d+)(?:C\d+)?)?$/;

/** A section this short may be only a heading whose text was left out. */
const SCRAP_CHARACTERS = 120;

/** What follows `:~:` tells a browser which text to highlight. */
const withoutHighlight = (fragment: string): string => fragment.split(':~:')[0] as string;

const anchorOf = ({ anchors }: Landmarks, id: string): PlacedAnchor | undefined =>
  anchors.find(([name]) => name === id);

const sectionAt = (page: Landmarks, start: number, end?: number): Span => ({
  start,
  end: sectionEnd(page, start, end),
});

function findPage(page: Landmarks, number: number): Span | undefined {
  const start = anchorOf(page, `page=${number}`)?.[1];
  const end = anchorOf(page, `page=${number + 1}`)?.[1] ?? page.content.length;
  return start === undefined ? undefined : { start, end };
}

/** Where a line of the file starts. The lines of our own rendering are not the file's, so there it needs an anchor. */
function lineStart(page: Landmarks, line: number): number | undefined {
  if (!page.syntax) return anchorOf(page, `L${line}`)?.[1];
  let offset = 0;
  for (let passed = 1; passed < line; passed++) {
    offset = page.content.indexOf('\n', offset) + 1;
    if (offset === 0) return undefined;
  }
  return offset;
}

/** A range of lines ends with its last. One line alone says little, so reading goes on from it. */
function findLines(page: Landmarks, name: string): Span | undefined {
  const [, first, last] = LINES.exec(name) ?? [];
  const start = first === undefined ? undefined : lineStart(page, Number(first));
  if (start === undefined) return undefined;
  const end = Number(last) >= Number(first) ? lineStart(page, Number(last) + 1) : undefined;
  return { start, end: end !== undefined && end > start ? end : page.content.length };
}

function findById(page: Landmarks, raw: string): Span | undefined {
  const name = percentDecode(raw);
  const number = PDF_PAGE.exec(name)?.[1];
  if (number !== undefined) return findPage(page, Number(number));
  if (LINES.test(name) && anchorOf(page, name.replace(/[-C].*/, ''))) return findLines(page, name);
  // GitHub puts a prefix on the ids in a README, and its links leave it out.
  const anchor = anchorOf(page, raw) ?? anchorOf(page, name) ?? anchorOf(page, `user-content-${name}`);
  return anchor && sectionAt(page, anchor[1], anchor[2]);
}

/** A name's words and numbers, however they are set apart. Unlike a slug, this tells 1.1.10 from 1.11.0. */
const wordsOf = (name: string): string => (name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');

function findHeading({ headings }: Landmarks, name: string): Heading | undefined {
  const slugs = headings.map(({ text }) => slugOf(text));
  const withSlug = (slug: string): Heading[] => headings.filter((_, index) => slug !== '' && slugs[index] === slug);
  const alike = withSlug(slugOf(name));
  // The second "Usage" of a page is `usage-1`.
  const [, base = '', repeat] = /^(.*)[-_](\d{1,4})$/.exec(name) ?? [];
  return (
    alike.find(({ text }) => wordsOf(text) === wordsOf(name)) ?? alike[0] ?? withSlug(slugOf(base))[Number(repeat)]
  );
}

/** The one id that ends in `name` after a dot or colon, or else the one that differs only in case and punctuation. */
function findSimilarId({ anchors }: Landmarks, name: string): PlacedAnchor | undefined {
  const qualified = anchors.filter(([id]) => id.endsWith(name) && /[.:]/.test(id.at(-name.length - 1) ?? ''));
  if (qualified.length === 1) return qualified[0];
  const words = wordsOf(name);
  const isAlike = anchors.map(([id]) => words !== '' && wordsOf(id) === words);
  const alike = anchors.filter((_, index) => isAlike[index]);
  return alike.every(([id]) => id === alike[0]?.[0]) ? alike[0] : undefined;
}

/** The one heading that is a signature of that function, as `util.parseArgs([config])` is of `parseArgs`. */
function findSignature({ headings }: Landmarks, name: string): Heading | undefined {
  const [heading, other] = headings.filter(({ text }) => {
    const at = text.indexOf(`${name}(`);
    return at >= 0 && at + name.length === text.indexOf('(') && /^[ .:]?$/.test(text.charAt(at - 1));
  });
  return other ? undefined : heading;
}

/** The one heading that starts with the name, as `3.0.0 (2024-05-01)` starts with `3.0.0` or `v3.0.0`. */
function findOpening({ headings }: Landmarks, name: string): Heading | undefined {
  const opening = (text: string): string => `${wordsOf(text).replace(/^(?:v|version )(?=\d)/, '')} `;
  const wanted = opening(name);
  const [heading, other] = headings.filter(({ text }) => wanted !== ' ' && opening(text).startsWith(wanted));
  // `3.0` is not `3.0.1`, and `install` is not `Installation`.
  const runsOn = heading && /\d $/.test(wanted) && heading.text.includes(`${name.replace(/^v/, '')}.`);
  return other || (runsOn && /^\d/.test(opening(heading.text).slice(wanted.length))) ? undefined : heading;
}

/** For a fragment that no id matches: a heading's slug, a similar id, a function's name, a heading's start, or a line. */
function findByName(page: Landmarks, raw: string): Span | undefined {
  if (NOT_A_SECTION.test(raw)) return undefined;
  const name = percentDecode(raw);
  const heading = findHeading(page, name);
  if (heading) return sectionAt(page, heading.offset);
  const anchor = findSimilarId(page, name);
  if (anchor) return sectionAt(page, anchor[1], anchor[2]);
  const named = findSignature(page, name) ?? findOpening(page, name);
  return named ? sectionAt(page, named.offset) : findLines(page, name);
}

/** The stretch of `page` that a URL's fragment names. The fragment is given without its `#`. */
export function findSection(page: Landmarks, fragment: string): Span | undefined {
  const raw = withoutHighlight(fragment);
  if (page.syntax === 'json' && fragment.startsWith('/')) return findPointer(page.content, fragment);
  const section = raw ? (findById(page, raw) ?? findByName(page, raw)) : undefined;
  return section && (section.start === 0 || section.start < page.content.length) ? section : undefined;
}

const lengthOf = ({ start, end }: Span): number => end - start;

/** The last section always grows in the whole page, by the footer. So it counts only if it is a bare heading. */
function mayBeScrap({ content, headings }: Landmarks, section: Span): boolean {
  if (lengthOf(section) >= SCRAP_CHARACTERS) return false;
  const last = headings.at(-1)?.offset ?? -1;
  return section.end < content.length || (last >= section.start && !content.slice(last).trimEnd().includes('\n'));
}

/** Whether the fragment names something that the main content leaves out, or keeps a mere scrap of. */
export function needsWholePage({ document, shown, whole }: Reading, fragment: string): boolean {
  if (!fragment) return false;
  const page = landmarksOf(document, shown);
  if (!namesSection(page, fragment)) return false;
  const kept = findSection(page, fragment);
  if ((kept && !mayBeScrap(page, kept)) || whole() === shown) return false;
  const section = findSection(landmarksOf(document, whole()), fragment);
  return section !== undefined && (!kept || lengthOf(section) > lengthOf(kept) + SCRAP_CHARACTERS);
}

/** Whether the fragment should have led somewhere, so that its absence is worth a note. */
export function namesSection(page: Landmarks, fragment: string): boolean {
  const raw = withoutHighlight(fragment);
  // A file that is no page has no scripts, so there this is a pointer and no route.
  if (/^\/./.test(raw) && (page.syntax === 'json' || page.syntax === 'text')) return true;
  return !NOT_A_SECTION.test(raw) || (PDF_PAGE.test(raw) && anchorOf(page, 'page=1') !== undefined);
}
