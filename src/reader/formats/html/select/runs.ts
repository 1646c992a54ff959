import type { Block } from '../blocks/block.js';
import type { ParsedPage } from '../page.js';
import type { Node } from '../parse/tree.js';
import { hintsOf, MENU_HINTS } from './regions.js';
import { addNameWords } from './words.js';

/** Neighbouring blocks that share one fate, so that only the first is looked at. Most runs are a single block. */
export interface Run {
  readonly block: Block;
  readonly count: number;
  readonly size: number;
  /** The node at which its last block ends. */
  readonly end: number;
  /** The text of links in the blocks after the first. */
  readonly laterLinkSize: number;
}

const MENU_TAGS = new Set(['nav', 'header', 'footer']);
const MENU_ROLES = new Set(['navigation', 'banner', 'contentinfo']);
const CONTENT_TAGS = new Set(['h1', 'main', 'article', 'pre']);
const FEWEST_MENU_NODES = 12;
const MENU_LINK_SHARE = 0.6;
/** This many paragraphs at each end of a long text are judged one by one. */
export const EDGE = 24;

/** Pictures and rules have no words to judge. They follow the text around them. */
export const hasText = (block: Block): boolean => block.size > 0;

/** Groups the blocks that need no choosing among: those of one menu, and those deep inside one long text. */
export function findRuns({ nodes, blocks }: ParsedPage): Run[] {
  const texts = blocks.filter(hasText);
  const tally = new Tally(nodes);
  const menus = findMenus(nodes, tally);
  const runs: Run[] = [];
  const add = (first: number, end: number): void => {
    const block = texts[first] as Block;
    const last = texts[end - 1] as Block;
    let size = 0;
    for (let index = first; index < end; index++) size += (texts[index] as Block).size;
    runs.push({ block, count: end - first, size, end: last.end, laterLinkSize: tally.linkSize(block.end, last.end) });
  };
  for (let first = 0, end = 1, next = 0; first < texts.length; first = end++) {
    const block = texts[first] as Block;
    while (next < menus.length && (menus[next] as Node).end <= block.start) next++;
    const menu = menus.at(next);
    if (menu && menu.index <= block.start) {
      while (end < texts.length && (texts[end] as Block).end <= menu.end) end++;
      add(first, end);
      continue;
    }
    while (end < texts.length && continuesText(block, texts[end] as Block)) end++;
    for (let index = first; index < end; index++) {
      const isMiddle = index >= first + EDGE && index < end - EDGE && (texts[index] as Block).kind === 'paragraph';
      add(index, isMiddle ? end - EDGE : index + 1);
      if (isMiddle) index = end - EDGE - 1;
    }
  }
  return runs;
}

/** Paragraphs of one class and the headings among them, side by side in one element. */
function continuesText({ owner: first }: Block, { owner, kind }: Block): boolean {
  if (first.tag.name !== 'p' || owner.parent !== first.parent) return false;
  return kind === 'heading' ? owner.tag.level > 1 : owner.tag === first.tag && owner.className === first.className;
}

/** The outermost elements that are marked as menus, are mostly links, and hold no sign of content. */
function findMenus(nodes: Node[], tally: Tally): Node[] {
  const menus: Node[] = [];
  for (let index = 1; index < nodes.length; index++) {
    const node = nodes[index] as Node;
    if (node.hidden || node.end - index < FEWEST_MENU_NODES) index = node.end - 1;
    else if (
      node.tag.block &&
      tally.linkSize(index, node.end) > node.size * MENU_LINK_SHARE &&
      !tally.hasContent(node) &&
      isMarkedAsMenu(node)
    ) {
      menus.push(node);
      index = node.end - 1;
    }
  }
  return menus;
}

function isMarkedAsMenu(node: Node): boolean {
  if (MENU_TAGS.has(node.tag.name) || MENU_ROLES.has(node.attribute('role') ?? '')) return true;
  const words: number[] = [];
  addNameWords(node.className, words);
  return (hintsOf(words, 0) & MENU_HINTS) !== 0;
}

/** Running totals over the nodes, so that any range is measured in constant time. */
class Tally {
  private readonly links: Int32Array;
  private readonly contents: Int32Array;

  constructor(nodes: Node[]) {
    this.links = new Int32Array(nodes.length + 1);
    this.contents = new Int32Array(nodes.length + 1);
    for (let index = 0, links = 0, contents = 0, hiddenEnd = 0; index < nodes.length; index++) {
      const node = nodes[index] as Node;
      if (node.hidden) hiddenEnd = Math.max(hiddenEnd, node.end);
      if (index >= hiddenEnd) {
        if (node.tag.name === 'a') links += node.size;
        else if (node.tag.block && CONTENT_TAGS.has(node.tag.name)) contents++;
      }
      this.links[index + 1] = links;
      this.contents[index + 1] = contents;
    }
  }

  linkSize(start: number, end: number): number {
    return (this.links[end] as number) - (this.links[start] as number);
  }

  hasContent({ index, end }: Node): boolean {
    return this.contents[end] !== this.contents[index];
  }
}
