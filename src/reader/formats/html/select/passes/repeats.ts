import type { BlockProfile } from '../layout.js';
import type { Region } from '../regions.js';
import type { Selection } from '../selection.js';
import type { Survey } from '../survey.js';
import { COLON, hashOf } from '../words.js';

const QUOTE_WORDS = ['blockquote', 'quote'].map(hashOf);
/** Shorter text may repeat for a reason: a label, a price, or the one line that a reply answers. */
const LEAST_COPY = 100;
const LEAST_CARD = 40;
/** The "Ann wrote:" that a quotation adds to its source. */
const LONGEST_ATTRIBUTION = 60;

/**
 * Drops the second copy of kept text: a section built again for small screens, a carousel's cloned card, a post quoted
 * in a reply. Text that one template repeats among other text, such as a step in two recipes, is meant, and stays.
 */
export function dropRepeats({ survey, kept, repeats }: Selection): void {
  const { blocks, regions, declaresThread } = survey.layout;
  // A manual repeats its steps for each language or platform.
  if (!declaresThread && blocks.filter((block, index) => kept[index] && block.kind === 'code').length > 1) return;
  const originals = findOriginals(survey, kept);
  if (originals.size === 0) return;
  const repeated = survey.sizeWhere((_, index) => originals.has(index));
  const fresh = survey.sizeWhere((_, index) => kept[index] === true && !originals.has(index));
  const rebuilt = survey.sizeWhere(
    (block, index) => block.tag !== 'li' && survey.families[originals.get(index) ?? index] !== survey.families[index],
  );
  const isCopy = (region: Region): boolean => {
    if (fresh.within(region) > 0) return false;
    const isCard = !declaresThread && survey.settingOf(region).item === region;
    return rebuilt.within(region) >= LEAST_COPY || (isCard && repeated.within(region) >= LEAST_CARD);
  };
  const isFullQuote = (region: Region): boolean =>
    repeated.within(region) >= LEAST_COPY && fresh.within(region) <= LONGEST_ATTRIBUTION;
  let settled = 0;
  let quoteEnd = 0;
  regions.forEach((region) => {
    if (region.first < settled || repeated.within(region) === 0) return;
    const isQuote =
      declaresThread && !survey.isWrapper(region) && region.words.some((word) => QUOTE_WORDS.includes(word));
    // A quotation goes with its attribution or not at all, or "Ann wrote:" would point at the reply.
    if (isQuote) quoteEnd = Math.max(quoteEnd, region.end);
    if (!(isQuote ? isFullQuote(region) : region.first >= quoteEnd && isCopy(region))) return;
    const isAnnounced = kept[region.first - 1] && blocks[region.first - 1]?.lastCharacter === COLON;
    for (let index = region.first; index < region.end && !isAnnounced; index++) {
      if (kept[index] && originals.has(index)) repeats.add(index);
      kept[index] = false;
    }
    settled = region.end;
  });
}

/** For each kept block that repeats an earlier one, the first. Code, tables and the headline never count as repeats. */
function findOriginals({ layout, headline }: Survey, kept: boolean[]): Map<number, number> {
  const firsts = new Map<number, number>();
  const originals = new Map<number, number>();
  for (let index = 0; index < kept.length; index++) {
    if (!kept[index]) continue;
    const { hash, kind, size } = layout.blocks[index] as BlockProfile;
    const first = firsts.get(hash);
    if (first === undefined) firsts.set(hash, index);
    else if (kind !== 'code' && kind !== 'table' && index !== headline && layout.blocks[first]?.size === size)
      originals.set(index, first);
  }
  return originals;
}
