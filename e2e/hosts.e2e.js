// Installs into real hosts, and has each make one search. HOSTS_BIN is the folder that holds `claude`, `codex`,
// `gemini` and `opencode`. Needs Linux, with `unshare` and `ip`.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { ROOT, runCli, scratchFolder } from '../test/support/index.js';

const HOSTS = [
  {
    host: 'claude-code',
    prefix: 'mcp__web__',
    file: '.claude.json',
    settings: () => '{\n  "hasCompletedOnboarding": true\n}\n',
  },
  {
    host: 'codex',
    prefix: 'mcp__web.',
    file: '.codex/config.toml',
    settings: (workspace) => `# Mine\r\n[projects."${workspace}"]\r\ntrust_level = "trusted"\r\n`,
  },
  {
    host: 'gemini-cli',
    prefix: 'mcp_web_',
    file: '.gemini/settings.json',
    settings: () => '{\n\t"security": { "auth": { "selectedType": "gemini-api-key" } } // mine\n}\n',
  },
  {
    host: 'opencode',
    prefix: 'web_',
    file: '.config/opencode/opencode.jsonc',
    settings: () => '{\n  // mine\n  "autoupdate": false,\n}\n',
  },
];

beforeAll(() => {
  expect(process.env.HOSTS_BIN, "HOSTS_BIN must name the hosts' bin folder").toBeTruthy();
});

describe.each(HOSTS)('$host', ({ host, prefix, file, settings }) => {
  async function installed(flags) {
    const [home, workspace] = [scratchFolder(), scratchFolder()];
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), settings(workspace));
    const webreach = async (command) => {
      const { stdout } = await runCli([command, host, '--json', ...flags], { env: { HOME: home }, cwd: workspace });
      return JSON.parse(stdout);
    };
    expect(await webreach('install')).toMatchObject({ action: 'added' });
    return { webreach, runHost: () => runOffline(host, home, workspace) };
  }

  function expectSearch(seen) {
    expect(seen.status, seen.log).toBe(0);
    expect(seen.offered, seen.log).toEqual(expect.arrayContaining([`${prefix}websearch`, `${prefix}webfetch`]));
    expect(seen.searchKeys, seen.log).toEqual(['Bearer tvly-mock']);
    expect(seen.sentToModel).toContain('High water is at noon.');
    expect(seen.sentToModel).not.toContain('must not reach the model');
  }

  test("offers both tools and searches with the user's key and domain list, until uninstalled", async () => {
    const { webreach, runHost } = await installed([]);
    expectSearch(await runHost());

    expect(await webreach('uninstall')).toMatchObject({ action: 'removed' });
    const { status, log, offered } = await runHost();
    expect(status, log).toBe(0);
    expect(offered.length).toBeGreaterThan(0);
    expect(offered).not.toContain(`${prefix}websearch`);
  });

  test('does so from the workspace with --project', async () => {
    const { runHost } = await installed(['--project']);
    expectSearch(await runHost());
  });
});

async function runOffline(host, home, workspace) {
  const env = {
    HOME: home,
    PATH: [resolve(process.env.HOSTS_BIN), dirname(process.execPath), process.env.PATH].join(delimiter),
    TAVILY_API_KEY: 'tvly-mock',
    WEBREACH_BLOCKED_DOMAINS: 'blocked.example',
  };
  const namespace = process.getuid() === 0 ? ['--net'] : ['--net', '--map-root-user'];
  const withLoopback = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  const words = [...namespace, ...withLoopback, process.execPath, join(ROOT, 'e2e/hosts/run-host.js'), host];
  const { stdout } = await promisify(execFile)('unshare', words, { env, cwd: workspace, maxBuffer: 2 ** 26 });
  return JSON.parse(stdout);
}
