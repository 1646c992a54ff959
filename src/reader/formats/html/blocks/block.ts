import type { Container } from '../../../document.js';
import type { Node } from '../parse/tree.js';

export type BlockKind = 'paragraph' | 'heading' | 'code' | 'table' | 'rule';

/** A list, item, quotation, entry or callout around a block. */
export interface Group extends Container {
  readonly parent: Group | undefined;
  /** The index of its element. */
  readonly start: number;
  /** How many items and quotations are around it, itself included. */
  readonly depth: number;
}

/** What the elements around a node mean for its text. */
export interface Context {
  /** The nearest block element. */
  readonly owner: Node;
  readonly group: Group | undefined;
  readonly link: Node | undefined;
}

/** The unit that is kept or left out whole: a paragraph, a heading, a code block or a data table. */
export interface Block {
  readonly kind: BlockKind;
  /** The element that it is, or for a paragraph or a run of code lines the one that it lies in. */
  readonly owner: Node;
  readonly group: Group | undefined;
  /** The link that was already open where it starts. */
  readonly link: Node | undefined;
  /** Its range of nodes. */
  readonly start: number;
  readonly end: number;
  /** Characters of text, white space apart. */
  readonly size: number;
}
