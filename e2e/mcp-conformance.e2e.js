// The MCP project's own scenarios, against `webreach mcp --http`. MCP_CONFORMANCE names the suite's script.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../test/support/index.js';
import { startHttpServer } from '../test/support/mcp.js';
import { NEWER_NODE } from './support.js';

const { MCP_CONFORMANCE } = process.env;

// These checks need the suite's own diagnostic tools, or prompts and resources.
const NOT_FOR_A_TOOLS_ONLY_SERVER = [
  'sep-2575-server-rejects-undeclared-capability',
  'sep-2575-missing-capability-http-400',
  'sep-2575-http-server-no-independent-requests-on-stream',
  'sep-2575-server-no-log-without-loglevel',
  'sep-2549-prompts-list-caching-hints',
  'sep-2549-resources-list-caching-hints',
  'sep-2549-resources-templates-list-caching-hints',
];

const SCENARIOS = {
  '2025-11-25': ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'],
  '2026-07-28': ['server-stateless', 'tools-list', 'dns-rebinding-protection', 'caching', 'http-header-validation'],
};

test.each(Object.entries(SCENARIOS).flatMap(([revision, names]) => names.map((name) => [name, revision])))(
  '%s passes under revision %s',
  async (scenario, revision) => {
    expect(MCP_CONFORMANCE, 'Set MCP_CONFORMANCE as .ci/run does').toBeDefined();
    const server = await startHttpServer();
    onTestFinished(server.stop);
    const output = scratchFolder();
    const flags = ['--url', server.url, '--scenario', scenario, '--spec-version', revision, '--output-dir', output];
    // Its exit status counts the checks that do not apply, so its report is read instead.
    await new Promise((resolve) => execFile(NEWER_NODE, [MCP_CONFORMANCE, 'server', ...flags], resolve));
    const report = readdirSync(output, { recursive: true }).find((file) => file.endsWith('checks.json'));
    const checks = JSON.parse(readFileSync(join(output, report))).filter(
      ({ id }) => !NOT_FOR_A_TOOLS_ONLY_SERVER.includes(id),
    );
    expect(checks.filter(({ status }) => status === 'FAILURE')).toEqual([]);
    expect(checks.some(({ status }) => status === 'SUCCESS')).toBe(true);
  },
);
