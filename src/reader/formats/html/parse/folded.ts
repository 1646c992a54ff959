import { TEXT } from './tags.js';
import { type Node, siblingAfter, siblingBefore, textOf } from './tree.js';

const FOLDED_CLASS = /(?:^|[\s_-])(?:child|sub-?row|fold(?:ed)?|details?|expand\w*|more|extra|overflow)(?:[\s_-]|$)/i;
const SHOWS_MORE = /^\s*\+?\s*(?:(?:show|see|view) (?:\d+ )?(?:more|all)|expand|\d+ more)\b/i;
/** How many nodes around the end of a list to look through for its control. */
const NEARBY = 8;

/** Picks the hidden rows and list items that a click unfolds: a tree's branches, and those behind "Show more". */
export function foldedRows(nodes: Node[], collapsed: Node[]): Set<Node> {
  const rows = collapsed.filter(({ tag }) => tag.name === 'tr' || tag.name === 'li');
  if (rows.length === 0) return new Set();
  const rowIds = new Set<string>();
  if (rows.some(({ id }) => id !== '')) {
    for (const { tag, id } of nodes) if (id !== '' && (tag.name === 'tr' || tag.name === 'li')) rowIds.add(id);
  }
  return new Set(
    rows.filter(
      (row) =>
        rowIds.has(branchAbove(row.id)) ||
        row.attribute('aria-level') !== undefined ||
        FOLDED_CLASS.test(row.className) ||
        hasShowMore(nodes, row.parent as Node),
    ),
  );
}

/** Trees number their rows by path: `row_0_2_` lies under `row_0_`, and `node-1-2` under `node-1`. */
function branchAbove(id: string): string {
  const above = id.slice(0, 200).replace(/[_.-]\d+([_.-]?)$/, '$1');
  return above === id ? '' : above;
}

const hasShowMore = (nodes: Node[], list: Node): boolean =>
  nodes
    .slice(Math.max(list.index, list.end - NEARBY), list.end + NEARBY)
    .some((node) => node.tag === TEXT && node.size < 30 && SHOWS_MORE.test(node.text));

const LANGUAGE_CLASS = /(?:^|\s)(?:lang|language|highlight)-(\S+)/;
const UNFOLDS = /^\s*\+?\s*(?:show|expand)\b(?!.*(?:menu|nav|search|filter))|[?？]\W*$/i;
/** In characters, and in nodes. */
const PROSE = { size: 20, within: 60 };
/** In nodes: how far into a box its code may start, and how large a button may be. */
const OPENING = 8;
const LARGEST_SAMPLE = 2000;

/** Whether a hidden box is one that a visitor opens, though no role or class says so. */
export function isFoldedBox(nodes: Node[], box: Node): boolean {
  if (!box.tag.block) return false;
  const before = siblingBefore(nodes, box);
  const button = before?.tag.level ? nodes[before.index + 1] : before;
  if (button?.tag.name === 'button') {
    if (button.end - button.index > OPENING || /menu|dialog|listbox/.test(box.attribute('role') ?? '')) return false;
    const label = textOf(nodes, button).slice(0, 300);
    if (UNFOLDS.test(label) || /accordion|collapsible|faq/i.test(button.className)) return true;
    return !button.hidden && /\p{L}/u.test(label) && isTitleOf(nodes, button, box) && opensWithProse(nodes, box);
  }
  const language = languageOf(nodes, box);
  if (language === undefined) return false;
  // A hidden copy in the same language, or with the same text, is there for the clipboard or an editor.
  const codeOf = (node: Node): string =>
    node.end - node.index > LARGEST_SAMPLE ? '' : textOf(nodes, node).replace(/\s/g, '');
  return [before, siblingAfter(nodes, box)].some((other) => {
    const its = other?.tag === box.tag ? languageOf(nodes, other) : undefined;
    return other && its !== undefined && (its !== language || (its === '' && codeOf(other) !== codeOf(box)));
  });
}

/**
 * Many buttons act, and the box after one holds a message such as "Your payment failed", which is not true yet. A title
 * says that it expands, stands in a heading, or takes turns with other titles and their boxes.
 */
function isTitleOf(nodes: Node[], button: Node, box: Node): boolean {
  if (button.attribute('aria-expanded') !== undefined || button.parent?.tag.level) return true;
  const isLike = (node: Node | undefined, other: Node): node is Node =>
    node?.tag === other.tag && node.className === other.className;
  const next = siblingAfter(nodes, box);
  const previous = siblingBefore(nodes, button);
  return (
    (isLike(next, button) && isLike(siblingAfter(nodes, next), box)) ||
    (isLike(previous, box) && isLike(siblingBefore(nodes, previous), button))
  );
}

/** Menus and forms fold away too. */
function opensWithProse(nodes: Node[], box: Node): boolean {
  let size = 0;
  for (let index = box.index + 1; index < Math.min(box.end, box.index + PROSE.within); index++) {
    const node = nodes[index] as Node;
    if (node.tag.name === 'form' || node.tag.name === 'input') return false;
    if (node.tag.name === 'a' || node.tag.name === 'button') index = node.end - 1;
    else if (node.tag === TEXT) size += node.size;
  }
  return size >= PROSE.size;
}

/** The language of the sample that a box opens with. It is empty if the sample names none. */
function languageOf(nodes: Node[], box: Node): string | undefined {
  let language: string | undefined;
  let isCode = false;
  for (let index = box.index; index < Math.min(box.end, box.index + OPENING); index++) {
    const node = nodes[index] as Node;
    if (node.tag === TEXT) continue;
    isCode ||= node.tag.name === 'pre';
    language ??=
      node.attribute('data-lang') ?? node.attribute('data-language') ?? LANGUAGE_CLASS.exec(node.className)?.[1];
  }
  return isCode ? (language ?? '') : undefined;
}
