// One MCP process under a long burst of fetches. Memory and sockets are read from /proc, so this needs Linux.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { callTool, connectStdio } from '../test/support/mcp.js';
import { numberedPage } from './numbered-page.mjs';

const AT_ONCE = 32;
const STEP = 2000;
const TOTAL = 20_000;

function usageOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (field) => ((new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1] * 1024) / 1e6).toFixed(0);
  const sockets = readdirSync(`/proc/${pid}/fd`).filter(
    (descriptor) => descriptor > 2 && readlinkSync(`/proc/${pid}/fd/${descriptor}`).startsWith('socket:'),
  );
  return [megabytes('VmRSS'), megabytes('VmHWM'), sockets.length];
}

export default async function run() {
  const site = createServer((request, response) => {
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(numberedPage(request.url.slice(1)));
  });
  await new Promise((resolve) => site.listen(0, '127.0.0.1', resolve));
  const host = `127.0.0.1:${site.address().port}`;
  const client = await connectStdio({ WEBREACH_ALLOW_PRIVATE: host });
  let next = 0;
  let wrong = 0;

  async function callUpTo(end) {
    while (next < end) {
      const number = next++;
      const { text } = await callTool(client, 'webfetch', { url: `http://${host}/${number}` });
      const numbers = new Set(text.match(/(?<=Log )\d+(?=,)/g));
      if (numbers.size !== 1 || !numbers.has(String(number))) wrong++;
    }
  }

  console.log(`Distinct 100 kB pages, ${AT_ONCE} calls at a time. Targets for the first row: 45 s and 300 MB.\n`);
  console.log(
    '| calls | seconds | wrong pages | memory MB | peak MB | sockets |\n| --: | --: | --: | --: | --: | --: |',
  );
  const startedAt = performance.now();
  for (let end = STEP; end <= TOTAL; end += STEP) {
    await Promise.all(Array.from({ length: AT_ONCE }, () => callUpTo(end)));
    const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
    console.log(`| ${[end, seconds, wrong, ...usageOf(client.transport.pid)].join(' | ')} |`);
  }
  await client.close();
  site.close();
}
