import { expect, test } from 'vitest';
import { reply, runNode, serve } from './support/index.js';
import { article } from './support/web.js';

test("the built library prints nothing, leaves the program's globals alone, and lets it exit unclosed", async () => {
  const site = await serve(reply(article('<p>High water is at noon.</p>')));
  const script = `
    import http from 'node:http';
    const snapshot = () => [http.globalAgent, ...Object.getOwnPropertySymbols(globalThis).map((key) => globalThis[key])];
    const before = snapshot();
    const { createWeb } = await import('webreach');
    const page = await createWeb().fetch({ url: '${site.url}' });
    const changed = snapshot().filter((value, index) => value !== before[index]);
    console.log(JSON.stringify([page.title, changed.length]));`;
  expect(await runNode(['--input-type=module', '-e', script], { env: { WEBREACH_ALLOW_PRIVATE: site.host } })).toEqual({
    status: 0,
    stdout: '["Tide tables",0]\n',
    stderr: '',
  });
});
