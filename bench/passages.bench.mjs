// How often 2,000 characters chosen for a question hold its answer, beside a plain cap; and how the search scales.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { viewDocument } from '../dist/reader/view.js';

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

/** The least CPU time of three searches, in milliseconds. */
function searchTime(content) {
  const times = Array.from({ length: 3 }, () => {
    const before = process.cpuUsage();
    viewDocument({ title: '', content, headings: [], anchors: [], notes: [] }, { query: 'When was buoy 4172 moved?' });
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

function printScaling() {
  const shapes = {
    prose: (n) => `Buoy ${n} lies off the north quay. The keeper checks its chain every spring.\n\n`,
    'one-line JSON': (n) => `{"id":${n},"kind":"buoy","place":"north quay"},`,
  };
  console.log('\n| page | ms at 0.5 MB | ms at 5 MB | ratio |\n| --- | --: | --: | --: |');
  for (const [name, record] of Object.entries(shapes)) {
    const text = Array.from({ length: 120_000 }, (_, n) => record(n)).join('');
    const [large, small] = [5_000_000, 500_000].map((size) => searchTime(text.slice(0, size)));
    console.log(`| ${name} | ${small.toFixed(0)} | ${large.toFixed(0)} | ${(large / small).toFixed(1)} |`);
  }
}

export default async function passages({ shared }) {
  printRecall(shared);
  printScaling();
}
