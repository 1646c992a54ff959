// Free of vitest, so that conformance runs and benchmarks can use it too.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = fileURLToPath(new URL('../../dist/bin/webreach.js', import.meta.url));

/** A bare environment for a child process, which also keeps that process on loopback. */
export function childEnv(env = {}) {
  return {
    PATH: process.env.PATH,
    NODE_OPTIONS: `--import=${new URL('./loopback-only.js', import.meta.url)}`,
    WEBREACH_CACHE: 'memory',
    ...env,
  };
}

/** Runs Node to its end, and gives `{ status, stdout, stderr }`. */
export async function runNode(args, { env, input = '', cwd = ROOT, node = process.execPath } = {}) {
  const child = spawn(node, args, { env: childEnv(env), cwd });
  // A child may exit without reading its input.
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr };
}

/** Runs the built CLI. */
export function runCli(args, options) {
  return runNode([CLI, ...args], options);
}
