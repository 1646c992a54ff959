import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { MODEL_CHARACTERS } from '../../src/core/limits.js';
import { BACKEND_NAMES } from '../../src/search/registry.js';
import { FETCH_DEFAULTS, FETCH_FIELDS, SEARCH_DEFAULTS, SEARCH_FIELDS } from '../../src/tools/definitions.js';
import { ROOT } from '../support/index.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];
const SOURCE = readdirSync(join(ROOT, 'src'), { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => read(join('src', file)))
  .join('\n');

/** The rows of the first table after `heading`, with code marks removed. */
function tableAfter(path, heading) {
  const [table] = /^(\|.*\n)+/m.exec(read(path).split(`${heading}\n`)[1]);
  const cellsOf = (line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.replaceAll('`', '').trim());
  return table.trim().split('\n').slice(2).map(cellsOf);
}

const TAKES = {
  string: ({ longest }) => `text, up to ${longest} characters`,
  integer: ({ minimum, maximum }) => (maximum ? `${minimum} to ${maximum}` : `${minimum} or more`),
  choice: ({ choices }) => choices.join(', '),
  boolean: () => 'true or false',
  domains: () => 'a list of domains',
};

test.each([
  ['websearch', SEARCH_FIELDS, SEARCH_DEFAULTS],
  ['webfetch', FETCH_FIELDS, FETCH_DEFAULTS],
])('the arguments of %s are documented as the code has them', (tool, fields, defaults) => {
  const defaultOf = (name, field) =>
    field.required ? 'required' : String(defaults[name] ?? /Default (\w+)\./.exec(field.description)?.[1] ?? 'none');
  expect(tableAfter('docs/tools.md', `## ${tool}`).map((row) => row.slice(0, 3))).toEqual(
    Object.entries(fields).map(([name, field]) => [name, TAKES[field.kind](field), defaultOf(name, field)]),
  );
});

test('the settings table has every variable that the code reads, and only real options', () => {
  const rows = tableAfter('docs/settings.md', '# Settings');
  const perBackend = BACKEND_NAMES.map((name) => `WEBREACH_${name.toUpperCase()}_URL`);
  const inCode = new Set(SOURCE.match(/(?<=')WEBREACH_[A-Z_]+(?=')/g).filter((name) => !perBackend.includes(name)));
  expect(new Set(rows.map(([name]) => name).filter((name) => /^WEBREACH_[A-Z_]+$/.test(name)))).toEqual(inCode);
  const options = [...rows.map((row) => row[1]), ...tableAfter('docs/library.md', '## Options').map(([name]) => name)];
  expect(options.filter((name) => name && !SOURCE.includes(`\n  ${name}?: `))).toEqual([]);
  expect(rows.find(([name]) => name === 'WEBREACH_MAX_CHARACTERS')[2]).toBe(String(MODEL_CHARACTERS));
});

test('every error code is documented', () => {
  const documented = tableAfter('docs/library.md', '## Errors').flatMap(([codes]) => codes.split(', '));
  expect(documented.sort()).toEqual(
    read('src/core/errors.ts')
      .match(/(?<=\| ')\w+/g)
      .sort(),
  );
});

test('the README lists every page', () => {
  expect(PAGES.slice(1).filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const slugsOf = (path) =>
    read(path)
      .match(/(?<=^#+ ).*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
  const broken = new MarkdownIt()
    .parse(read(page), {})
    .flatMap((token) => token.children ?? [])
    .flatMap((token) => token.attrGet('href') ?? [])
    .filter((href) => {
      if (href.startsWith('http')) return false;
      const [file, fragment] = href.split('#');
      const path = file ? join(dirname(page), file) : page;
      return !existsSync(join(ROOT, path)) || (fragment && !slugsOf(path).includes(fragment));
    });
  expect(broken).toEqual([]);
});
