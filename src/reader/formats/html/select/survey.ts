import type { BlockProfile, Layout } from './layout.js';
import { COMMENT, CONTENT_LANDMARKS, HEADER, landmarkMask, maskOf, NAV, type Region } from './regions.js';
import { countAlike, indexOfLargest, numberAlike, RangeSum, share } from './sums.js';
import { mix, similarity } from './words.js';

const SIDE_LANDMARKS = landmarkMask('nav', 'footer', 'aside');
const SIDE_HINTS = maskOf('navigation', 'footer', 'overlay', 'comment', 'related');
export const SITE_HINTS = maskOf('navigation', 'footer', 'aside', 'overlay', 'related', 'social', 'promotion');
const NAVIGATION = maskOf('navigation');
/** A region with this share of the page is a wrapper, whose classes (`has-sidebar`) describe the page. */
const WRAPPER_SHARE = 0.85;
/** Text shorter than this is a label and not a sentence. */
const PROSE_SIZE = 60;
const LEAST_COLUMN = 600;
/** In blocks. */
export const LARGEST_TITLE_BOX = 4;

/** What one region inherits from those around it, and how it compares with those beside it. */
export interface Setting {
  hints: number;
  /** The hints of just those regions around it that leave the headline out. */
  branchHints: number;
  /** Of those, the hints of regions too small to be the content column, which is often called `with-sidebar`. */
  trustedHints: number;
  landmarks: number;
  /** Equal for regions reached through the same templates. */
  path: number;
  /** How many siblings share its shape, itself included. */
  twins: number;
  /** The nearest region of several blocks that has twins: a card or a post. */
  item: Region | undefined;
  /** The nearest region around it that holds the headline too. */
  withHeadline: Region;
  /** The outermost region around it that leaves the headline out. */
  branch: Region;
}

/** Page-wide facts that many features draw on. */
export class Survey {
  readonly layout: Layout;
  readonly size: RangeSum;
  readonly linkSize: RangeSum;
  readonly prose: RangeSum;
  readonly headings: RangeSum;
  readonly pictures: RangeSum;
  readonly fields: RangeSum;
  readonly prices: RangeSum;
  readonly settings: Setting[];
  /** The index of the block that names the page, or -1. */
  readonly headline: number;
  /** The region where prose is densest, which on an article is its body. */
  readonly densest: Region;
  /** For each block, a number that it shares with the blocks reached through the same templates. */
  readonly families: Int32Array;
  /** For each block, the heading above it, or -1, and the end of that heading's section. */
  readonly sectionStarts: Int32Array;
  readonly sectionEnds: Int32Array;

  constructor(layout: Layout) {
    const { blocks } = layout;
    const sum = (pick: (block: BlockProfile) => number): RangeSum =>
      new RangeSum(blocks.length, (index) => pick(blocks[index] as BlockProfile));
    this.layout = layout;
    this.size = sum((block) => block.size);
    this.linkSize = sum((block) => block.linkSize);
    this.prose = sum(proseOf);
    this.headings = sum((block) => Math.sign(block.level));
    this.pictures = sum((block) => block.picturesBefore);
    this.fields = sum((block) => block.fieldsBefore);
    this.prices = sum((block) => Math.sign(block.currencies));
    this.settings = this.inherit();
    this.densest = this.findDensest();
    this.headline = this.findHeadline();
    this.relateToHeadline();
    this.trustHints();
    this.families = numberAlike(Array.from(blocks, (block) => this.settingOf(block.home).path));
    this.sectionStarts = new Int32Array(blocks.length);
    this.sectionEnds = new Int32Array(blocks.length);
    this.findSections();
  }

  settingOf(region: Region): Setting {
    return this.settings[region.index] as Setting;
  }

  /** Adds up the size of the blocks that pass a test. */
  sizeWhere(test: (block: BlockProfile, index: number) => boolean | undefined): RangeSum {
    const { blocks } = this.layout;
    return new RangeSum(blocks.length, (index) => {
      const block = blocks[index] as BlockProfile;
      return test(block, index) ? block.size : 0;
    });
  }

  /** Whether markup sets a block apart from the page's text. Marks are often wrong, so this is only evidence. */
  isSetApart(block: BlockProfile): boolean {
    return block.buttonSize >= block.size || this.isRegionSetApart(block.home);
  }

  isRegionSetApart(region: Region): boolean {
    const { trustedHints: hints, landmarks } = this.settingOf(region);
    if (landmarks & (landmarks & CONTENT_LANDMARKS ? NAV : SIDE_LANDMARKS | HEADER)) return true;
    return (hints & SITE_HINTS) !== 0 || this.isCommentOnArticle(region);
  }

  /** Comments are the content of a thread, but only an appendix to an article. */
  isCommentOnArticle(region: Region): boolean {
    const { type, declaresThread } = this.layout;
    return type === 'article' && !declaresThread && (this.settingOf(region).trustedHints & COMMENT) !== 0;
  }

  private inherit(): Setting[] {
    const { regions } = this.layout;
    const kin = numberAlike(Array.from(regions, (region) => mix(region.shape, region.parent?.index ?? -1)));
    const twinCounts = countAlike(kin);
    const settings: Setting[] = [];
    regions.forEach((region) => {
      const outer = region.parent && settings[region.parent.index];
      const twins = twinCounts[kin[region.index] as number] as number;
      settings.push({
        hints: (outer?.hints ?? 0) | (this.isWrapper(region) ? 0 : region.hints),
        branchHints: 0,
        trustedHints: 0,
        landmarks: (outer?.landmarks ?? 0) | region.landmarks,
        path: mix(outer?.path ?? 0, region.shape),
        twins,
        item: twins > 1 && region.end - region.first > 1 ? region : outer?.item,
        withHeadline: region,
        branch: region,
      });
    });
    return settings;
  }

  isWrapper(region: Region): boolean {
    return this.size.within(region) > this.size.total * WRAPPER_SHARE;
  }

  private findDensest(): Region {
    const { blocks, regions } = this.layout;
    const scores = new Float64Array(regions.length);
    blocks.forEach((block) => {
      const { hints, landmarks } = this.settingOf(block.home);
      let score = proseOf(block) * (landmarks & SIDE_LANDMARKS || hints & SIDE_HINTS ? 0.2 : 1);
      let region: Region | undefined = enclosing(block);
      for (let step = 0; region && step < 4; step++, region = region.parent, score *= 0.6) {
        (scores[region.index] as number) += score;
      }
    });
    return regions[indexOfLargest(scores)] as Region;
  }

  private findHeadline(): number {
    const { blocks, title, socialTitle } = this.layout;
    let headline = -1;
    let best = 1;
    blocks.forEach((block, index) => {
      if (block.level === 0 && (block.words > 30 || block.words < 3)) return;
      const { hints, landmarks } = this.settingOf(block.home);
      const likeness = Math.max(similarity(block, title), similarity(block, socialTitle));
      const rank = block.level === 1 ? 1.6 : block.level > 0 ? 0.3 : -0.6;
      const misplaced = landmarks & SIDE_LANDMARKS || hints & NAVIGATION ? 0.5 : 0;
      const score =
        2 * likeness +
        rank -
        misplaced -
        0.3 * share(block.linkSize, block.size) -
        (index >= this.densest.end ? 0.5 : 0);
      if (score <= best) return;
      headline = index;
      best = score;
    });
    return headline;
  }

  private relateToHeadline(): void {
    const anchor = this.headline >= 0 ? this.headline : this.densest.first;
    this.layout.regions.forEach((region) => {
      if (!region.parent || holds(region, anchor)) return;
      const setting = this.settingOf(region);
      const outer = this.settingOf(region.parent);
      setting.withHeadline = outer.withHeadline;
      setting.branchHints = outer.branchHints | (this.isWrapper(region) ? 0 : region.hints);
      if (outer.withHeadline !== region.parent) setting.branch = outer.branch;
    });
  }

  private trustHints(): void {
    const column = Math.max(LEAST_COLUMN, this.prose.total / 2);
    this.layout.regions.forEach((region) => {
      if (!region.parent || holds(region, this.headline) || this.isWrapper(region)) return;
      // Comments may be longer than their article, but they follow it.
      const ofColumn = this.prose.between(this.headline, region.first) > 0 ? region.hints & COMMENT : 0;
      const own = this.prose.within(region) > column ? ofColumn : region.hints;
      this.settingOf(region).trustedHints = this.settingOf(region.parent).trustedHints | own;
    });
  }

  private findSections(): void {
    const { blocks } = this.layout;
    for (let index = 0, start = -1; index < blocks.length; index++) {
      if ((blocks[index] as BlockProfile).level > 0) start = index;
      this.sectionStarts[index] = start;
    }
    for (let index = blocks.length - 1, end = blocks.length; index >= 0; index--) {
      this.sectionEnds[index] = end;
      if ((blocks[index] as BlockProfile).level > 0) end = index;
    }
  }
}

/** A range of blocks. */
export type Range = Pick<Region, 'first' | 'end'>;

export const holds = (region: Range, block: number): boolean => region.first <= block && block < region.end;

export const keepsAny = (kept: boolean[], { first, end }: Region): boolean => kept.slice(first, end).includes(true);

/** The innermost region that holds the block and others too. */
export const enclosing = ({ home }: BlockProfile): Region => (home.end - home.first > 1 ? home : (home.parent ?? home));

export const isMostlyLinks = (block: BlockProfile): boolean => block.linkSize > block.size / 2;

/** A bare `read()` that is all one link is an entry in an index. */
const isSignature = (block: BlockProfile): boolean =>
  block.calls > 0 &&
  block.capitalised < block.words &&
  (block.level > 0 || block.tag === 'dt' || block.linkSize < block.size * 0.9) &&
  (block.level > 0 || block.words < 14);

/** Code, a formula, or a signature or sentence that is set in code. Menus and notices have none of these. */
export const isTechnical = (block: BlockProfile): boolean =>
  block.kind === 'code' ||
  block.hasFormula ||
  isSignature(block) ||
  (block.codeSize > 0 && block.linkSize < block.size * 0.9);

/** Whether a block says something itself, where a label or a link only points. */
export const isSubstantial = (block: BlockProfile): boolean => isTechnical(block) || proseOf(block) > 0;

export function proseOf(block: BlockProfile): number {
  const plain = block.size - block.linkSize;
  return block.level === 0 && (plain >= PROSE_SIZE || block.words >= 14) && plain > block.linkSize ? plain : 0;
}

/** The innermost region of several blocks that holds nine tenths of the chosen text. */
export function regionAround(survey: Survey, chosen: RangeSum): Region {
  let around = survey.layout.regions[0] as Region;
  if (chosen.total === 0) return around;
  for (const region of survey.layout.regions)
    if (region.end - region.first > 1 && chosen.within(region) >= chosen.total * 0.9) around = region;
  return around;
}
