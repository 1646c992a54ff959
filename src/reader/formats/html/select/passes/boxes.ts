import type { BlockProfile } from '../layout.js';
import { isCallout, isFootnotes } from '../navigation.js';
import { COMMENT, CONTENT_LANDMARKS, FOOTER, MENU_HINTS, PITCH, type Region } from '../regions.js';
import { keptSizes, type Selection } from '../selection.js';
import { enclosing, holds, SITE_HINTS } from '../survey.js';
import { mix } from '../words.js';

const MOSTLY = 0.6;
const FEW_LINKS = 0.1;

/** Keeps the whole of a box that belongs to the kept text: a list, a quotation, a folded answer, a note or a section. */
export function completeBoxes(selection: Selection): void {
  const { survey, kept } = selection;
  const { blocks, regions } = survey.layout;
  const keptSize = keptSizes(selection);
  const items = survey.sizeWhere(({ tag }) => tag === 'li');
  const isProse = (region: Region): boolean => survey.prose.within(region) > survey.size.within(region) * MOSTLY;
  let keptSections: Set<number> | undefined;
  let settled = 0;
  regions.forEach((region) => {
    if (region.first < settled || !region.parent || !belongs(region, region.parent)) return;
    kept.fill(true, region.first, region.end);
    settled = region.end;
  });

  function belongs(region: Region, parent: Region): boolean {
    const { tag, first, end } = region;
    const size = survey.size.within(region);
    const own = keptSize.within(region);
    if (own === size) return false;
    // A list with items missing would misstate the page, and so would a quotation without its author.
    if (tag === 'ul' || tag === 'ol') return own > size / 2 && items.within(region) === size;
    if (tag === 'blockquote' && own > size / 2) return true;
    // A heading may stand between the text and its footnotes.
    const followsKept = kept[first - 1] === true || kept[first - 2] === true;
    if (own === 0 && !followsKept && keptSize.within(parent) === 0) return false;
    if (survey.isRegionSetApart(parent) || survey.isWrapper(region)) return false;
    if (isFootnotes(region)) return followsKept;
    if (isCallout(region) && kept[first - 1]) return holds(parent, first - 1) || keptSize.between(end, kept.length) > 0;
    const links = survey.linkSize.within(region);
    const hasFields = survey.fields.between(first + 1, end) > 0;
    const isInText =
      keptSize.between(parent.first, first) > 0 && keptSize.within(parent) > survey.size.within(parent) / 2;
    if (tag === 'details') return links <= size / 2 && !hasFields && (isInText || own > 0);
    if (links >= size * FEW_LINKS || hasFields) return false;
    return (isInText && isMisnamed(region)) || isNamedSection(region) || isBody(region);
  }

  /** A menu leads somewhere, and a site's footer is not inside its article. So this is a timetable, or a correction. */
  function isMisnamed(region: Region): boolean {
    const { landmarks, branchHints } = survey.settingOf(region);
    const isNamed = region.hints & MENU_HINTS || region.landmarks & FOOTER;
    if (!isNamed || branchHints & PITCH || !kept[region.first - 1] || survey.linkSize.within(region) > 0) return false;
    const inner = blocks.slice(region.first, region.end);
    if (inner.some(({ buttonSize }) => buttonSize > 0)) return false;
    if (keptSize.between(region.end, region.parent?.end ?? 0) > 0) return true;
    const areSentences = inner.every(({ words, separators, stops }) => words > 3 && stops > 0 && separators === 0);
    return areSentences && (landmarks & CONTENT_LANDMARKS) !== 0;
  }

  /** A section's id is made from its heading, so `cookies` or `related-work` says what it is about, and not what it is. */
  function isNamedSection(region: Region): boolean {
    const kinOf = (other: Region): number => {
      const { level } = blocks[other.first] as BlockProfile;
      return level > 1 && other.end - other.first > 1 ? mix(mix(other.shape, other.parent?.index ?? -1), level) : -1;
    };
    if (!(region.hints & ~region.classHints & (SITE_HINTS | COMMENT)) || kinOf(region) < 0) return false;
    keptSections ??= new Set(
      regions.filter((other) => keptSize.within(other) > survey.size.within(other) * MOSTLY).map(kinOf),
    );
    // Readers' comments have a box each, with a class that says so.
    const isComment = (block: BlockProfile): boolean =>
      ((block.home.classHints | enclosing(block).classHints) & COMMENT) !== 0;
    return (
      keptSections.has(kinOf(region)) && isProse(region) && !blocks.slice(region.first, region.end).some(isComment)
    );
  }

  /** The paragraphs right under the headline are its text, even in a box of class `comments-open` or `share-enabled`. */
  function isBody(region: Region): boolean {
    const { headline, prose } = survey;
    if (headline < 0 || region.first !== headline + 1 || !(region.hints & (SITE_HINTS | COMMENT))) return false;
    const isFlat = blocks.slice(region.first, region.end).every((block) => enclosing(block) === region);
    return isFlat && prose.within(region) > prose.total / 2 && isProse(region);
  }
}
