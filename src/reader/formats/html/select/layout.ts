import type { Block, BlockKind } from '../blocks/block.js';
import { isLinkedData } from '../linked-data.js';
import type { ParsedPage } from '../page.js';
import { TEXT } from '../parse/tags.js';
import type { Node } from '../parse/tree.js';
import { findRegions, type Region } from './regions.js';
import { findRuns, type Run } from './runs.js';
import { addNameWords, type Speller, TextProfile } from './words.js';

/** What the classifier knows about one block. It holds no part of the tree, so the trainer can keep many. */
export class BlockProfile extends TextProfile {
  readonly kind: BlockKind;
  readonly tag: string;
  readonly level: number;
  /** The size and the number of the blocks in its run. */
  readonly size: number;
  readonly count: number;
  readonly listDepth: number;
  readonly home: Region;
  /** Nodes between the previous block and this one: pictures, icons, form fields and empty boxes. */
  nodesBefore = 0;
  picturesBefore = 0;
  fieldsBefore = 0;
  nodes = 0;
  links = 0;
  linkSize = 0;
  /** Of that, the text of links to places on this page. */
  jumpSize = 0;
  boldSize = 0;
  buttonSize = 0;
  codeSize = 0;
  hasFormula = false;
  /** What the options of its `select` are, if it has one. */
  options: 'facts' | 'settings' | undefined = undefined;

  constructor({ block, size, count }: Run, home: Region) {
    super();
    this.kind = block.kind;
    this.tag = block.owner.tag.name;
    this.level = block.kind === 'heading' ? block.owner.tag.level : 0;
    this.size = size;
    this.count = count;
    this.listDepth = block.group?.depth ?? 0;
    this.home = home;
  }
}

/** A page as the classifier sees it. */
export interface Layout {
  blocks: BlockProfile[];
  regions: Region[];
  title: TextProfile;
  socialTitle: TextProfile;
  description: TextProfile;
  type: string;
  /** How many words and segments its address's path has. */
  pathWords: number;
  pathDepth: number;
  /** Its address is that of a folder. */
  isIndex: boolean;
  /** The JSON-LD types that it names, with spaces between. */
  linkedTypes: string;
  /** The page says in its structured data or its address that it is a thread. */
  declaresThread: boolean;
  declaresArticle: boolean;
  hasFewNames: boolean;
}

/** Hand-written pages and generated manuals have about this few words in their tags and classes. A typical site has hundreds. */
const FEW_NAMES = 32;
const MOST_FACTS = 8;
const THREAD_ADDRESS = /forum|thread|topic|discuss|communit|question|\/t\/|\/issues?\/|\/comments\/|\/item\?/i;
const THREAD_TYPE = /DiscussionForumPosting|QAPage/;
const ARTICLE_TYPE = /Article|BlogPosting/;
const LINKED_TYPE = /"@type" ?: ?\[?"(\w+)/g;

export function describeLayout(page: ParsedPage, runs: Run[] = findRuns(page), spell?: Speller): Layout {
  const { nodes, metadata } = page;
  const blocks = Array.from(runs, ({ block }) => block);
  const { regions, homes } = findRegions(nodes, blocks, spell);
  let previousEnd = 0;
  const profiles = Array.from(runs, (run, index) => {
    const { block } = run;
    const profile = new BlockProfile(run, homes[index] as Region);
    countGap(profile, nodes, previousEnd, block.start);
    countContent(profile, nodes, block, spell);
    profile.linkSize = Math.min(run.size, Math.min(block.size, profile.linkSize) + run.laterLinkSize);
    previousEnd = run.end;
    return profile;
  });
  const path = metadata.url?.pathname ?? '';

  const linkedTypes = page.resources
    .filter(isLinkedData)
    .flatMap(({ text }) => Array.from(text.matchAll(LINKED_TYPE), (match) => match[1]))
    .join(' ');
  return {
    blocks: profiles,
    regions,
    title: profileOf(metadata.title),
    socialTitle: profileOf(metadata.socialTitle),
    description: profileOf(metadata.description),
    type: metadata.type,
    pathWords: profileOf(path).words,
    pathDepth: path.split('/').filter(Boolean).length,
    isIndex: /\/(?:index\.html?)?$/.test(path),
    linkedTypes,
    declaresThread: THREAD_ADDRESS.test(metadata.url?.href ?? '') || THREAD_TYPE.test(linkedTypes),
    declaresArticle: metadata.type === 'article' || ARTICLE_TYPE.test(linkedTypes),
    hasFewNames: hasFewNames(nodes, runs, regions),
  };
}

function hasFewNames(nodes: Node[], runs: Run[], regions: Region[]): boolean {
  const names = new Set<number>();
  const areFew = (words: number[]): boolean => words.every((word) => names.add(word).size <= FEW_NAMES);
  if (!regions.every(({ words }) => areFew(words))) return false;
  // The later blocks of a run have no regions.
  for (const { block, end } of runs) {
    for (let index = block.end; index < end; index++) {
      const { className, id, size } = nodes[index] as Node;
      if (size === 0 || (className === '' && id === '')) continue;
      const words: number[] = [];
      addNameWords(`${className} ${id}`, words);
      if (!areFew(words)) return false;
    }
  }
  return true;
}

function profileOf(text: string): TextProfile {
  const profile = new TextProfile();
  profile.add(text);
  return profile;
}

function countGap(profile: BlockProfile, nodes: Node[], start: number, end: number): void {
  profile.nodesBefore = end - start;
  for (let index = start; index < end; index++) {
    const { name } = (nodes[index] as Node).tag;
    if (name === 'img') profile.picturesBefore++;
    else if (name === 'input' || name === 'select' || name === 'textarea') profile.fieldsBefore++;
  }
}

function countContent(profile: BlockProfile, nodes: Node[], block: Block, spell?: Speller): void {
  profile.nodes = block.end - block.start;
  if (block.link) countLink(profile, block.link);
  for (let index = block.start; index < block.end; index++) {
    const node = nodes[index] as Node;
    if (node.hidden) index = node.end - 1;
    else if (node.isFormula) profile.hasFormula = true;
    else if (node.tag === TEXT) profile.add(node.text, spell);
    if (node.hidden || node.size === 0) continue;
    const { name } = node.tag;
    if (name === 'a') countLink(profile, node);
    else if (name === 'b' || name === 'strong') profile.boldSize += node.size;
    // A button that holds whole blocks is the title of a panel.
    else if ((name === 'button' && node.end <= block.end) || name === 'label') profile.buttonSize += node.size;
    else if (name === 'select') countOptions(profile, nodes, node);
    else if (name === 'code' || name === 'tt') profile.codeSize += node.size;
  }
}

function countLink(profile: BlockProfile, link: Node): void {
  const href = link.attribute('href');
  if (href === undefined) return;
  if (href.length > 1 && href.startsWith('#')) profile.jumpSize += link.size;
  profile.links++;
  profile.linkSize += link.size;
}

/** A few options with words and figures, such as "Large, $12", are facts. Any others only operate the page. */
function countOptions(profile: BlockProfile, nodes: Node[], select: Node): void {
  const options = nodes.slice(select.index + 1, select.end);
  const facts = options.filter(({ text }) => /\d/.test(text) && /\p{L}{2}|\p{Sc}/u.test(text));
  profile.options = options.length <= MOST_FACTS && facts.length > options.length / 2 ? 'facts' : 'settings';
  if (profile.options === 'settings') profile.buttonSize += select.size;
}
