// How often 2,000 characters chosen for a question hold its answer, beside a plain cap; and how the search scales.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { readHtml } from '../dist/reader/read-html.js';
import { viewDocument } from '../dist/reader/view/view.js';

function score(shared, picker) {
  const folder = join(shared, 'corpus/questions');
  const files = readdirSync(folder).filter((file) => file.endsWith('.json.gz'));
  const scorer = join(shared, 'tools/score-passages.mjs');
  const args = [scorer, join(import.meta.dirname, 'passages', picker), ...files.map((file) => join(folder, file))];
  return JSON.parse(execFileSync(process.execPath, [...args, '--json'], { encoding: 'utf8' }));
}

function printRecall(shared) {
  const capped = score(shared, 'plain-cap.mjs');
  console.log('| questions | plain cap | with `query` | ms a question |\n| --- | --: | --: | --: |');
  for (const [index, { set, recall, ms }] of score(shared, 'with-query.mjs').entries()) {
    console.log(`| ${set} | ${capped[index].recall.toFixed(3)} | ${recall.toFixed(3)} | ${ms.toFixed(1)} |`);
  }
}

/** The least CPU time of three runs, in milliseconds. */
function leastTime(work) {
  const times = Array.from({ length: 3 }, () => {
    const before = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

export function printScaling() {
  const query = 'When was buoy 4172 moved?';
  const table = { kind: 'table' };
  const source = (text, syntax) => ({ syntax, blocks: [{ kind: 'source', place: 'main', text }] });
  const shapes = {
    prose: (ns) => source(ns.map((n) => `Buoy ${n} lies off the north quay.\n\n`).join(''), 'text'),
    JSON: (ns) => source(JSON.stringify(ns.map((id) => ({ id, kind: 'buoy', place: 'north quay' }))), 'json'),
    table: (ns) => ({
      blocks: ns.map((n) => ({ kind: 'row', place: 'main', parent: table, text: `buoy\t${n}\tnorth quay` })),
    }),
  };
  console.log('\n| page | ms for 20,000 records | ms for 200,000 | ratio |\n| --- | --: | --: | --: |');
  for (const [name, documentOf] of Object.entries(shapes)) {
    const [large, small] = [200_000, 20_000].map((length) => {
      const document = { title: '', notes: [], ...documentOf(Array.from({ length }, (_, n) => n)) };
      return leastTime(() => viewDocument(document, { query }));
    });
    console.log(`| ${name} | ${small.toFixed(0)} | ${large.toFixed(0)} | ${(large / small).toFixed(1)} |`);
  }
}

export function printCost(shared) {
  const folder = join(shared, 'corpus/manuals');
  const files = readdirSync(folder).filter((file) => file.endsWith('.html.gz'));
  const pages = files.map((file) => gunzipSync(readFileSync(join(folder, file))).toString());
  const [plain, searched, outlined] = [
    {},
    { query: 'How do I change the default value of an option?' },
    { view: 'outline' },
  ].map((options) =>
    leastTime(() => pages.map((html) => readHtml(html, { url: 'https://docs.example/page', ...options }))),
  );
  const [query, outline] = [searched, outlined].map((time) => (time / plain).toFixed(2));
  console.log(`\nOn the manuals, a query takes ${query} times the CPU of a plain reading, and an outline ${outline}.`);
}

export default async function passages({ shared }) {
  printRecall(shared);
  printScaling();
  printCost(shared);
}
