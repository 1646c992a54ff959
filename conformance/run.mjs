// Runs each `*.suite.mjs` here against real recordings and pages. A suite default-exports
// `async ({ shared, check })`, and awaits `check(name, work)` for each case; a case fails by throwing.
import { pathToFileURL } from 'node:url';
import { selectModules } from '../scripts/select-modules.mjs';
import { escapes } from '../test/support/loopback-only.js';

const { shared, modules } = selectModules(import.meta.dirname, '.suite.mjs', 'conformance');
const total = { passed: 0, failed: 0 };

for (const { name, file } of modules) {
  const counts = { passed: 0, failed: 0 };
  const check = async (title, work) => {
    try {
      await work();
      if (escapes.length > 0) throw new Error(`Tried to leave loopback: ${escapes.splice(0)}`);
      counts.passed++;
    } catch (error) {
      counts.failed++;
      console.log(`FAIL ${name}: ${title}\n  ${String(error?.message ?? error).replaceAll('\n', '\n  ')}`);
    }
  };
  await (await import(pathToFileURL(file))).default({ shared, check });
  console.log(`${name}: ${counts.passed} passed, ${counts.failed} failed`);
  total.passed += counts.passed;
  total.failed += counts.failed;
}

console.log(`conformance: ${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 || total.passed === 0 ? 1 : 0;
