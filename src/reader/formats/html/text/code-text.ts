import { holdsOnlyNumbers, isGutter } from '../blocks/code-blocks.js';
import { TEXT } from '../parse/tags.js';
import { type Node, siblingAfter, siblingBefore, walk } from '../parse/tree.js';

const LINE_CLASS = /(?:^|\s)(?:line|[\w-]{0,20}code-line|token-line|cm-line|ec-line)(?:\s|$)/;

const ADDED_CLASS = /(?:^|[\s_-])(?:add|added|addition|ins|insert|inserted)(?:[\s_-]|$)|(?:^|\s)new(?:\s|$)/;
const REMOVED_CLASS = /(?:^|[\s_-])(?:del|deleted?|deletion|removed?)(?:[\s_-]|$)|(?:^|\s)old(?:\s|$)/;

const STRUCK_TAGS = new Set(['del', 's', 'strike']);

/** The mark that a style sheet draws before a line with these classes. */
export const changeOf = (classes: string): string =>
  ADDED_CLASS.test(classes) ? '+' : REMOVED_CLASS.test(classes) ? '-' : '';

/** An id inside a code block, and the line that it points at, counted from 0. */
export interface LineAnchor {
  id: string;
  line: number;
}

export interface Code {
  text: string;
  anchors: LineAnchor[];
  language: string | undefined;
}

export const idOf = (node: Node): string => node.id || (node.tag.name === 'a' && node.attribute('name')) || '';

export function idsIn(nodes: Node[], root: Node): string[] {
  const ids = [idOf(root)];
  walk(nodes, root, (node) => void ids.push(idOf(node)));
  return ids.filter(Boolean);
}

/** The lines inside `block`, or those from `start` to `end`, without line numbers or buttons. */
export function codeOf(nodes: Node[], block: Node, start = block.index + 1, end = block.end): Code {
  const anchors: LineAnchor[] = [];
  let code = '';
  let line = 0;
  let atLineStart = true;
  let lineNumber = 0;
  /** An element that is a line has ended, and the markup may or may not add a line feed of its own. */
  let lineEnded = false;
  let edit: Node | undefined;
  const openLines: Node[] = [];
  const changes = new Map<number, string>();
  const write = (text: string): void => {
    if (text === '') return;
    const added = lineEnded && !atLineStart && !text.startsWith('\n') ? `\n${text}` : text;
    code += added;
    for (let at = added.indexOf('\n'); at >= 0; at = added.indexOf('\n', at + 1)) line++;
    atLineStart = text.endsWith('\n');
    lineEnded = false;
  };
  const nextLine = (): number => (lineEnded && !atLineStart ? line + 1 : line);
  const closeEdit = (index: number): void => {
    if (!edit || index < edit.end) return;
    code += edit.tag.name === 'ins' ? '+}' : '-]';
    edit = undefined;
  };
  for (let index = start; index < end; index++) {
    closeEdit(index);
    while ((openLines.at(-1)?.end ?? block.end) <= index) {
      openLines.pop();
      lineEnded = true;
    }
    const node = nodes[index] as Node;
    if (node.tag === TEXT) {
      if (node.size > 0 || !isTableSkeleton(node.parent as Node)) write(node.text);
      continue;
    }
    if (node.hidden) {
      index = node.end - 1;
      continue;
    }
    const isNumber = isLineNumber(nodes, node, lineNumber + 1);
    if (isNumber || isFurniture(nodes, node, block)) {
      if (isNumber) lineNumber++;
      // A gutter holds one line's number, or those of all the lines from here on.
      const isColumn = node.tag.block;
      const ids = idsIn(nodes, node).filter((id) => /\d$/.test(id));
      for (const [step, id] of ids.entries()) anchors.push({ id, line: nextLine() + (isColumn ? step : 0) });
      index = node.end - 1;
      continue;
    }
    if (node.tag.name === 'br') write('\n');
    else if (node.tag.block || (node.className !== '' && LINE_CLASS.test(node.className))) {
      if (!atLineStart && edit?.index !== node.index - 1) write('\n');
      openLines.push(node);
      if (node.className.includes(' ') && LINE_CLASS.test(node.className) && changeOf(node.className))
        changes.set(line, changeOf(node.className));
    } else if (atLineStart && (node.tag.name === 'del' || node.tag.name === 'ins') && endsLine(nodes, node, end)) {
      changes.set(line, changeOf(node.tag.name));
    } else if (!edit && node.size > 0 && !changes.has(line) && block.tag.name !== 'td' && isEdit(nodes, node)) {
      edit = node;
      write(node.tag.name === 'ins' ? '{+' : '[-');
    }
    if (idOf(node)) anchors.push({ id: idOf(node), line: nextLine() });
    if (openLines.at(-1) === node && isEmptyLine(nodes, node)) write('\n');
  }
  closeEdit(end);
  return changes.size > 0
    ? { text: withChanges(code, changes), anchors, language: 'diff' }
    : { text: code, anchors, language: undefined };
}

const isStruck = (node: Node | undefined): boolean => STRUCK_TAGS.has(node?.tag.name ?? '');

/**
 * Part of a line that is struck out, or put in its place. Unmarked, the old and the new would run together, so they get
 * the marks of `git diff --word-diff`. Alone, `ins` only highlights.
 */
const isEdit = (nodes: Node[], node: Node): boolean =>
  node.tag.name === 'ins'
    ? isStruck(siblingBefore(nodes, node)) || isStruck(siblingAfter(nodes, node))
    : isStruck(node);

const endsLine = (nodes: Node[], node: Node, end: number): boolean =>
  node.end >= end || (nodes[node.end] as Node).text.startsWith('\n');

/** Without their marks, an old line and its replacement would read as two statements. */
function withChanges(code: string, changes: Map<number, string>): string {
  const lines = code.split('\n');
  if ([...changes].every(([line, mark]) => lines[line]?.startsWith(mark))) return code;
  return lines.map((text, line) => (changes.get(line) ?? (text && ' ')) + text).join('\n');
}

const isTableSkeleton = ({ tag }: Node): boolean => tag.name === 'tr' || tag.name === 'tbody' || tag.name === 'table';

/** A line element with nothing in it, and no line feed after it to stand for it. */
function isEmptyLine(nodes: Node[], node: Node): boolean {
  const isLine = node.tag.name === 'td' || node.tag.name === 'li' || LINE_CLASS.test(node.className);
  return isLine && node.end === node.index + 1 && !nodes[node.end]?.text.startsWith('\n');
}

/** A box with no telling class that opens a line's own element and holds just the next number. */
function isLineNumber(nodes: Node[], node: Node, number: number): boolean {
  const line = node.parent as Node;
  const standsApart = node.tag.block || nodes[node.end]?.tag.block;
  if (!standsApart || node.index !== line.index + 1 || line.tag.name === 'pre' || line.tag.name === 'code')
    return false;
  return node.end === node.index + 2 && node.end < line.end && nodes[node.index + 1]?.text === String(number);
}

function isFurniture(nodes: Node[], node: Node, block: Node): boolean {
  if (
    node.tag.name === 'button' ||
    (node.tag.name === 'th' && node === titleOf(nodes, block)) ||
    (node.size < block.size && isGutter(nodes, node))
  )
    return true;
  const isFirstCell =
    node.tag.name === 'td' && node.end < (node.parent as Node).end - 1 && node.index <= (node.parent as Node).index + 2;
  return isFirstCell && holdsOnlyNumbers(nodes, node);
}

/** The cell that names the file, above a listing that is laid out as a table. */
export const titleOf = (nodes: Node[], listing: Node): Node | undefined =>
  listing.tag.name === 'table'
    ? nodes.slice(listing.index, listing.index + 4).find(({ tag }) => tag.name === 'th')
    : undefined;
