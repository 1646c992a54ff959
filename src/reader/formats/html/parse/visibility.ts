import { foldedRows, isFoldedBox } from './folded.js';
import { markFormula, mayBeFormula } from './formulas.js';
import { isCell, labelCells, labelPicture, showFact, showIconText } from './icons.js';
import { COLLAPSED_STYLE, KEEPS_LINES_STYLE, matchesAny, readStyleSheets } from './style-sheets.js';
import { TEXT } from './tags.js';
import { type Node, type Tree, textOf } from './tree.js';

const OFF_SCREEN_STYLE = /(?:^|[;\s])(?:left|top|text-indent|margin-left)\s*:\s*-(?:\d{4}|999)/i;
// Containers set these to close gaps or to fade in, so they hide only an element's own text.
const NO_INK_STYLE = /(?:^|[;\s])(?:font-size\s*:\s*0(?:px|pt|r?em|%)?|opacity\s*:\s*0)\s*(?:;|!|$)/i;
const ANIMATED_STYLE = /transform|transition|animation|will-change/i;

const NOTABLE_CLASS =
  /hid|none|sr-|srOnly|reader|link|anchor|copy|clipboard|edit|icons|symbols|invisible|numbers|pre-|-pre|modal|katex-h|MathJax/;
const COLLAPSED_CLASS = /(?:^|\s)(?:(?:tw[-:]|u-|is-)?!?(?:hidden|invisible)!?|d-none)(?:\s|$)/;
const SHOWN_AT_SOME_WIDTH =
  /:(?:tw-)?!?(?:block|flex|grid|inline|table|visible|contents)|\bd-(?:sm|md|lg|xl|xxl)-(?!none)/;
const SCREEN_READER_CLASS =
  /(?:^|\s)(?:(?:tw[-:])?sr-only|(?:[a-z]+-)?visually-?hidden|screen-reader-(?:text|only)|element-invisible|u-srOnly)(?:\s|$)/;
const MODAL_CLASS = /(?:^|\s)modal(?:\s|$)/;
const OPEN_CLASS = /(?:^|[\s-])(?:show|in|open|active|visible)(?:\s|$)/;
const KEEPS_LINES_CLASS = /(?:^|[\s:-])(?:pre-(?:wrap|line)|whitespace-pre)(?:\s|$)/;
// Heading permalinks, copy buttons and icon ligatures.
const NEVER_TEXT_CLASS = new RegExp(
  `(?:^|\\s)(?:${[
    'headerlink|hash-link|mw-editsection|mw-cite-backlink',
    'copy-?(?:button|btn|code|code-button|to-clipboard)|code-copy|clipboard-button',
    'material-icons(?:-\\w+)?|material-symbols-\\w+',
  ].join('|')})(?:\\s|$)`,
);
const PANEL_CLASS =
  /accordion|collaps|faq|answer|spoiler|toggle|tab-?_?(?:pane|content|item|body)|tabs?_{1,2}(?:pane|content)/i;

/** In nodes. */
const SMALL_ELEMENT = 12;
/** Below this much visible text, a page may be a placeholder for what it hides. */
const PLACEHOLDER_SIZE = 300;

/** Sets `hidden` on what a visitor would never get to see, and `size` and `keepsLines` on every element. */
export function markHidden({ nodes, resources }: Tree): void {
  const { hidden: selectors, keepLines } = readStyleSheets(resources);
  const hasSheets = selectors.size + keepLines.size > 0;
  const controlled = new Set<string>();
  const collapsed: Node[] = [];
  const noscripts: Node[] = [];
  const spoken = new Set<Node>();
  const pictures: Node[] = [];
  const facts: Node[] = [];
  const cells: Node[] = [];
  const modals: Node[] = [];
  const formulas: Node[] = [];
  nodes.forEach((node) => {
    if (node.tag === TEXT) return;
    if (!hasSheets && isOrdinary(node)) {
      node.keepsLines = node.parent?.keepsLines === true;
      return;
    }
    node.keepsLines = keepsLines(node, keepLines);
    if (mayBeFormula(node)) formulas.push(node);
    if (isCell(node)) cells.push(node);
    else if (node.attribute('role') === 'img') pictures.push(node);
    else if (node.tag.name === 'svg' || node.tag.name === 'input') facts.push(node);
    const control = node.attribute('aria-controls');
    if (control) controlled.add(control);
    if (node.tag.name === 'noscript' || node.tag.name === 'noframes') noscripts.push(node);
    else if (node.tag.name === 'dialog' && node.attribute('open') === undefined) node.hidden = true;
    else if (node.attributes || node.className || node.id || node.tag.name === 'button') {
      const state = stateOf(nodes, node);
      if (state === 'collapsed' || (selectors.size > 0 && isHiddenBySheet(node, selectors))) collapsed.push(node);
      else node.hidden ||= state !== 'shown';
      if (state === 'spoken') spoken.add(node);
      else if (isClosedModal(node)) modals.push(node);
    }
  });
  const folded = foldedRows(nodes, collapsed);
  collapsed.forEach((node) => {
    node.hidden ||=
      !folded.has(node) && !opensOnClick(node, controlled) && !wrapsFormula(nodes, node) && !isFoldedBox(nodes, node);
  });
  for (const node of noscripts) node.hidden = true;
  for (const node of formulas) markFormula(nodes, node);
  spoken.forEach((node) => void showIconText(nodes, node));
  labelCells(nodes, cells, spoken);
  for (const node of pictures) labelPicture(nodes, node);
  facts.forEach((node) => void showFact(nodes, node));
  measure(nodes);

  const visible = (nodes[0] as Node).size;
  const revealed = [
    ...noscripts.filter((node) => node.size > Math.max(PLACEHOLDER_SIZE, visible)),
    ...(visible < PLACEHOLDER_SIZE ? cloakedPage(nodes, collapsed) : []),
  ];
  for (const node of revealed) node.hidden = false;
  // A short one is a prompt, such as "You have already voted", which is not true until it opens. A long one is content.
  const prompts = modals.filter((node) => !node.hidden && node.size < Math.min(PLACEHOLDER_SIZE, visible / 2));
  for (const node of prompts) node.hidden = true;
  if (revealed.length === 0 && prompts.length === 0) return;
  nodes.forEach((node) => {
    if (node.tag !== TEXT) node.size = 0;
  });
  measure(nodes);
}

/** Most elements have nothing that could hide them or change their text. */
const isOrdinary = ({ tag, className, hasRareAttribute }: Node): boolean =>
  tag.ordinary && !hasRareAttribute && (className === '' || !NOTABLE_CLASS.test(className));

function keepsLines(node: Node, selectors: Set<string>): boolean {
  const style = node.attribute('style');
  if (style?.includes('white-space')) return KEEPS_LINES_STYLE.test(style);
  if (node.tag.name === 'pre' || node.parent?.keepsLines) return true;
  return (
    (node.className.includes('pre') && KEEPS_LINES_CLASS.test(node.className)) ||
    (selectors.size > 0 && matchesAny(node, selectors))
  );
}

/** `spoken` is for screen readers alone, and a script may show what is `collapsed`. */
function stateOf(nodes: Node[], node: Node): 'shown' | 'collapsed' | 'spoken' | 'never' {
  const { className } = node;
  if (className && NOTABLE_CLASS.test(className)) {
    if (SCREEN_READER_CLASS.test(className) && !holdsContent(nodes, node)) return 'spoken';
    if (NEVER_TEXT_CLASS.test(className) && !holdsContent(nodes, node)) return 'never';
    // Line numbers in a column of their own, beside the code.
    if (className.includes('line-numbers') && node.attribute('aria-hidden') === 'true') return 'never';
    if (COLLAPSED_CLASS.test(className) && !SHOWN_AT_SOME_WIDTH.test(className)) return 'collapsed';
  }
  const hidden = node.attribute('hidden');
  if (hidden !== undefined && hidden !== 'until-found') return 'collapsed';
  const style = node.attribute('style');
  if (style) {
    if (COLLAPSED_STYLE.test(style)) return 'collapsed';
    if (OFF_SCREEN_STYLE.test(style)) return 'never';
    if (node.end === node.index + 2 && NO_INK_STYLE.test(style) && !ANIMATED_STYLE.test(style)) {
      return nodes[node.index + 1]?.tag === TEXT ? 'never' : 'shown';
    }
  }
  return isCopyButton(nodes, node) ? 'never' : 'shown';
}

/** The usual CSS frameworks hide this class in a linked sheet, until a script opens it. */
const isClosedModal = (node: Node): boolean =>
  MODAL_CLASS.test(node.className) && !OPEN_CLASS.test(node.className) && !node.attribute('style')?.includes('display');

/** Scripts often show what a sheet hides, so this is trusted only for an element about the size of a paragraph. */
function isHiddenBySheet(node: Node, selectors: Set<string>): boolean {
  return (
    node.end - node.index <= SMALL_ELEMENT &&
    !node.attribute('style')?.includes('display') &&
    matchesAny(node, selectors)
  );
}

/** The same classes turn up on a code block that has a copy button, and on a headline that a logo stands in for. */
function holdsContent(nodes: Node[], node: Node): boolean {
  const opening = nodes.slice(node.index, Math.min(node.end, node.index + SMALL_ELEMENT));
  return opening.some(({ tag }) => tag.level === 1 || tag.name === 'pre' || tag.name === 'code' || tag.name === 'math');
}

function isCopyButton(nodes: Node[], node: Node): boolean {
  if (node.tag.name !== 'button' || node.end - node.index > SMALL_ELEMENT || holdsContent(nodes, node)) return false;
  return /^\s*(?:copy|copied)\b/i.test(node.attribute('aria-label') ?? textOf(nodes, node));
}

/** A tab or an accordion's panel. */
function opensOnClick(node: Node, controlled: Set<string>): boolean {
  const role = node.attribute('role');
  if (role === 'tabpanel') return true;
  if (role === 'dialog' || role === 'menu' || role === 'listbox' || node.tag.name === 'p') return false;
  return controlled.has(node.id) || PANEL_CLASS.test(node.className);
}

/** Pages that draw a formula keep its MathML out of sight, beside the drawing. */
function wrapsFormula(nodes: Node[], node: Node): boolean {
  const first = nodes[node.index + (nodes[node.index + 1]?.tag === TEXT ? 2 : 1)];
  return first?.tag.name === 'math' && first.parent === node && first.end >= node.end - 1;
}

/** Some pages hide their whole body until a script has run. The headline or the main landmark gives them away. */
function cloakedPage(nodes: Node[], collapsed: Node[]): Node[] {
  const landmark = nodes.find(({ tag }) => tag.name === 'main' || tag.level === 1);
  if (!landmark) return [];
  return collapsed.filter(
    (node) => node.size > PLACEHOLDER_SIZE && node.index <= landmark.index && landmark.index < node.end,
  );
}

/** Adds each node's size to the elements around it. */
function measure(nodes: Node[]): void {
  for (let index = nodes.length - 1; index > 0; index--) {
    const node = nodes[index] as Node;
    if (!node.hidden) (node.parent as Node).size += node.size;
  }
}
