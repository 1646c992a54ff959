import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { startWorld } from '../examples/world.js';
import { ROOT, runCli, runNode, scratchFolder } from '../support/index.js';

const blocksOf = (page, language) =>
  new MarkdownIt()
    .parse(readFileSync(join(ROOT, page), 'utf8'), {})
    .filter((token) => token.type === 'fence' && token.info === language)
    .map((token) => token.content);

const programs = ['README.md', 'docs/library.md'].flatMap((page) =>
  blocksOf(page, 'js').map((code, index) => [page, index + 1, code]),
);
const commands = blocksOf('README.md', 'sh').flatMap((block) => block.match(/(?<=webreach(\.js)? )[^#\n]+/g) ?? []);

test.each(programs)('%s: sample %i runs', async (_page, _number, code) => {
  const run = await runNode(['--input-type=module', '-e', code], { env: await startWorld() });
  expect(run).toEqual({ status: 0, stderr: '', stdout: expect.stringMatching(/tide/i) });
});

test.each(commands)('README.md: webreach %s runs', async (command) => {
  const world = await startWorld();
  const args = command
    .replace('https://example.com', `http://${world.WEBREACH_ALLOW_PRIVATE}`)
    .match(/"[^"]*"|\S+/g)
    .map((word) => word.replaceAll('"', ''));
  const run = await runCli(args, { env: { ...world, HOME: scratchFolder() } });
  expect(run).toMatchObject({ status: 0, stdout: expect.stringMatching(/\w/) });
});

test('the example page reads as its article alone', async () => {
  const { stdout } = await runCli(['read', 'examples/tide-guide.html', '--plain']);
  expect(stdout).toMatch(
    /^# Reading a tide table\n.*\| First and sixth \| 1\/12 each \|.*```python\n.*at springs\.\n$/s,
  );
});
