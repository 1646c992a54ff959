import type { BlockProfile } from '../layout.js';
import { COMMENT, HINTS, LANDMARKS, landmarkMask, MAIN, maskOf, type Region } from '../regions.js';
import { countAlike, numberAlike, share } from '../sums.js';
import { enclosing, holds, type Survey } from '../survey.js';
import { COLON, isStop, similarity } from '../words.js';
import type { FeatureTable } from './forest.js';
import { PatternFeatures } from './pattern-features.js';

const ARTICLE = landmarkMask('article');
const POST = maskOf('post');
const PRODUCT = maskOf('product');
/** Only rules read these. For the trees, the learned markup words say all that they would. */
const RULE_HINTS = maskOf('post', 'social', 'promotion', 'author');
const HINT_BITS = [...HINTS.keys()].filter((bit) => !((RULE_HINTS >> bit) & 1));

/** Writes what a block is like, what lies around it, and what kind of page it is on. */
export function writeLayoutFeatures(out: FeatureTable, column: number, survey: Survey, skipped?: Uint8Array): void {
  const { blocks } = survey.layout;
  const page = pageFacts(survey);
  const pageValues = Float64Array.from(page, ([, value]) => value);
  const patterns = new PatternFeatures(survey);
  const texts = numberAlike(Array.from(blocks, (block) => block.hash));
  const copies = countAlike(texts);
  const familyCount = countAlike(survey.families);
  const familySize = countAlike(survey.families, (index) => (blocks[index] as BlockProfile).size);
  const familyLinks = countAlike(survey.families, (index) => (blocks[index] as BlockProfile).linkSize);
  let row = 0;
  const seen = new Uint8Array(blocks.length);
  blocks.forEach((block, index) => {
    const { item, branch } = survey.settingOf(block.home);
    const text = texts[index] as number;
    const family = survey.families[index] as number;
    const isRepeat = seen[text] as number;
    seen[text] = 1;
    if (skipped?.[index]) return;
    out.seek(row++, column);
    writeBlock(out, block, survey);
    out.put('copies', copies[text] as number);
    out.put('repeatsEarlier', isRepeat);
    out.about('family');
    out.put('blocks', familyCount[family] as number);
    out.put('pageShare', share(familySize[family] as number, survey.size.total));
    out.put('meanSize', share(familySize[family] as number, familyCount[family] as number));
    out.put('linkShare', share(familyLinks[family] as number, familySize[family] as number));
    writeSurroundings(out, block, survey);
    writeNeighbours(out, index, survey);
    writePlace(out, index, block, survey);
    patterns.writeProse(out, index, branch);
    patterns.writeLists(out, index, item);
    out.about('page');
    for (let fact = 0; fact < page.length; fact++) out.put((page[fact] as PageFact)[0], pageValues[fact] as number);
  });
}

function writeBlock(out: FeatureTable, block: BlockProfile, { layout }: Survey): void {
  const { size, words, lastCharacter } = block;
  out.about('block');
  out.put('size', size);
  out.put('words', words);
  out.put('headingLevel', block.level);
  out.flag('isParagraph', block.tag === 'p');
  out.flag('isListItem', block.tag === 'li');
  out.flag('isCodeOrTable', block.kind === 'code' || block.kind === 'table');
  out.put('listDepth', block.listDepth);
  out.put('links', block.links);
  out.put('linkShare', block.linkSize / size);
  out.put('boldShare', block.boldSize / size);
  out.put('buttonShare', block.buttonSize / size);
  out.put('digitShare', block.digits / size);
  out.put('capitalisedShare', share(block.capitalised, words));
  out.put('commas', block.commas);
  out.put('stops', block.stops);
  out.put('separators', block.separators);
  out.put('ending', isStop(lastCharacter) ? 2 : lastCharacter === COLON ? 1 : lastCharacter === 0x2026 ? -1 : 0);
  out.put('sizePerNode', size / block.nodes);
  out.put('nodesBefore', block.nodesBefore);
  out.put('picturesBefore', block.picturesBefore);
  out.put('likeTitle', block.words > 2 ? similarity(block, layout.title) : 0);
  out.put('likeDescription', block.words > 5 ? similarity(block, layout.description) : 0);
}

function writeSurroundings(out: FeatureTable, block: BlockProfile, survey: Survey): void {
  const { branchHints: hints, landmarks, twins, item, branch } = survey.settingOf(block.home);
  const parent = enclosing(block);
  const grandparent = parent.parent ?? parent;
  const nearHints = block.home.hints | (parent.end - parent.first < 8 ? parent.hints : 0);
  out.about('hint');
  for (let place = 0; place < HINT_BITS.length; place++) {
    const bit = HINT_BITS[place] as number;
    out.put(HINTS[bit] as string, ((hints >> bit) & 1) + ((nearHints >> bit) & 1));
  }
  out.about('landmark');
  for (let bit = 0; bit < LANDMARKS.length; bit++) out.put(LANDMARKS[bit] as string, (landmarks >> bit) & 1);
  out.about('item');
  out.put('blockTwins', twins);
  out.put('twins', item ? survey.settingOf(item).twins : 0);
  out.put('size', item ? survey.size.within(item) : 0);
  out.put('linkShare', item ? share(survey.linkSize.within(item), survey.size.within(item)) : -1);
  out.put('listShare', item?.parent ? share(survey.size.within(item.parent), survey.size.total) : 0);
  writeRegion(out, 'parent', parent, survey);
  writeRegion(out, 'grandparent', grandparent, survey);
  writeRegion(out, 'greatGrandparent', grandparent.parent ?? grandparent, survey);
  writeRegion(out, 'branch', branch, survey);
  out.put('priceShare', survey.prices.within(branch) / (branch.end - branch.first));
  out.put('fields', survey.fields.between(branch.first + 1, branch.end));
}

function writeRegion(out: FeatureTable, subject: string, region: Region, survey: Survey): void {
  const size = survey.size.within(region);
  const blocks = region.end - region.first;
  out.about(subject);
  out.put('size', size);
  out.put('meanSize', size / blocks);
  out.put('linkShare', survey.linkSize.within(region) / size);
  out.put('shareOfProse', share(survey.prose.within(region), survey.prose.total));
  out.put('headingShare', survey.headings.within(region) / blocks);
  out.put('pictureShare', survey.pictures.within(region) / blocks);
}

function writeNeighbours(out: FeatureTable, index: number, survey: Survey): void {
  const { size, linkSize, layout } = survey;
  writeRange(out, 'previous', index - 1, index, survey);
  writeRange(out, 'next', index + 1, index + 2, survey);
  out.put('nodesBefore', layout.blocks[index + 1]?.nodesBefore ?? 0);
  writeRange(out, 'previousFive', index - 5, index, survey);
  writeRange(out, 'nextFive', index + 1, index + 6, survey);
  const start = survey.sectionStarts[index] as number;
  const end = survey.sectionEnds[index] as number;
  out.about('section');
  out.put('level', start < 0 ? 0 : (layout.blocks[start] as BlockProfile).level);
  out.put('blocksAbove', index - start);
  out.put('size', size.between(start, end));
  out.put('linkShare', linkSize.between(start, end) / size.between(start, end));
}

function writeRange(out: FeatureTable, subject: string, first: number, end: number, survey: Survey): void {
  const size = survey.size.between(first, end);
  out.about(subject);
  out.put('size', size);
  out.put('linkShare', share(survey.linkSize.between(first, end), size));
}

function writePlace(out: FeatureTable, index: number, block: BlockProfile, survey: Survey): void {
  const { size, prose, headline, densest } = survey;
  const { withHeadline } = survey.settingOf(block.home);
  const anchor = headline >= 0 ? headline : densest.first;
  out.about('place');
  out.put('sizeAbove', size.between(0, index) / size.total);
  out.put('proseAbove', share(prose.between(0, index), prose.total));
  out.put('blocksBelow', survey.layout.blocks.length - index);
  out.put('depth', block.home.depth);
  out.put('blocksFromHeadline', index - anchor);
  out.put('sizeFromHeadline', size.between(anchor, index));
  out.put('linksFromHeadline', survey.linkSize.between(anchor, index));
  out.put('stepsFromHeadline', block.home.depth - withHeadline.depth);
  out.put('shareWithHeadline', size.within(withHeadline) / size.total);
  out.put(
    'blocksFromDensest',
    holds(densest, index) ? 0 : index < densest.first ? index - densest.first : index + 1 - densest.end,
  );
  out.put('depthFromDensest', block.home.depth - densest.depth);
  out.put('shareOfParentAbove', share(size.between(enclosing(block).first, index), size.within(enclosing(block))));
}

type PageFact = [name: string, value: number];

function pageFacts(survey: Survey): PageFact[] {
  const { layout, size, prose, densest } = survey;
  const shareWith = (kind: 'hints' | 'landmarks', mask: number): number => {
    let total = 0;
    for (const block of layout.blocks) if (survey.settingOf(block.home)[kind] & mask) total += block.size;
    return total / size.total;
  };
  return [
    ['size', size.total],
    ['linkShare', survey.linkSize.total / size.total],
    ['proseShare', prose.total / size.total],
    ['densestSize', prose.within(densest)],
    ['densestShare', share(prose.within(densest), prose.total)],
    ['priceShare', survey.prices.total / layout.blocks.length],
    ['mainShare', shareWith('landmarks', MAIN)],
    ['articleShare', shareWith('landmarks', ARTICLE)],
    ['postShare', shareWith('hints', POST)],
    ['commentShare', shareWith('hints', COMMENT)],
    ['productShare', shareWith('hints', PRODUCT)],
    ['pathDepth', layout.pathDepth],
    ['pathWords', layout.pathWords],
    ['linksArticle', Number(/Article|BlogPosting/.test(layout.linkedTypes))],
    ['linksProduct', Number(/Product/.test(layout.linkedTypes))],
    ['headlineWords', layout.blocks[survey.headline]?.words ?? 0],
    ['pricesNearHeadline', survey.prices.between(survey.headline, survey.headline + 12)],
    ['proseNearHeadline', prose.between(survey.headline, survey.headline + 15)],
    ['declaresThread', Number(layout.declaresThread)],
    ['declaredType', layout.type === 'article' ? 1 : layout.type.startsWith('product') ? -1 : 0],
  ];
}
