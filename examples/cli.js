// The CLI from another program: with --json, stdout is one value, for a failure too.
//   node examples/cli.js "spring tides"
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const webreach = fileURLToPath(new URL('../dist/bin/webreach.js', import.meta.url));
// After `--`, a query that starts with a dash stays a query.
const args = [webreach, 'search', '--json', '--', process.argv[2] ?? 'spring tides'];
const { results, error } = JSON.parse(spawnSync(process.execPath, args, { encoding: 'utf8' }).stdout);

console.log(error ? `${error.code}: ${error.message}` : results.map((hit) => hit.url).join('\n'));
