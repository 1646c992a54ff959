import { cleanLine } from '../metadata.js';
import { TEXT } from './tags.js';
import { Node, siblingAfter, siblingBefore, textOf, walk } from './tree.js';

/** A label is a few words. Longer text that only a screen reader gets could be orders for a model. */
const LONGEST_LABEL = 40;
/** In nodes: an icon with its wrappers and its label. */
const LARGEST_ICON = 16;
const WRAPPERS = 4;
const WORD = /[\p{L}\p{N}]/u;
const ICON_CLASS = /icon|symbols|(?:^|\s)(?:fa|bi)-/i;
/** What the file was called, as in `video-play`, and not what it means. */
const FILE_LABEL = /[Ii]con|[Ll]ogo|^[a-z]+(?:[-_][a-z]+)+$/;
const YES_CLASS = /[\s_-](?:check|checkmark|tick)(?:[\s_-]|$)/;
const NO_CLASS = /[\s_-](?:times|xmark|cross)(?:[\s_-]|$)|(?:icon|bi|lucide)-x(?:[\s_-]|$)/;
const STATES: [RegExp, string][] = [
  [/issue-closed|pull-request-closed|pull-request.*\bred\b|\bred\b.*pull-request/, 'Closed:'],
  [/pull-request-draft/, 'Draft:'],
  [/git-merge(?!-)/, 'Merged:'],
  [/issue-open|git-pull-request/, 'Open:'],
];
/** What decides how a drawing looks. Its ids, and the `url(#id)` that name them, differ from copy to copy. */
const LOOKS =
  /<\w+|[\s:](?:d|points|href|fill|stroke|color|style|class|transform|[xy][12])=(?!["']?url)(?:"[^"]*|'[^']*|[^\s>]*)/g;
const TEXT_FIELD = /^(?:text|url)?$/i;
/** Pictures this small, in pixels, are icons, spacers and trackers. */
export const ICON_SIZE = 32;

export const isCell = (node: Node): boolean =>
  node.tag.name === 'td' || node.tag.name === 'th' || (node.attribute('role')?.endsWith('cell') ?? false);

/** Shows a screen reader's text in place of the icon beside it, since the icon has no words. */
export function showIconText(nodes: Node[], label: Node): void {
  const parent = label.parent as Node;
  if (label.end - label.index > LARGEST_ICON || !isLabel(textOf(nodes, label).trim())) return;
  const icon = [siblingBefore(nodes, label), siblingAfter(nodes, label)].find((node) => node && isIcon(nodes, node));
  if (!icon && !(ICON_CLASS.test(parent.className) && isWordless(nodes, parent))) return;
  const control = controlAround(label);
  // Beside a link's own words it is a hint, such as "opens in a new tab". In a link within the page, it is a permalink.
  if (control && (!/^[^#]/.test(control.attribute('href') ?? '') || !isWordless(nodes, control))) return;
  if (icon) icon.hidden = true;
  label.hidden = false;
  padWords(nodes, label);
}

/** Gives words to a drawing that calls itself a picture, such as a row of stars. */
export function labelPicture(nodes: Node[], picture: Node): void {
  if (nodes[picture.index] !== picture) return;
  if (picture.hidden || picture.tag.name === 'img' || picture.attribute('aria-hidden') === 'true') return;
  const label = cleanLine(picture.attribute('aria-label') ?? picture.attribute('title') ?? '');
  if (!isLabel(label) || FILE_LABEL.test(label) || picture.end - picture.index > LARGEST_ICON) return;
  if (textOf(nodes, picture).trim() !== '' || controlAround(picture) || holdsImage(nodes, picture)) return;
  replaceWithText(nodes, picture, label);
}

/** Gives words to the icon that is all a tracker says of an issue's state, and to a field that only shows a value. */
export function showFact(nodes: Node[], node: Node): void {
  if (node.hidden || nodes[node.index] !== node) return;
  if (node.tag.name === 'input') {
    if (node.attribute('readonly') === undefined || !TEXT_FIELD.test(node.attribute('type') ?? '')) return;
    const value = cleanLine(node.attribute('value') ?? '');
    if (value !== '') replaceWithText(nodes, node, value);
    return;
  }
  const state = /issue-|git-/.test(node.className) && STATES.find(([pattern]) => pattern.test(node.className))?.[1];
  if (state && !controlAround(node) && isWordless(nodes, node.parent as Node)) replaceWithText(nodes, node, state);
}

/** The yes or no of an icon that opens a list item. Without it, what is missing would read as present. */
export function markOfItem(nodes: Node[], icon: Node): string {
  const item = icon.parent as Node;
  if (item.tag.name !== 'li' || item.size === 0 || siblingBefore(nodes, icon)) return '';
  const label = icon.tag.name === 'svg' ? cleanLine(icon.attribute('aria-label') ?? '') : '';
  return isLabel(label) && !FILE_LABEL.test(label) ? `(${label})` : markOf(icon);
}

/** Comparison tables say yes and no with icons. `spoken` holds the elements that only a screen reader gets. */
export function labelCells(nodes: Node[], cells: Node[], spoken: Set<Node>): void {
  const numbers = new Map<string, number>();
  const unlabelled = new Map<Node, number>();
  cells.forEach((cell) => {
    if (!labelCell(nodes, cell, spoken)) return;
    const look = nodes
      .slice(cell.index + 1, cell.end)
      .map(lookOf)
      .join('');
    if (!numbers.has(look)) numbers.set(look, numbers.size + 1);
    unlabelled.set(cell, numbers.get(look) as number);
  });
  // Nothing says what they show, but a cell must not look empty, and a tick must not read the same as a cross.
  for (const [cell, number] of unlabelled)
    if (nodes[cell.index] === cell) replaceWithText(nodes, cell, numbers.size > 1 ? `(icon ${number})` : '(icon)');
}

const lookOf = (node: Node): string =>
  node.tag.name === 'svg'
    ? `<${node.attribute('content')?.split('</svg', 1)[0]?.match(LOOKS)}>`
    : node.className + (node.attribute('style') ?? '');

/** Returns whether the cell is left with only a drawing, which nothing labels. */
function labelCell(nodes: Node[], cell: Node, spoken: Set<Node>): boolean {
  if (nodes[cell.index] !== cell || cell.end === cell.index + 1 || !isWordless(nodes, cell)) return false;
  const hasGlyph = textOf(nodes, cell).trim() !== '';
  let hasDrawing = false;
  for (let index = cell.index; index < cell.end; index++) {
    const node = nodes[index] as Node;
    const isSpoken = spoken.has(node);
    if (node.tag.name === 'button' || isPermalink(node) || (node.hidden && !isSpoken && !hasLabel(node))) {
      index = node.end - 1;
      continue;
    }
    const label = cleanLine(isSpoken ? textOf(nodes, node) : hasGlyph ? '' : labelOf(node) || ligatureOf(nodes, node));
    if (isLabel(label) || (label !== '' && label.length <= 3)) {
      // A link keeps its place, and so its address.
      const link = controlAround(node);
      replaceWithText(nodes, link && link.index > cell.index ? link : cell, label);
      return false;
    }
    hasDrawing ||= node.tag.name === 'svg' && !controlAround(node);
  }
  return hasDrawing && !hasGlyph;
}

/** An icon font's ligature is hidden as text, but its label or name still counts. */
const hasLabel = (node: Node): boolean => node.className.includes('material-');

function ligatureOf(nodes: Node[], node: Node): string {
  const name = hasLabel(node) ? textOf(nodes, node).trim() : '';
  return /^(?:done|check)/.test(name) ? '✓' : /^(?:close|clear|cancel)$/.test(name) ? '✗' : name && `(${name})`;
}

function labelOf(node: Node): string {
  const { name } = node.tag;
  if (name === 'input') {
    if (!/^(?:checkbox|radio)$/i.test(node.attribute('type') ?? '')) return '';
    return node.attribute('checked') === undefined ? '[ ]' : '[x]';
  }
  if (name === 'img')
    return Number.parseInt(node.attribute('width') ?? '', 10) <= ICON_SIZE ? (node.attribute('alt') ?? '') : '';
  const label = node.attribute('aria-label') ?? (name === 'a' ? undefined : node.attribute('title'));
  return label || markOf(node);
}

const markOf = ({ className }: Node): string => (YES_CLASS.test(className) ? '✓' : NO_CLASS.test(className) ? '✗' : '');

const isLabel = (text: string): boolean => text.length <= LONGEST_LABEL && WORD.test(text);

const isPermalink = (node: Node): boolean => node.attribute('href')?.startsWith('#') === true;

function isWordless(nodes: Node[], node: Node): boolean {
  if (node.end - node.index > LARGEST_ICON) return false;
  for (let index = node.index + 1; index < node.end; index++) {
    const inner = nodes[index] as Node;
    if (inner.hidden) index = inner.end - 1;
    else if (inner.tag === TEXT ? inner.size > 0 && WORD.test(inner.text) : isLargeImage(inner)) return false;
  }
  return true;
}

const isLargeImage = (node: Node): boolean =>
  node.tag.name === 'img' &&
  node.attribute('alt') !== '' &&
  !(Number.parseInt(node.attribute('width') ?? '', 10) <= ICON_SIZE);

const holdsImage = (nodes: Node[], node: Node): boolean =>
  nodes.slice(node.index, node.end).some(({ tag }) => tag.name === 'img');

function isIcon(nodes: Node[], node: Node): boolean {
  if (node.tag.name === 'img') return node.attribute('alt') === '';
  const isDrawn =
    node.tag.name === 'svg' || node.attribute('aria-hidden') === 'true' || ICON_CLASS.test(node.className);
  return isDrawn && (node.hidden ? node.className.includes('material-') : isWordless(nodes, node));
}

function controlAround(node: Node): Node | undefined {
  for (let outer: Node | undefined = node, step = 0; outer && step <= WRAPPERS; outer = outer.parent, step++) {
    const { name } = outer.tag;
    if (name === 'a' || name === 'button' || name === 'label' || name === 'summary') return outer;
  }
  return undefined;
}

/** The icon took up room, so its words must not touch their neighbours. */
function padWords(nodes: Node[], label: Node): void {
  walk(nodes, label, (node) => {
    if (node.tag === TEXT) node.text = ` ${node.text} `;
  });
}

/** The array cannot grow, so the text takes the place of the first node inside `element`, or else of `element`. */
export function replaceWithText(nodes: Node[], element: Node, label: string): void {
  const isEmpty = element.end === element.index + 1;
  const text = new Node(TEXT, isEmpty ? element.parent : element);
  text.index = isEmpty ? element.index : element.index + 1;
  text.end = text.index + 1;
  text.text = ` ${label} `;
  text.size = label.length;
  nodes[text.index] = text;
  for (const inner of nodes.slice(text.end, element.end)) {
    inner.hidden = true;
    if (inner.parent?.index === text.index) inner.parent = element;
  }
}
