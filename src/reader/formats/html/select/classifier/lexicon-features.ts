import type { BlockProfile } from '../layout.js';
import type { Region } from '../regions.js';
import { RangeSum } from '../sums.js';
import { enclosing, type Survey } from '../survey.js';
import { hashOf } from '../words.js';
import type { FeatureTable } from './forest.js';

/** Words, with spaces between, listed under their score. */
export type WordList = [score: number, words: string][];

/** How far each word, by its hash, speaks for main content (above 0) or against it. It is asked too often to be a `Map`. */
export class Lexicon {
  private readonly hashes: Int32Array;
  private readonly scores: Float32Array;
  private readonly mask: number;

  /** No score is 0. */
  constructor(list: WordList) {
    const groups = list.map(([score, words]) => ({ score, hashes: words.split(' ').map(hashOf) }));
    const size = 4 << (32 - Math.clz32(groups.reduce((count, { hashes }) => count + hashes.length, 0)));
    this.hashes = new Int32Array(size);
    this.scores = new Float32Array(size);
    this.mask = size - 1;
    for (const { score, hashes } of groups) {
      for (const hash of hashes) {
        const slot = this.slotOf(hash);
        this.hashes[slot] = hash;
        this.scores[slot] = score;
      }
    }
  }

  /** 0 for a word that is not listed. */
  scoreOf(hash: number): number {
    return this.scores[this.slotOf(hash)] as number;
  }

  private slotOf(hash: number): number {
    let slot = (hash ^ (hash >> 14)) & this.mask;
    while (this.hashes[slot] !== hash && this.hashes[slot] !== 0) slot = (slot + 1) & this.mask;
    return slot;
  }
}

export interface Lexicons {
  /** Words in tags, classes and ids. */
  markup: Lexicon;
  /** Words at the start of a block. */
  text: Lexicon;
  /** Words of a heading, for the section under it. */
  heading: Lexicon;
}

interface Verdict {
  lowest: number;
  highest: number;
  mean: number;
}

/** With -0, V8 stores fractions from the outset, and need not compile the readers of a verdict again. */
const NEUTRAL: Verdict = { lowest: -0, highest: -0, mean: -0 };

function judge(words: number[], lexicon: Lexicon): Verdict {
  let lowest = 0;
  let highest = 0;
  let sum = 0;
  let known = 0;
  for (let index = 0; index < words.length; index++) {
    const score = lexicon.scoreOf(words[index] as number);
    if (score === 0) continue;
    if (score < lowest) lowest = score;
    if (score > highest) highest = score;
    sum += score;
    known++;
  }
  return known === 0 ? NEUTRAL : { lowest, highest, mean: sum / (known + 0.5) };
}

/** Writes what the learned lexicons say about each block's markup and wording. */
export function writeLexiconFeatures(
  out: FeatureTable,
  column: number,
  survey: Survey,
  lexicons: Lexicons,
  skipped?: Uint8Array,
): void {
  const { blocks, regions } = survey.layout;
  const own = Array.from(regions, (region) =>
    survey.isWrapper(region) ? NEUTRAL : judge(region.words, lexicons.markup),
  );
  const inherited: Verdict[] = [];
  regions.forEach((region) => {
    const here = own[region.index] as Verdict;
    const outer = region.parent ? (inherited[region.parent.index] as Verdict) : NEUTRAL;
    inherited.push({
      lowest: Math.min(outer.lowest, here.lowest),
      highest: Math.max(outer.highest, here.highest),
      mean: outer.mean * 0.8 + here.mean,
    });
  });
  const wording = Array.from(blocks, (block) => judge(block.leadingWords, lexicons.text));
  const ownOf = (region: Region): Verdict => own[region.index] as Verdict;
  const topical = topicalWords(survey, lexicons.text);
  const judged = new RangeSum(blocks.length, (index) => (wording[index] as Verdict).mean);
  const marked = new RangeSum(
    blocks.length,
    (index) => (inherited[(blocks[index] as BlockProfile).home.index] as Verdict).mean,
  );
  const meanOf = (sum: RangeSum, region: Region): number => sum.within(region) / (region.end - region.first);
  /** By level, the headings that this block lies under. */
  const outline = [0, 0, 0, 0, 0, 0, 0];
  let row = 0;
  let worstHeading = 0;
  let section = NEUTRAL;
  blocks.forEach((block, index) => {
    const parent = enclosing(block);
    const { branch } = survey.settingOf(block.home);
    if (block.level > 0) {
      section = judge(block.leadingWords, lexicons.heading);
      const score = index > survey.headline ? section.mean : 0;
      outline.fill(Math.min(score, outline[block.level - 1] as number), block.level);
      worstHeading = Math.min(worstHeading, score);
    }
    if (skipped?.[index]) return;
    out.seek(row++, column);
    writeVerdict(out, 'ownMarkup', ownOf(block.home));
    writeVerdict(out, 'parentMarkup', ownOf(parent));
    writeVerdict(out, 'allMarkup', inherited[block.home.index] as Verdict);
    out.put('branch', ownOf(branch).mean);
    writeVerdict(out, 'sectionHeading', section);
    out.put('worstAbove', outline[6] as number);
    out.put('worstSinceHeadline', worstHeading);
    writeVerdict(out, 'wording', wording[index] as Verdict);
    out.put('firstWord', lexicons.text.scoreOf(block.leadingWords[0] ?? 0));
    out.put('previous', index > 0 ? (wording[index - 1] as Verdict).mean : 0);
    out.put('next', wording.at(index + 1)?.mean ?? 0);
    out.put('startOfParent', (wording[parent.first] as Verdict).mean);
    out.put('endOfParent', (wording[parent.end - 1] as Verdict).mean);
    out.put('startOfBranch', (wording[branch.first] as Verdict).mean);
    out.put('parent', meanOf(judged, parent));
    out.put('grandparent', meanOf(judged, parent.parent ?? parent));
    out.put('branch', meanOf(judged, branch));
    out.put('sinceHeadline', judged.between(Math.max(0, survey.headline), index));
    out.about('markupWithin');
    out.put('parent', meanOf(marked, parent));
    out.put('branch', meanOf(marked, branch));
    out.put('nextThree', marked.between(index + 1, index + 4));
    out.put('previousThree', marked.between(index - 3, index));
    out.about('titleWords');
    out.put('block', topical.between(index, index + 1));
    out.put('parent', meanOf(topical, parent));
    out.put('branch', meanOf(topical, branch));
    out.put(
      'sectionHeading',
      topical.between(survey.sectionStarts[index] as number, (survey.sectionStarts[index] as number) + 1),
    );
    out.put('nearby', topical.between(index - 5, index + 6));
  });
}

function writeVerdict(out: FeatureTable, subject: string, verdict: Verdict): void {
  out.about(subject);
  out.put('lowest', verdict.lowest);
  out.put('highest', verdict.highest);
  out.put('mean', verdict.mean);
}

/** Counts the title's rarer words in each block. Related links and notices are about something else. */
function topicalWords({ layout, headline }: Survey, common: Lexicon): RangeSum {
  const { blocks, title } = layout;
  const topic = new Set((blocks[headline] ?? title).leadingWords.filter((word) => common.scoreOf(word) === 0));
  return new RangeSum(blocks.length, (index) => {
    let count = 0;
    for (const word of (blocks[index] as BlockProfile).leadingWords) if (topic.has(word)) count++;
    return Math.min(count, 3);
  });
}
