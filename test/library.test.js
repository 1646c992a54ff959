import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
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

test('a TLS handshake that stalls holds nothing open once its call has timed out', async () => {
  const silent = createServer((socket) => socket.on('error', () => {}).resume());
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => silent.close());
  const host = `127.0.0.1:${silent.address().port}`;
  const script = `
    const { createWeb } = await import('webreach');
    const error = await createWeb().fetch({ url: 'https://${host}', timeout: 1 }).catch((caught) => caught);
    console.log(error.code, process.getActiveResourcesInfo().filter((kind) => /TCP|TLS|Timeout/.test(kind)));`;
  const run = await runNode(['--input-type=module', '-e', script], { env: { WEBREACH_ALLOW_PRIVATE: host } });
  expect(run).toEqual({ status: 0, stdout: 'timeout []\n', stderr: '' });
});
