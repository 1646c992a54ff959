import { escapeAttribute } from 'entities/escape';
import type { Document, Link } from '../../document.js';
import type { Block } from './blocks/block.js';
import { embedKind } from './blocks/embeds.js';
import { enforceLimit, MAX_OUTPUT_CHARACTERS } from './limits.js';
import { linkedDataAsHtml } from './linked-data.js';
import { type ParsedPage, parsePage } from './page.js';
import { describeSpecification, hasLoadingPart, isAppShell } from './scripted-pages.js';
import { Classifier } from './select/classifier/classifier.js';
import { readModel } from './select/classifier/model.generated.js';
import { type Placement, selectContent } from './select/select-content.js';
import { TextContext } from './text/context.js';
import { addLandmarks } from './text/landmarks.js';
import { listLinks } from './text/links.js';
import type { PageBlock } from './text/page-block.js';
import { BlockWriter } from './text/write-blocks.js';

const NEEDS_JAVASCRIPT = 'This page needs JavaScript to show its content, so its content was not read.';
const PART_NEEDS_JAVASCRIPT = 'Part of this page needs JavaScript to load, so that part was not read.';
const FROM_LINKED_DATA =
  'The page shows little without scripts, so this text comes from its structured data (JSON-LD) and may be partial.';
const FRAMES = 'This page only holds frames or embedded files. Fetch their addresses to read them.';
const NO_TEXT = 'The page has no text.';

/** In characters. A page that shows less may be a placeholder. */
const THIN_PAGE = 350;

/** A getter in an object literal would keep each page's tree alive until a full garbage collection. One in a class does not. */
class PageLinks {
  readonly #page: ParsedPage;
  #links: Link[] | undefined;

  constructor(page: ParsedPage) {
    this.#page = page;
  }

  get links(): Link[] {
    this.#links ??= listLinks(new TextContext(this.#page.nodes, this.#page.metadata));
    return this.#links;
  }
}

let shipped: Classifier | undefined;

function shippedClassifier(): Classifier {
  shipped ??= new Classifier(readModel());
  return shipped;
}

/**
 * Turns a page into a document of all its visible blocks. Throws `too_complex` past the reader's limits.
 * Cross-validation passes its own `classifier`.
 */
export function convertHtml(html: string, url: string | undefined, classifier = shippedClassifier()): Document {
  const page = parsePage(html, url);
  const { title, refreshUrl } = page.metadata;
  const selected = blocksOf(page, selectContent(page, classifier));
  const size = selected.reduce((sum, block) => sum + (block.place === 'main' ? block.size : 0), 0);
  enforceLimit(size, MAX_OUTPUT_CHARACTERS, 'characters of text');
  const thin = size < THIN_PAGE && !refreshUrl ? readThinPage(page, selected) : undefined;
  const blocks = thin?.blocks ?? selected;
  const isShell = thin?.note === NEEDS_JAVASCRIPT;
  const isPartial = !thin && hasLoadingPart(page, blocks, size);
  const note = isPartial ? PART_NEEDS_JAVASCRIPT : thin?.note;
  return Object.assign(new PageLinks(page), {
    title: title || (blocks.find(({ kind, place }) => kind === 'heading' && place === 'main')?.text ?? ''),
    blocks,
    notes: note ? [note + (isShell ? describeSpecification(html, page) : '')] : [],
    refreshUrl,
    needsJavaScript: isShell ? 'all' : isPartial ? 'part' : undefined,
  } as const);
}

/** All visible blocks of a piece of HTML that is content throughout, such as a feed's item or a book's chapter. */
export const convertFragment = (html: string, url: string | undefined): Document['blocks'] =>
  blocksOf(parsePage(html, url));

/** The document's blocks for a page. Without `placements`, all are content. */
export function blocksOf(page: ParsedPage, placements: Placement[] = page.blocks.map(() => 'main')): PageBlock[] {
  const context = new TextContext(page.nodes, page.metadata);
  const blocks = new BlockWriter(context, page.blocks, placements).write(page.tabPanels);
  addLandmarks(page.nodes, blocks);
  return blocks;
}

const totalSize = (blocks: Block[]): number => blocks.reduce((sum, block) => sum + block.size, 0);

/** Looks for the content of a page that shows next to none, or else for the reason. */
function readThinPage(page: ParsedPage, blocks: PageBlock[]): { blocks: PageBlock[]; note?: string } | undefined {
  const main = blocks.filter(({ place }) => place === 'main');
  const lines = main.flatMap(({ origin, text }) => (origin.size > 0 ? text.split('\n') : [])).filter(Boolean);
  const isShell = isAppShell(page, lines, main.length > 0);
  const parsePart = (html: string): ParsedPage => ({ ...parsePage(html, undefined), metadata: page.metadata });
  const linked = parsePart(linkedDataAsHtml(page.resources));
  const shown = lines.join('').replaceAll(' ', '').length;
  if (totalSize(linked.blocks) > (isShell || shown === 0 ? 0 : Math.max(THIN_PAGE / 2, 3 * shown))) {
    for (const block of main) block.place = isShell ? 'navigation' : 'other';
    return { blocks: [...blocksOf(linked), ...blocks], note: FROM_LINKED_DATA };
  }
  if (isShell) {
    for (const block of main) block.place = 'navigation';
    return { blocks, note: NEEDS_JAVASCRIPT };
  }
  if (shown > 0) return undefined;
  if (totalSize(page.blocks) > 0) return { blocks: blocksOf(page) };
  if (page.blocks.some(({ start, end }) => page.nodes.slice(start, end).some(embedKind)))
    return { blocks, note: FRAMES };
  const frames = parsePart(frameLinks(page));
  return frames.blocks.length > 0 ? { blocks: blocksOf(frames), note: FRAMES } : { blocks, note: NO_TEXT };
}

function frameLinks({ resources }: ParsedPage): string {
  const frames = resources.filter((node) => node.tag.name === 'frame');
  const addresses = frames.flatMap((frame) => frame.attribute('src') || []).map(escapeAttribute);
  return addresses.map((address) => `<li><a href="${address}">${address.replaceAll('<', '&lt;')}</a>`).join('');
}
