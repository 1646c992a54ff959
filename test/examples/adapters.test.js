import { expect, test } from 'vitest';
import { runNode } from '../support/index.js';
import { setUp } from '../vendors/harness.js';
import { calling, KEY, searched } from '../vendors/index.js';

const EXAMPLES = [
  ['ai-sdk.js', 'websearch'],
  ['anthropic-sdk.js', 'websearch'],
  ['openai-sdk.js', 'websearch'],
  ['gemini-sdk.js', 'websearch'],
  ['opencli.js', 'web_search'],
];

function runExample(name, { env, vendor }, more) {
  // The AI SDK's provider, unlike Anthropic's own client, wants the version in the base URL.
  const base = name === 'ai-sdk.js' && { ANTHROPIC_BASE_URL: `${vendor.url}/v1` };
  const variables = { ...env, ...base, GEMINI_API_KEY: KEY, WEBREACH_MODEL: 'claude-sonnet-5-5', ...more };
  return runNode([`examples/${name}`], { env: variables });
}

test.each(EXAMPLES)("examples/%s answers with the vendor's search", async (name) => {
  const world = await setUp([searched()]);
  const run = await runExample(name, world);
  expect(run).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^High tide is at 06:12\..*harbour\.example/s),
  });
  expect(world.backend.requests).toEqual([]);
});

test.each(EXAMPLES)('examples/%s answers with %s behind an unknown gateway', async (name, search) => {
  const world = await setUp([calling([search, { query: 'tides' }]), { text: 'At 06:12.' }]);
  const run = await runExample(name, world, { WEBREACH_NATIVE_HOSTS: '' });
  expect(run).toMatchObject({ status: 0, stdout: expect.stringMatching(/^At 06:12\./) });
  expect(world.requests[1].body).toContain('Tide table: high water at 06:12.');
});
