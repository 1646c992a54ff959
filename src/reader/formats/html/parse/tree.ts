import { decodeAttribute } from './characters.js';
import { NameTable, type Tag, TEXT } from './tags.js';

/** The attributes that the tree keeps, besides `class` and `id`. */
const ATTRIBUTES = [
  'alt',
  'alttext',
  'aria-busy',
  'aria-controls',
  'aria-expanded',
  'aria-hidden',
  'aria-label',
  'aria-labelledby',
  'aria-level',
  'aria-selected',
  'autoplay',
  'checked',
  'close',
  'colspan',
  'content',
  'controls',
  'data',
  'data-c',
  'data-code-marker',
  'data-lang',
  'data-language',
  'data-lazy-src',
  'data-latex',
  'data-line-number',
  'data-mml-node',
  'data-original',
  'data-src',
  'data-tab',
  'data-testid',
  'data-tex',
  'data-title',
  'data-type-marker',
  'disabled',
  'display',
  'encoding',
  'height',
  'hidden',
  'href',
  'http-equiv',
  'itemprop',
  'lang',
  'language',
  'media',
  'name',
  'open',
  'property',
  'readonly',
  'rel',
  'reversed',
  'role',
  'rowspan',
  'shadowrootmode',
  'src',
  'srcdoc',
  'start',
  'style',
  'title',
  'type',
  'value',
  'visibility',
  'width',
  'x',
] as const;

export type AttributeName = (typeof ATTRIBUTES)[number];

export const KEPT_ATTRIBUTES = new NameTable(([...ATTRIBUTES, 'class', 'id'] as const).map((name) => ({ name })));

const DEEPEST_SIBLING = 16;

export interface Attribute {
  readonly name: AttributeName;
  readonly source: string;
  /** `source` with its entities decoded, once it has been asked for. */
  value: string | undefined;
  readonly next: Attribute | undefined;
}

/**
 * An element or a run of text. A page is one array of nodes in document order, in which a node's descendants are
 * those from `index + 1` up to `end`. So every walk is a loop, however deep the page is.
 */
export class Node {
  readonly tag: Tag;
  parent: Node | undefined;
  index = -1;
  end = -1;
  /** A text node's text, or the source inside a script, style or title. */
  text = '';
  className = '';
  id = '';
  attributes: Attribute | undefined = undefined;
  /** It has an attribute besides those of a plain link. */
  hasRareAttribute = false;
  hidden = false;
  /** It is MathML, a script of TeX, or a formula that the page draws and has no source for. */
  isFormula = false;
  /** Line feeds in its text are line breaks, as with `white-space: pre-wrap`. */
  keepsLines = false;
  /** How many characters of visible text it holds, white space apart. */
  size = 0;

  constructor(tag: Tag, parent: Node | undefined) {
    this.tag = tag;
    this.parent = parent;
  }

  attribute(name: AttributeName): string | undefined {
    for (let attribute = this.attributes; attribute; attribute = attribute.next) {
      if (attribute.name !== name) continue;
      attribute.value ??= decodeAttribute(attribute.source);
      return attribute.value;
    }
    return undefined;
  }

  setAttribute(name: AttributeName, source: string): void {
    if (name !== 'href' && name !== 'rel' && name !== 'title') this.hasRareAttribute = true;
    this.attributes = { name, source, value: undefined, next: this.attributes };
  }
}

export interface Tree {
  /** The first is the root. */
  nodes: Node[];
  /** The `title`, `base`, `meta`, `script`, `style` and frame elements, wherever they stood. */
  resources: Node[];
}

/** Calls `visit` on each visible descendant in order. Returning `false` skips what is inside that one. */
export function walk(nodes: Node[], root: Node, visit: (node: Node) => unknown): void {
  for (let index = root.index + 1; index < root.end; ) {
    const node = nodes[index] as Node;
    index = node.hidden || visit(node) === false ? node.end : index + 1;
  }
}

export function childrenOf(nodes: Node[], parent: Node): Node[] {
  const children: Node[] = [];
  walk(nodes, parent, (node) => {
    children.push(node);
    return false;
  });
  return children;
}

/** The sibling before `node`, white space apart. The search is bounded, so one that is very deep is not found. */
export function siblingBefore(nodes: Node[], node: Node): Node | undefined {
  let other = nodes[node.index - 1];
  if (other?.tag === TEXT && other.size === 0 && other.parent === node.parent) other = nodes[other.index - 1];
  for (let step = 0; other && other !== node.parent && step < DEEPEST_SIBLING; other = other.parent, step++)
    if (other.parent === node.parent) return other;
  return undefined;
}

export function siblingAfter(nodes: Node[], node: Node): Node | undefined {
  const next = nodes[node.end];
  const other = next?.tag === TEXT && next.size === 0 ? nodes[next.end] : next;
  return other?.parent === node.parent ? other : undefined;
}

/** The visible text inside `root`, with its white space as written. */
export function textOf(nodes: Node[], root: Node): string {
  let text = root.tag === TEXT ? root.text : '';
  walk(nodes, root, (node) => {
    if (node.tag === TEXT) text += node.text;
  });
  return text;
}

export const contains = (outer: Node, inner: Node): boolean => outer.index <= inner.index && inner.index < outer.end;
