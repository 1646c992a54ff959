// Start-up against `node -e 0`, in turns within one run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { reply, startServer } from '../test/support/loopback-server.js';
import { CLI } from '../test/support/processes.js';
import { numberedPage } from './numbered-page.mjs';

const ROUNDS = 21;
const clientInfo = { name: 'bench', version: '0' };

// The environment is bare, so NODE_EXTRA_CA_CERTS, which slows every Node start alike, is unset.
const start = (args, env = {}) => spawn(process.execPath, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });

async function timeToExit(args, env) {
  const startedAt = performance.now();
  const child = start(args, env);
  child.stdout.resume();
  const [status] = await once(child, 'close');
  if (status !== 0) throw new Error(`${args.join(' ')} failed`);
  return performance.now() - startedAt;
}

async function timeToToolList() {
  const startedAt = performance.now();
  const child = start([CLI, 'mcp']);
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } });
  await lines.next();
  send({ method: 'notifications/initialized' });
  send({ id: 2, method: 'tools/list' });
  if (JSON.parse((await lines.next()).value).result.tools.length !== 2) throw new Error('Two tools were expected');
  const elapsed = performance.now() - startedAt;
  child.stdin.end();
  await once(child, 'close');
  return elapsed;
}

export default async function run() {
  const site = await startServer(reply(numberedPage(0)));
  const cache = mkdtempSync(join(tmpdir(), 'webreach-bench-'));
  const env = { WEBREACH_ALLOW_PRIVATE: site.host, WEBREACH_CACHE: cache };
  const cases = [
    { name: 'node -e 0', time: () => timeToExit(['-e', '0']) },
    { name: 'spawn to tools/list (target 6)', time: timeToToolList },
    {
      name: 'one-shot fetch of 100 kB (target 15)',
      time: (round) => timeToExit([CLI, 'fetch', `${site.url}/${round}`], env),
    },
  ].map((entry) => ({ ...entry, times: [] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { time, times } of cases) times.push(await time(round));
  }
  const medians = cases.map(({ times }) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
  console.log(`| median of ${ROUNDS} | ms | times node -e 0 |\n| --- | --: | --: |`);
  for (const [index, { name }] of cases.entries()) {
    console.log(`| ${name} | ${medians[index].toFixed(0)} | ${(medians[index] / medians[0]).toFixed(1)} |`);
  }
  await site.close();
  rmSync(cache, { recursive: true });
}
