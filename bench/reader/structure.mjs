// Checks code blocks and tables with parsers that share nothing with the reader: parse5 in, markdown-it out.
import MarkdownIt from 'markdown-it';
import { parse } from 'parse5';

const commonMark = new MarkdownIt({ html: true });
const UNREAD = new Set(['script', 'style', 'template', 'button', 'svg', 'noscript', 'select']);
/** Shorter texts turn up in the expected content by chance. */
const LEAST_LETTERS = 20;

const lettersOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const withoutSpace = (text) => text.replace(/[\s\p{Cc}\p{Cf}]/gu, '');

function textOf(node) {
  if (node.nodeName === '#text') return node.value;
  return UNREAD.has(node.nodeName) ? '' : (node.childNodes ?? []).map(textOf).join('');
}

function findAll(node, names) {
  return (node.childNodes ?? []).flatMap((child) => [
    ...(names.includes(child.nodeName) ? [child] : []),
    ...findAll(child, names),
  ]);
}

const rowsOf = (table) =>
  findAll(table, ['tr'])
    .map((row) =>
      findAll(row, ['td', 'th'])
        .map((cell) => lettersOf(textOf(cell)))
        .filter(Boolean),
    )
    .filter((cells) => cells.length > 0);

/**
 * Lists the page's `pre` elements and grids whose text is in `expectedText`. Code is intact if one fence has all its
 * characters. A table is intact if one Markdown table has each of its body rows, cell by cell.
 */
export function countStructures(html, expectedText, markdown) {
  if (!/<(?:pre|table)/i.test(html)) return [];
  const source = parse(html);
  const output = parse(commonMark.render(markdown));
  const expected = lettersOf(expectedText);
  const isExpected = (node) =>
    lettersOf(textOf(node)).length >= LEAST_LETTERS && expected.includes(lettersOf(textOf(node)));

  const fences = findAll(output, ['pre']).map((fence) => withoutSpace(textOf(fence)));
  const code = findAll(source, ['pre'])
    .filter((pre) => isExpected(pre) && /\D/.test(withoutSpace(textOf(pre))))
    .map((node) => ({
      kind: 'code',
      node,
      intact: [textOf(node), withoutLineNumbers(node)]
        .map(withoutSpace)
        .some((text) => fences.some((fence) => fence.includes(text))),
    }));

  const written = findAll(output, ['table']).map(rowsOf);
  const tables = findAll(source, ['table'])
    .filter((table) => isGrid(table) && isExpected(table))
    .map((node) => ({ kind: 'table', node, intact: written.some((rows) => holdsRows(rows, rowsOf(node))) }));
  return [...code, ...tables];
}

/** Leaves out the elements that hold just 1, 2, 3 and so on in turn. */
function withoutLineNumbers(pre) {
  let line = 1;
  const visit = (node) => {
    if (node.childNodes?.length === 1 && node.childNodes[0].value === String(line)) {
      line++;
      return '';
    }
    return node.childNodes && !UNREAD.has(node.nodeName) ? node.childNodes.map(visit).join('') : textOf(node);
  };
  return visit(pre);
}

/** A table that wraps another, or that frames code, is layout. */
function isGrid(table) {
  return findAll(table, ['table', 'pre']).length === 0 && rowsOf(table).filter((cells) => cells.length > 1).length > 1;
}

/** A spanned cell may be repeated, and two header rows may be merged, so a row need only hold its cells in order. */
function holdsRows(written, rows) {
  const holdsCells = (row, cells) => {
    let column = 0;
    return cells.every((cell) => {
      while (column < row.length && !row[column].includes(cell)) column++;
      return column++ < row.length;
    });
  };
  return rows.every((cells) => written.some((row) => holdsCells(row, cells)));
}
