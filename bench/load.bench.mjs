// One MCP process under a long burst of fetches. Memory and sockets are read from /proc, so this needs Linux.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { callTool, connectStdio } from '../test/support/mcp.js';
import { htmlOf, listPages } from '../training/corpus.mjs';
import { numberedPage } from './numbered-page.mjs';

const AT_ONCE = 32;
const STEP = 2000;

function usageOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (field) => ((new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1] * 1024) / 1e6).toFixed(0);
  const sockets = readdirSync(`/proc/${pid}/fd`).filter(
    (descriptor) => descriptor > 2 && readlinkSync(`/proc/${pid}/fd/${descriptor}`).startsWith('socket:'),
  );
  return [megabytes('VmRSS'), megabytes('VmHWM'), sockets.length];
}

/** The corpus's pages of 90 to 110 kB in turn, each under a title that names the call. */
function realPages(shared) {
  const pages = listPages(join(shared, 'corpus'))
    .map((page) => Buffer.from(htmlOf(page)))
    .filter((page) => Math.abs(page.length - 100_000) <= 10_000)
    // A refresh would send the reader to the page's own site.
    .filter((page) => !/http-equiv=["']?refresh/i.test(page.toString()));
  const pageFor = (number) =>
    Buffer.concat([Buffer.from(`<title>Log ${number}, real</title>`), pages[number % pages.length]]);
  return { name: `${pages.length} real pages in turn`, pageFor };
}

async function measure({ name, pageFor }, total) {
  const site = createServer((request, response) => {
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(pageFor(request.url.slice(1)));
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

  console.log(`\n${name}\n`);
  console.log(
    '| calls | seconds | wrong pages | memory MB | peak MB | sockets |\n| --: | --: | --: | --: | --: | --: |',
  );
  const startedAt = performance.now();
  for (let end = STEP; end <= total; end += STEP) {
    await Promise.all(Array.from({ length: AT_ONCE }, () => callUpTo(end)));
    const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
    console.log(`| ${[end, seconds, wrong, ...usageOf(client.transport.pid)].join(' | ')} |`);
  }
  await client.close();
  site.close();
}

export default async function run({ shared }) {
  console.log(`Distinct 100 kB pages, ${AT_ONCE} calls at a time. Targets for ${STEP} calls: 45 s and 300 MB.`);
  await measure(realPages(shared), 20_000);
  await measure({ name: 'A page that is all content, dense with links', pageFor: numberedPage }, STEP);
}
