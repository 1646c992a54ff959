import { holdsOnlyNumbers, isGutter } from '../blocks/code-blocks.js';
import { TEXT } from '../parse/tags.js';
import type { Node } from '../parse/tree.js';
import { backticksFor } from './escape.js';
import type { Rendering } from './rendering.js';

const LANGUAGE_CLASS =
  /(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|brush:\s?|sourceCode\s|src-|hljs\s(?!lang))([\w+#-]{1,24})(?=[\s;]|$)/;
const NOT_A_LANGUAGE =
  /^(?:none|default|plain|plaintext|text|txt|nohighlight|undefined|null|auto|wrap|wrapper|container|code|notranslate|[a-z]{2}-[a-z]{2})$/;
const LINE_CLASS = /(?:^|\s)(?:line|[\w-]{0,20}code-line|token-line|cm-line|ec-line)(?:\s|$)/;
/** Highlighters name the language on the block, just inside it, or on a wrapper this far out. */
const WRAPPERS = 3;

export function renderCode({ nodes, markdown }: Rendering, block: Node): string {
  const code = trimBlankLines(codeOf(nodes, block).replaceAll('\u00a0', ' '));
  if (!markdown || code === '') return code;
  const fence = backticksFor(code.includes('```') ? code : '', 3);
  return `${fence}${languageOf(nodes, block)}\n${code}\n${fence}`;
}

function codeOf(nodes: Node[], block: Node): string {
  let code = '';
  let atLineStart = true;
  let lineNumber = 0;
  /** An element that is a line has ended, and the markup may or may not add a line feed of its own. */
  let lineEnded = false;
  const openLines: Node[] = [];
  const write = (text: string): void => {
    if (text === '') return;
    code += lineEnded && !atLineStart && !text.startsWith('\n') ? `\n${text}` : text;
    atLineStart = text.endsWith('\n');
    lineEnded = false;
  };
  for (let index = block.index + 1; index < block.end; index++) {
    while ((openLines.at(-1)?.end ?? block.end) <= index) {
      openLines.pop();
      lineEnded = true;
    }
    const node = nodes[index] as Node;
    if (node.tag === TEXT) {
      if (node.size > 0 || !isTableSkeleton(node.parent as Node)) write(node.text);
    } else if (node.hidden || isFurniture(nodes, node, block)) index = node.end - 1;
    else if (isLineNumber(nodes, node, lineNumber + 1)) {
      lineNumber++;
      index = node.end - 1;
    } else if (node.tag.name === 'br') write('\n');
    else if (node.tag.block || (node.className !== '' && LINE_CLASS.test(node.className))) {
      if (!atLineStart) write('\n');
      if (isEmptyLine(nodes, node)) write('\n');
      openLines.push(node);
    }
  }
  return code;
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
  if (node.tag.name === 'button' || (node.size < block.size && isGutter(nodes, node))) return true;
  const isFirstCell =
    node.tag.name === 'td' && node.end < (node.parent as Node).end - 1 && node.index <= (node.parent as Node).index + 2;
  return isFirstCell && holdsOnlyNumbers(nodes, node);
}

function trimBlankLines(code: string): string {
  const trimmed = code.trimEnd();
  return trimmed.slice(trimmed.lastIndexOf('\n', trimmed.length - trimmed.trimStart().length) + 1);
}

export function languageOf(nodes: Node[], block: Node): string {
  const inner = nodes.slice(block.index, block.end).filter(({ tag }) => tag.name === 'code' || tag.name === 'pre');
  const candidates = [block, ...inner.slice(0, 4)];
  for (let outer = block.parent, step = 0; outer && step < WRAPPERS; outer = outer.parent, step++)
    candidates.push(outer);
  for (const node of candidates) {
    const named =
      node.attribute('data-language') ??
      node.attribute('data-lang') ??
      node.attribute('language') ??
      LANGUAGE_CLASS.exec(node.className.slice(0, 500))?.[1] ??
      (node.tag.name === 'pre' ? node.attribute('lang') : undefined);
    const language = named?.slice(0, 30).toLowerCase();
    if (language && /^[\w+#-]{1,24}$/.test(language) && !NOT_A_LANGUAGE.test(language)) return language;
  }
  return '';
}
