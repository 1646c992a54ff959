import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Reads `SHARED_FOLDER [NAME…]` from the command line, and lists the `NAME<suffix>` modules of `folder` to run. */
export function selectModules(folder, suffix, command) {
  const [shared, ...wanted] = process.argv.slice(2);
  const names = readdirSync(folder)
    .filter((file) => file.endsWith(suffix))
    .map((file) => file.slice(0, -suffix.length))
    .sort();
  const path = shared && resolve(process.env.INIT_CWD ?? '.', shared);
  if (!path || !existsSync(join(path, 'corpus')) || wanted.some((name) => !names.includes(name))) {
    console.error(`Usage: npm run ${command} -- DATA_FOLDER [${names.join(' | ')}]…`);
    console.error('DATA_FOLDER holds corpus/, recordings/ and tools/.');
    process.exit(2);
  }
  const modules = (wanted.length > 0 ? wanted : names).map((name) => ({ name, file: join(folder, name + suffix) }));
  return { shared: path, modules };
}
