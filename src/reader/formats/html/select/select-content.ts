import type { Block } from '../blocks/block.js';
import type { ParsedPage } from '../page.js';
import { contains, type Node } from '../parse/tree.js';
import type { Classifier } from './classifier/classifier.js';
import { type BlockProfile, describeLayout } from './layout.js';
import { findNavigation, NAVIGATION } from './navigation.js';
import { type PageKind, pageKindOf } from './page-kind.js';
import { completeBoxes } from './passes/boxes.js';
import { completeCards } from './passes/cards.js';
import { keepContentRegion } from './passes/content-region.js';
import { fillGaps } from './passes/gaps.js';
import { keepHeadings } from './passes/headings.js';
import { keepLikely } from './passes/likely.js';
import { keepPlainPage } from './passes/plain-page.js';
import { keepPosts } from './passes/posts.js';
import { dropRepeats } from './passes/repeats.js';
import { keepTellingLinks } from './passes/telling-links.js';
import { COMMENT } from './regions.js';
import { EDGE, findRuns, hasText } from './runs.js';
import type { Selection } from './selection.js';
import { isSubstantial, Survey } from './survey.js';

const GENERAL_PASSES = [
  keepLikely,
  completeCards,
  fillGaps,
  completeBoxes,
  keepHeadings,
  keepPlainPage,
  keepTellingLinks,
  dropRepeats,
];

/** Every pass, in order, for each kind of page. Only bare headings and repeats are taken away again. */
const PASSES: Record<PageKind, ((selection: Selection) => void)[]> = {
  manual: [keepLikely, keepPlainPage, keepContentRegion, keepTellingLinks],
  codeHost: [keepLikely, keepContentRegion, keepTellingLinks],
  thread: [keepLikely, keepPosts, fillGaps, completeBoxes, keepHeadings, keepPlainPage, keepTellingLinks, dropRepeats],
  article: GENERAL_PASSES,
  other: GENERAL_PASSES,
};

/** A page with more blocks is a long document, in which the menus cost next to nothing. It comes back whole. */
const MOST_BLOCKS = 40_000;

/** Where a block goes. Comments and repeated text are kinds of `other`, and the note calls them by these names. */
export type Placement = 'main' | 'navigation' | 'other' | 'comments' | 'repeated text';

/**
 * Gives each of the page's blocks its place. A third of a fresh process's time goes to compiling, so the steps use
 * `Array.from` and `forEach`: a compiled `map` returns another kind of array, and a long loop is compiled many times.
 */
export function selectContent(page: ParsedPage, classifier: Classifier): Placement[] {
  if (page.blocks.length > MOST_BLOCKS || !page.blocks.some(hasText)) return Array.from(page.blocks, () => 'main');
  const runs = findRuns(page);
  const survey = new Survey(describeLayout(page, runs));
  const kind = pageKindOf(page, survey);
  const chances = classifier.classify(survey, sureBlocks(survey, kind));
  const selection: Selection = {
    page,
    kind,
    runs,
    survey,
    chances,
    beside: findNavigation(survey, kind, chances),
    kept: Array.from(runs, () => false),
    keptAlone: new Set(),
    repeats: new Set(),
  };
  for (const pass of PASSES[kind]) pass(selection);
  const texts = page.blocks.filter(hasText);
  const placements: Placement[] = [];
  runs.forEach(({ count }, index) => {
    const placement = placementOf(selection, index);
    for (let left = count; left > 0; left--)
      placements.push(selection.keptAlone.has(texts[placements.length] as Block) ? 'main' : placement);
  });
  let next = 0;
  return Array.from(page.blocks, (block) =>
    hasText(block) ? (placements[next++] as Placement) : placePicture(page.nodes, block, texts, placements, next),
  );
}

/** Deep inside a manual's long page, what nothing sets apart is content, and asking the classifier only costs time. */
function sureBlocks(survey: Survey, kind: PageKind): Uint8Array {
  const { blocks } = survey.layout;
  const sure = new Uint8Array(blocks.length);
  if (kind !== 'manual') return sure;
  const body = blocks.flatMap((block, index) => (isSubstantial(block) && !survey.isSetApart(block) ? index : []));
  if (body.length <= 2 * EDGE) return sure;
  for (let index = body[EDGE] as number; index < (body.at(-EDGE) as number); index++)
    sure[index] = survey.isSetApart(blocks[index] as BlockProfile) ? 0 : 1;
  return sure;
}

function placementOf({ survey, kept, beside, repeats }: Selection, index: number): Placement {
  if (kept[index]) return 'main';
  if (beside[index] === NAVIGATION) return 'navigation';
  if (repeats.has(index)) return 'repeated text';
  const { home } = survey.layout.blocks[index] as BlockProfile;
  return survey.settingOf(home).trustedHints & COMMENT ? 'comments' : 'other';
}

/** Pictures and rules follow the text around them. `next` is the number of the text that comes after. */
function placePicture(nodes: Node[], picture: Block, texts: Block[], placements: Placement[], next: number): Placement {
  const [before, after] = [placements[next - 1] ?? 'navigation', placements[next] ?? 'navigation'];
  if (before !== 'main' && after !== 'main') return before === 'navigation' ? after : before;
  if (picture.kind === 'rule') return before === after ? 'main' : 'navigation';
  const href = firstLink(nodes, picture);
  const isThumbnail =
    href && texts.slice(Math.max(0, next - 1), next + 3).some((text) => firstLink(nodes, text) === href);
  if (isThumbnail) return 'navigation';
  if (before === after || standsBeside(picture, texts[before === 'main' ? next - 1 : next] as Block)) return 'main';
  return before === 'main' ? after : before;
}

function standsBeside(picture: Block, text: Block): boolean {
  const container = text.owner.parent ?? text.owner;
  const isPage = container.parent === undefined;
  return isPage ? (picture.owner.parent ?? picture.owner) === container : contains(container, picture.owner);
}

function firstLink(nodes: Node[], { link, start, end }: Block): string | undefined {
  return (link ?? nodes.slice(start, Math.min(end, start + 8)).find(({ tag }) => tag.name === 'a'))?.attribute('href');
}
