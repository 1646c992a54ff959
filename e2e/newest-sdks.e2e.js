// The newest majors of the AI SDK and of OpenAI's client need Node 22, so the development dependencies stand below
// them. This runs the examples on those majors. Only npm leaves loopback.
import { execFileSync } from 'node:child_process';
import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runNode, scratchFolder } from '../test/support/index.js';
import { setUp } from '../test/vendors/harness.js';
import { calling, searched } from '../test/vendors/index.js';
import { NEWER_NODE } from './support.js';

test.each([
  ['ai-sdk.js', ['ai@7.1.5', '@ai-sdk/anthropic@4.0.119']],
  ['openai-sdk.js', ['openai@7']],
])('examples/%s answers on both routes with %j', async (name, packages) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  execFileSync('npm', ['install', '--no-audit', '--loglevel=error', ...packages], { cwd });
  symlinkSync(ROOT, join(cwd, 'node_modules/webreach'));
  cpSync(join(ROOT, 'examples', name), join(cwd, name));

  for (const [steps, more] of [
    [[searched('At 06:12.')], {}],
    [[calling(['websearch', { query: 'tides' }]), { text: 'At 06:12.' }], { WEBREACH_NATIVE_HOSTS: '' }],
  ]) {
    const world = await setUp(steps);
    const env = { ...world.env, ANTHROPIC_BASE_URL: `${world.vendor.url}/v1`, ...more };
    const run = await runNode([name], { env, cwd, node: NEWER_NODE });
    expect(run).toMatchObject({ status: 0, stdout: expect.stringMatching(/^At 06:12\..*http/s) });
    expect(world.backend.requests).toHaveLength(steps.length - 1);
  }
});
