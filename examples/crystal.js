// One call as Crystal Code makes it, for trying the tool set outside that host.
//   node examples/crystal.js "spring tides"
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const webreach = fileURLToPath(new URL('../dist/bin/webreach.js', import.meta.url));
const input = JSON.stringify({ query: process.argv[2] ?? 'spring tides', numResults: 3 });
const { stdout } = spawnSync(process.execPath, [webreach, 'crystal', 'websearch'], { input, encoding: 'utf8' });

console.log(JSON.parse(stdout).text);
