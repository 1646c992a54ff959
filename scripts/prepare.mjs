// npm runs this after `npm ci`, and when the package is installed from git.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// A global install from git, or one with `--omit=dev`, comes without the build tools.
if (!existsSync('node_modules/esbuild')) {
  const install = ['ci', '--global=false', '--prefix', '.', '--include=dev', '--ignore-scripts'];
  execFileSync(process.execPath, [process.env.npm_execpath, ...install], { stdio: ['ignore', 2, 2] });
}
await import('./build.mjs');
