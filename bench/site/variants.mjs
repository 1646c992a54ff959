// Copies of unpacked manuals that each have one kind of index at most, to show what that kind gains.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readHtml } from '../../dist/index.js';

const ORIGIN = 'https://manual.example';
const OWN_INDEXES = ['bookindex.html', 'search'];
/** For each manual, the indexes that it is tried with. PostgreSQL's whole text is over the cap on an index. */
const VARIANTS = {
  postgres: ['none', 'bookindex.html', 'sitemap.xml', 'llms.txt'],
  node: ['none', 'llms.txt', 'llms-full.txt'],
  drf: ['none', 'search'],
};

/** No Debian manual has the files for programs, so they are made from its pages, as a site's generator would. */
function writeIndexes(index, from, to) {
  if (!/\.(?:txt|xml)$/.test(index)) return;
  const names = readdirSync(from).filter((name) => name.endsWith('.html') && !/^(?:all|bookindex)\./.test(name));
  const pages = names.map((name) => ({
    url: `${ORIGIN}/${name}`,
    ...readHtml(readFileSync(join(from, name), 'utf8'), { urls: 'none' }),
  }));
  const write = (name, line) => writeFileSync(join(to, name), pages.map(line).join('\n'));
  if (index === 'sitemap.xml') return write(index, ({ url }) => `<url><loc>${url}</loc></url>`);
  const summaryOf = (content) => /^[A-Z].{40,200}/m.exec(content)?.[0] ?? '';
  write('llms.txt', ({ url, title, content }) => `- [${title}](${url}): ${summaryOf(content)}`);
  if (index === 'llms-full.txt') write(index, ({ url, content }) => `Source: ${url}\n\n${content}\n`);
}

/** Gives the folders that `score-site.mjs` takes. */
export function makeVariants(questions, manuals) {
  const folder = join(manuals, 'variants');
  rmSync(folder, { recursive: true, force: true });
  const sites = JSON.parse(readFileSync(join(questions, 'sites.json'), 'utf8'));
  const variants = {};
  for (const [manual, indexes] of Object.entries(VARIANTS)) {
    const from = join(manuals, manual, sites[manual].root);
    for (const index of indexes) {
      const name = `${manual}-${index}`;
      mkdirSync(join(folder, name), { recursive: true });
      for (const file of readdirSync(from).filter((file) => file === index || !OWN_INDEXES.includes(file)))
        symlinkSync(join(from, file), join(folder, name, file));
      writeIndexes(index, from, join(folder, name));
      copyFileSync(join(questions, `${manual}.jsonl`), join(folder, `${name}.jsonl`));
      variants[name] = { root: '.', origin: ORIGIN };
    }
  }
  writeFileSync(join(folder, 'sites.json'), JSON.stringify(variants));
  return { questions: folder, manuals: folder };
}
