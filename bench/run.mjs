// Runs each `*.bench.mjs` here, one after another. A benchmark default-exports `async ({ shared })` and prints its figures.
import { availableParallelism, cpus } from 'node:os';
import { pathToFileURL } from 'node:url';
import { selectModules } from '../scripts/select-modules.mjs';
import '../test/support/loopback-only.js';

const { shared, modules } = selectModules(import.meta.dirname, '.bench.mjs', 'bench');
console.log(`Node ${process.versions.node}, ${availableParallelism()} cores, ${cpus()[0]?.model}`);

for (const { name, file } of modules) {
  console.log(`\n## ${name}\n`);
  await (await import(pathToFileURL(file))).default({ shared });
}
