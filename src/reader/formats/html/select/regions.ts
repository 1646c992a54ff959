import type { Block } from '../blocks/block.js';
import { TEXT } from '../parse/tags.js';
import type { Node } from '../parse/tree.js';
import { addNameWords, hashOf, mix, type Speller } from './words.js';

/** Groups of words that authors use in tags, roles, classes and ids to say what a part of a page is. */
const HINT_WORDS = {
  navigation:
    'nav navbar navigation menu menubar submenu megamenu breadcrumb breadcrumbs pagination pager toolbar skip',
  footer: 'footer contentinfo copyright colophon legal',
  aside: 'aside sidebar complementary rail',
  main: 'main maincontent primary',
  article: 'article entry story articlebody hentry blog',
  prose: 'prose markdown richtext rich wysiwyg rte body text description documentation docs',
  comment: 'comment comments commentlist respond disqus kommentar kommentare',
  post: 'post posts message reply replies answer answers question thread topic discussion forum postbit',
  related: 'related recommended recommendations similar popular trending latest recent teaser upsell next prev',
  social: 'share sharing social follow sharedaddy',
  promotion: 'ad ads advert advertisement promo sponsor sponsored cta newsletter subscribe subscription signup',
  overlay: 'modal dialog alertdialog popup overlay drawer dropdown tooltip cookie cookies consent gdpr offcanvas',
  author: 'author byline bio user username poster creator',
  caption: 'caption figcaption figure credit credits gallery',
  product: 'product products price sku',
  card: 'card cards tile grid listing results',
  review: 'review reviews rating testimonial testimonials',
  carousel: 'carousel slider slide swiper slick',
  panel: 'faq faqs accordion details tabpanel tabs collapse',
  title: 'title headline heading hero',
} as const;

export type Hint = keyof typeof HINT_WORDS;

export const HINTS = Object.keys(HINT_WORDS) as Hint[];

/** The bits that stand for these hints in a mask. */
export const maskOf = (...hints: Hint[]): number => hints.reduce((mask, hint) => mask | (1 << HINTS.indexOf(hint)), 0);

/** Boxes that speak to the reader about the site, and not about the page's subject. */
export const PITCH = maskOf('social', 'promotion', 'author', 'comment');

const MASKS = new Map(HINTS.flatMap((hint) => HINT_WORDS[hint].split(' ').map((word) => [hashOf(word), maskOf(hint)])));

export function hintsOf(words: number[], from: number): number {
  let mask = 0;
  for (let index = from; index < words.length; index++) mask |= MASKS.get(words[index] as number) ?? 0;
  return mask;
}

export const LANDMARKS = ['main', 'article', 'nav', 'header', 'footer', 'aside', 'form', 'ariaHidden'] as const;
export type Landmark = (typeof LANDMARKS)[number];
export const landmarkMask = (...names: Landmark[]): number =>
  names.reduce((mask, name) => mask | (1 << LANDMARKS.indexOf(name)), 0);

export const MAIN = landmarkMask('main');
export const NAV = landmarkMask('nav');
export const HEADER = landmarkMask('header');
export const FOOTER = landmarkMask('footer');
export const CONTENT_LANDMARKS = landmarkMask('main', 'article');
export const COMMENT = maskOf('comment');
export const MENU_HINTS = maskOf('navigation', 'footer');

const LANDMARK_OF = new Map<string, number>([
  ...LANDMARKS.map((name) => [name, landmarkMask(name)] as const),
  ['navigation', landmarkMask('nav')],
  ['banner', landmarkMask('header')],
  ['contentinfo', landmarkMask('footer')],
  ['complementary', landmarkMask('aside')],
]);
const CONTROL_ROLES = new Set('menu menubar toolbar tablist search listbox dialog alertdialog'.split(' '));
const ARIA_HIDDEN = landmarkMask('ariaHidden');

/** An element that holds blocks, together with the wrappers that hold just the same ones. */
export class Region {
  readonly index: number;
  readonly parent: Region | undefined;
  readonly depth: number;
  /** Its range of blocks. */
  readonly first: number;
  readonly end: number;
  /** Hashes of the words in its tags, roles, classes and ids. */
  readonly words: number[] = [];
  hints = 0;
  /** Its hints without those of ids, which often just repeat a heading or name a function. */
  classHints = 0;
  /** Its role says that it is there to be operated. */
  isControl = false;
  landmarks = 0;
  /** Equal for regions built from the same template, such as the posts of a thread. */
  shape = 0;
  /** The tag of its outermost element. */
  tag = '';

  constructor(index: number, parent: Region | undefined, first: number, end: number) {
    this.index = index;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    this.first = first;
    this.end = end;
  }
}

export interface Regions {
  /** Parents come before their children, and the first is the page. */
  regions: Region[];
  /** The innermost region around each block. */
  homes: Region[];
}

export function findRegions(nodes: Node[], blocks: Block[], spell?: Speller): Regions {
  const holders = Array.from(blocks, (block) => holderOf(nodes, block));
  const first = new Int32Array(nodes.length);
  const end = new Int32Array(nodes.length);
  holders.forEach((holder, index) => {
    for (let node: Node | undefined = holder; node && end[node.index] === 0; node = node.parent) {
      first[node.index] = index;
      end[node.index] = index + 1;
    }
    end[holder.index] = index + 1;
  });
  for (let index = nodes.length - 1; index > 0; index--) {
    if (end[index] === 0) continue;
    const parent = (nodes[index] as Node).parent as Node;
    end[parent.index] = Math.max(end[parent.index] as number, end[index] as number);
  }

  const regions = [new Region(0, undefined, 0, blocks.length)];
  const regionOfNode = new Int32Array(nodes.length);
  nodes.forEach((node, index) => {
    if (end[index] === 0 || index === 0) return;
    let region = regions[regionOfNode[(node.parent as Node).index] as number] as Region;
    if (region.first !== first[index] || region.end !== end[index]) {
      region = new Region(regions.length, region, first[index] as number, end[index] as number);
      regions.push(region);
    }
    regionOfNode[index] = region.index;
    describe(region, node, spell);
  });
  return { regions, homes: Array.from(holders, (holder) => regions[regionOfNode[holder.index] as number] as Region) };
}

/** The innermost element around all of a block's text. It is often a `span` or a link with a telling class. */
function holderOf(nodes: Node[], block: Block): Node {
  let holder = block.owner;
  if (block.kind !== 'paragraph') return holder;
  for (let index = block.start; index < block.end; index++) {
    const node = nodes[index] as Node;
    if (node.hidden || node.size === 0) index = node.end - 1;
    else if (node.tag === TEXT || node.size < block.size) break;
    else holder = node;
  }
  return holder;
}

function describe(region: Region, node: Node, spell: Speller | undefined): void {
  const { words } = region;
  const { name } = node.tag;
  const firstWord = words.length;
  if (name !== 'div') {
    addNameWords(name, words, spell);
    region.landmarks |= LANDMARK_OF.get(name) ?? 0;
  }
  addNameWords(node.className, words, spell);
  region.shape ||= shapeOf(node);
  region.tag ||= name;
  for (let attribute = node.attributes; attribute; attribute = attribute.next) {
    const { name: key, source } = attribute;
    if (key === 'role') {
      region.landmarks |= LANDMARK_OF.get(source) ?? 0;
      region.isControl ||= CONTROL_ROLES.has(source);
    }
    if (key === 'role' || key === 'itemprop' || key === 'data-testid') addNameWords(source, words, spell);
    else if (key === 'aria-hidden' && source === 'true') region.landmarks |= ARIA_HIDDEN;
  }
  region.classHints |= hintsOf(words, firstWord);
  const firstIdWord = words.length;
  if (node.id !== '' && node.tag.level === 0) addNameWords(node.id, words, spell);
  region.hints |= region.classHints | hintsOf(words, firstIdWord);
}

/** The tag and the letters of the first class. Digits and later classes tell instances apart: `post-7 odd`. */
function shapeOf({ tag, className }: Node): number {
  let shape = hashOf(tag.name);
  for (let index = 0; index < className.length; index++) {
    const code = className.charCodeAt(index);
    if (code <= 32 && index > 0) break;
    if (code > 64) shape = mix(shape, code);
  }
  return shape;
}
