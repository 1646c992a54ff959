import { asObject } from '../../../core/json.js';
import { formatDuration } from '../../../core/text.js';
import type { Block } from '../../document.js';
import type { ConvertedDocument, DocumentSource } from '../../input/source.js';
import { linksOf } from '../../links.js';
import { openPdf, type Pdf, unlessDamaged } from './open-pdf.js';

import { type Part, textsOf } from './page/parts.js';
import { type PdfPage, pageReader } from './page/read-page.js';
import { literalBlock, toBlocks } from './text/blocks.js';
import { type Bookmark, markBookmark, readBookmarks } from './text/bookmarks.js';
import { bodyOf, markHeadings } from './text/headings.js';
import { Spelling } from './text/hyphens.js';
import { joinPages } from './text/page-breaks.js';
import { leadingOf, toPageBlocks } from './text/paragraphs.js';
import { markRunningHeads, withoutRepeats } from './text/running-heads.js';
import { titleOf } from './text/title.js';

type Pages = (PdfPage | undefined)[];

const MOST_PAGES = 2000;
const MOST_CHARACTERS = 5_000_000;
/** No further page is begun after this share of the time limit, so that the pages before it are not lost. */
const PAGES_SHARE = 0.75;
/** pdf.js keeps all that it has parsed until the file is closed, which for a manual is 100 kB a page. */
const PAGES_PER_OPENING = 300;

const textLength = (parts: Part[]): number => parts.flatMap(textsOf).reduce((sum, text) => sum + text.length, 0);
const linesOf = (parts: Part[]) => parts.filter((part) => part.kind === 'line');

async function readPages(open: () => Promise<Pdf>, stopAt: number): Promise<{ pdf: Pdf; pages: Pages }> {
  const pages: Pages = [];
  let pdf = await open();
  let readPage = pageReader(pdf);
  let room = MOST_CHARACTERS;
  while (pages.length < Math.min(pdf.numPages, MOST_PAGES) && room >= 0) {
    if (pages.length > 0 && pages.length % PAGES_PER_OPENING === 0) {
      await pdf.destroy();
      pdf = await open();
      readPage = pageReader(pdf);
    }
    const page = await readPage(pages.length + 1);
    pages.push(page);
    room -= textLength(page?.parts ?? []);
    if (Date.now() >= stopAt) break;
  }
  return { pdf, pages };
}

function pagesWhere(sizes: (number | undefined)[], wanted: number | undefined): string | undefined {
  const numbers = sizes.flatMap((size, index) => (size === wanted ? [index + 1] : []));
  if (numbers.length === 0) return undefined;
  const more = numbers.length > 10 ? ` and ${numbers.length - 10} more` : '';
  return `${numbers.length === 1 ? 'page' : 'pages'} ${numbers.slice(0, 10).join(', ')}${more}`;
}

function describeGaps(sizes: (number | undefined)[], lacksMaps: boolean): string[] {
  const damaged = pagesWhere(sizes, undefined);
  const blank = pagesWhere(sizes, 0);
  const notes = damaged ? [`The PDF is damaged: ${damaged} could not be read.`] : [];
  if (lacksMaps) {
    notes.push('Text is missing: the PDF uses a font encoding that it does not include.');
  } else if (sizes.every((size) => size === 0)) {
    notes.push('The PDF has no text layer, so its pages were not read. It is probably a scan, which needs OCR.');
  } else if (blank) {
    notes.push(`The PDF has no text layer on ${blank}. Images and scans are not read.`);
  }
  return notes;
}

/** A page's comments, and the address of each link that neither it nor an earlier page shows. */
function remarksOf({ parts, comments, links }: PdfPage, shownLinks: Set<string>): Block[] {
  const unbroken = links.length > 0 ? parts.flatMap(textsOf).join('').replace(/\s+/g, '') : '';
  const addresses = links.flatMap(({ text, url }) => {
    const isShown = shownLinks.has(url) || unbroken.includes(url.replace(/^(?:https?:\/\/|mailto:)|\/$/g, ''));
    shownLinks.add(url);
    return isShown ? [] : [`[Link${text && ` "${text}"`}: ${url}]`];
  });
  const remarks = [...comments, ...addresses];
  return remarks.length > 0 ? [literalBlock(remarks.join('\n'))] : [];
}

function blocksOf(pages: Pages, bookmarks: Bookmark[]): Block[] {
  const body = bodyOf(linesOf(pages.flatMap((page) => page?.parts ?? [])));
  markRunningHeads(pages, body.size);
  const shown = pages.map((page) => (page ? withoutRepeats(page) : []));
  const all = shown.flat();
  const spelling = new Spelling(all.flatMap(textsOf));
  const leading = leadingOf(all);
  const pageBlocks = shown.map((parts) => toPageBlocks(parts, leading));
  for (const bookmark of bookmarks) markBookmark(pageBlocks[bookmark.page] ?? [], bookmark);
  markHeadings(pageBlocks, body);
  joinPages(pageBlocks, spelling);

  const shownLinks = new Set<string>();
  return pages.flatMap((page, index) => {
    const repeats = (page?.parts ?? []).filter(({ isRepeat }) => isRepeat);
    const blocks: Block[] = [
      ...toBlocks(pageBlocks[index] ?? [], spelling),
      ...repeats.map((part): Block => ({ kind: 'paragraph', place: 'navigation', text: textsOf(part).join(' ') })),
      ...(page ? remarksOf(page, shownLinks) : []),
    ];
    // The document's own contents and index count by the printed numbers.
    const number = index + 1;
    const printed = (page?.printedNumber ?? number) === number ? '' : ` (numbered ${page?.printedNumber})`;
    const anchors = [{ id: `page=${number}`, blocks: blocks.length + 1 }];
    return [{ ...literalBlock(`[Page ${number}]${printed}`), anchors }, ...blocks];
  });
}

/** A PDF's text, page by page. This has no bound on time or memory, so it runs only in the isolated process. */
export async function readPdf(
  { bytes }: Pick<DocumentSource, 'bytes'>,
  milliseconds: number,
): Promise<ConvertedDocument> {
  const stopAt = Date.now() + PAGES_SHARE * milliseconds;
  const missingMaps = new Set<string>();
  const { pdf, pages } = await readPages(() => openPdf(bytes, missingMaps), stopAt);
  const notes = describeGaps(
    pages.map((page) => page && textLength(page.parts)),
    missingMaps.size > 0,
  );
  const isPartial = pages.length < pdf.numPages;
  if (isPartial) {
    notes.push(
      `Reading stopped at page ${pages.length} of ${pdf.numPages}: ` +
        `the limit for a PDF is ${MOST_PAGES} pages, ${MOST_CHARACTERS} characters and ${formatDuration(PAGES_SHARE * milliseconds)}.`,
    );
  }
  const attached = Object.keys((await unlessDamaged(pdf.getAttachments())) ?? {});
  if (attached.length > 0) notes.push(`Files are attached to the PDF, and were not read:\n${attached.join(', ')}`);
  const { info, metadata } = (await unlessDamaged(pdf.getMetadata())) ?? {};
  const title = titleOf([asObject(info).Title, metadata?.get('dc:title')], linesOf(pages[0]?.parts ?? []));
  const blocks = blocksOf(pages, await readBookmarks(pdf));
  const linked = pages.flatMap((page) => page?.links ?? []);
  const urls = new Set(linked.map(({ url }) => url));
  const written = linksOf({ title, blocks, notes }).filter(({ url }) => !urls.has(url) && !urls.has(`${url}/`));
  return {
    title,
    blocks: blocks.length > pages.length ? blocks : [],
    links: [...linked, ...written],
    notes,
    isPartial,
    contentType: 'application/pdf',
  };
}
