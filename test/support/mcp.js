// Free of vitest, so that benchmarks can use it too.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI, childEnv } from './processes.js';

/** Client options for each line of the protocol. */
export const PROTOCOL_LINES = { legacy: {}, modern: { versionNegotiation: { mode: 'auto' } } };

async function connect(transport, line) {
  const client = new Client({ name: 'webreach-test', version: '0' }, PROTOCOL_LINES[line]);
  await client.connect(transport);
  return client;
}

/** The official client, connected to a new `webreach mcp` process. */
export function connectStdio(env, line = 'legacy') {
  return connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], env: childEnv(env) }), line);
}

export function connectHttp(url, { line = 'legacy', headers } = {}) {
  return connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }), line);
}

/** Starts `webreach mcp --http` on a free port. `logs` fills with its log lines, and `exited` gives its status. */
export async function startHttpServer(env, flags = []) {
  const child = spawn(process.execPath, [CLI, 'mcp', '--http', '0', ...flags], { env: childEnv(env) });
  const exited = once(child, 'close').then(([status]) => status);
  const logs = [];
  const lines = createInterface({ input: child.stderr }).on('line', (line) => logs.push(JSON.parse(line)));
  await once(lines, 'line');
  const stop = () => child.kill('SIGKILL') && exited;
  return { url: logs[0].url, child, logs, exited, stop };
}

export async function callTool(client, name, args, options) {
  const { content, isError = false } = await client.callTool({ name, arguments: args }, options);
  return { text: content[0].text, isError };
}
