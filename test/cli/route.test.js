import { expect, test } from 'vitest';
import { routeSearch } from '../../src/index.js';
import { runCli } from '../support/index.js';

test.each([
  [['grok-4.7'], {}, /Search +native\n.*api\.x\.ai\nDeclares +\{"type":"web_search"\}/s],
  [['gpt-5.5', '--wire', 'chat'], {}, /Search +client\nWhy .*chat wire.*Backends +parallel, exa/s],
  [['gemini-2.5-flash-lite', '--has-tools'], { WEBREACH_SEARCH: 'off' }, /cannot combine.*Backends +none/s],
  [[], { WEBREACH_MODEL: 'gemini-3.5-flash', WEBREACH_BLOCKED_DOMAINS: 'a.example' }, /cannot enforce/],
])('route %j with %j explains itself without a key', async (args, env, explanation) => {
  expect(await runCli(['route', ...args], { env })).toEqual({
    status: 0,
    stderr: '',
    stdout: expect.stringMatching(explanation),
  });
});

test("--json prints the library's value", async () => {
  const { stdout } = await runCli(['route', 'deepseek-flash', '--search', 'native', '--json']);
  expect(JSON.parse(stdout)).toEqual(routeSearch({ model: 'deepseek-flash', search: 'native', env: {} }));
});

test.each([
  [['mystery'], 2, 'unknown_model'],
  [['ollama/qwen3', '--search', 'native'], 1, 'native_search_unavailable'],
])('route %j exits with %i', async (args, expected, code) => {
  const { status, stdout } = await runCli(['route', ...args, '--json']);
  expect([status, JSON.parse(stdout).error.code]).toEqual([expected, code]);
});
