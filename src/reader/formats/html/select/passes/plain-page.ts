import type { BlockProfile } from '../layout.js';
import { CONTENT_LANDMARKS, type Region } from '../regions.js';
import { keptSizes, type Selection, SHORT_PAGE } from '../selection.js';
import { enclosing, holds } from '../survey.js';

/** A choice is a sliver if it is shorter than this, and less than this share of the text that nothing sets apart. */
export const LONGEST_SLIVER = 300;
const SLIVER_SHARE = 0.2;

/**
 * The classifier learned from large sites. It is not believed on a short or plainly built page, or where it chose next
 * to nothing. There, whatever the markup does not set apart is content.
 */
export function keepPlainPage(selection: Selection): void {
  const { survey, kept, kind, beside } = selection;
  const { blocks, hasFewNames } = survey.layout;
  const isUnmarked = Array.from(
    blocks,
    (block, index) => !survey.isSetApart(block) && !((kind === 'manual' || block.options) && beside[index]),
  );
  // A page that describes itself for sharing comes from a large site's software, however few names it has.
  const isHandmade = hasFewNames && kind !== 'article' && survey.layout.socialTitle.words === 0;
  if (isHandmade || survey.sizeWhere((_, index) => isUnmarked[index]).total <= SHORT_PAGE)
    keepUnmarked(selection, isUnmarked);

  const size = keptSizes(selection).total;
  if (size >= LONGEST_SLIVER) return;
  const start = Math.max(0, survey.headline);
  const unmarked = survey.sizeWhere((_, index) => index >= start && isUnmarked[index]);
  if (size >= unmarked.total * SLIVER_SHARE) return;
  // A shop's heading alone tells nothing. It grows into the nearest region around it that has a good deal more.
  let region: Region = blocks[survey.headline]?.home ?? survey.densest;
  while (region.parent && unmarked.within(region) < Math.min(unmarked.total / 2, LONGEST_SLIVER / SLIVER_SHARE))
    region = region.parent;
  for (let index = Math.max(start, region.first); index < region.end; index++)
    kept[index] ||= isUnmarked[index] as boolean;
}

/** Such pages often leave their menus unmarked, so links are kept only where they stand with the text. */
function keepUnmarked({ survey, kept }: Selection, isUnmarked: boolean[]): void {
  const { blocks } = survey.layout;
  const isLink = (block: BlockProfile): boolean => block.linkSize > block.size * 0.6;
  for (const [index, block] of blocks.entries()) {
    const isSmallPrint = block.separators > 0 && block.size < 100 && index >= blocks.length - 2 && index > 1;
    if (isUnmarked[index] && !isLink(block) && !isSmallPrint) kept[index] = true;
  }
  const first = kept.indexOf(true);
  const last = kept.lastIndexOf(true);
  // With no prose, the links are what the page is for, as in the listing of a folder.
  const isIndex =
    survey.prose.total === 0 && (survey.linkSize.total > survey.size.total / 2 || last === survey.headline);
  for (const [index, block] of blocks.entries()) {
    if (kept[index] || !isUnmarked[index] || !isLink(block) || index < first) continue;
    const heading = survey.sectionStarts[index] as number;
    const parent = enclosing(block);
    const underSubheading =
      heading > survey.headline && kept[heading] === true && holds(parent.parent ?? parent, heading);
    kept[index] =
      index < last || isIndex || underSubheading || (survey.settingOf(block.home).landmarks & CONTENT_LANDMARKS) !== 0;
  }
}
