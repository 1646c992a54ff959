import { createHash, randomBytes } from 'node:crypto';
import { lstat, mkdir, readdir, readFile, rename, rm, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Store } from './store.js';

const DEFAULT_BUDGET_BYTES = 64 * 1024 * 1024;
const BLOCK_BYTES = 4096;
const ABANDONED_WRITE_MS = 60_000;
// The directory may be one that the user keeps other things in, so only these names are ever removed.
const OWN_FILE = /^[\da-f]{64}\.(entry|[\da-f]{12}\.part)$/;

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Removes what has expired, then what expires soonest, until the rest fits `budgetBytes`. */
async function sweep(directory: string, budgetBytes: number): Promise<void> {
  const paths = (await readdir(directory)).filter((name) => OWN_FILE.test(name)).map((name) => join(directory, name));
  const files: { path: string; bytes: number; expiresAt: number }[] = [];
  for (const path of paths) {
    // Another process may be sweeping too.
    const info = await lstat(path).catch(() => undefined);
    if (!info) continue;
    const expiresAt = info.mtimeMs + (path.endsWith('.part') ? ABANDONED_WRITE_MS : 0);
    files.push({ path, bytes: Math.max(info.size, BLOCK_BYTES), expiresAt });
  }
  let kept = 0;
  for (const file of files.sort((a, b) => b.expiresAt - a.expiresAt)) {
    kept += file.bytes;
    if (kept > budgetBytes || file.expiresAt < Date.now()) await rm(file.path, { force: true, recursive: true });
  }
}

/**
 * One file for each entry: a checksum line and then the value, with the expiry as the file's modification time.
 * Files appear by rename, so processes can share the directory without locks. A failed write rejects.
 */
export function createDiskStore(directory: string, budgetBytes: number = DEFAULT_BUDGET_BYTES): Store {
  const sweepEveryBytes = budgetBytes / 8;
  // The first write sweeps, as a one-shot command makes no second one.
  let bytesSinceSweep = sweepEveryBytes;

  async function read(key: string): Promise<string | undefined> {
    const path = join(directory, `${sha256(key)}.entry`);
    const info = await lstat(path);
    // In a shared folder, another user could plant a page.
    const ours = info.isFile() && info.uid === (process.getuid?.() ?? info.uid);
    if (!ours || info.size > budgetBytes || info.mtimeMs < Date.now()) return undefined;
    const file = await readFile(path, 'utf8');
    const value = file.slice(file.indexOf('\n') + 1);
    return file.startsWith(`${sha256(key + value)}\n`) ? value : undefined;
  }

  return {
    get: (key) => read(key).catch(() => undefined),

    async set(key, value, lifetimeMs) {
      const stem = join(directory, sha256(key));
      const part = `${stem}.${randomBytes(6).toString('hex')}.part`;
      await mkdir(directory, { recursive: true, mode: 0o700 });
      try {
        await writeFile(part, `${sha256(key + value)}\n${value}`, { mode: 0o600, flag: 'wx' });
        await utimes(part, new Date(), new Date(Date.now() + lifetimeMs));
        await rename(part, `${stem}.entry`);
      } catch (error) {
        await rm(part, { force: true });
        throw error;
      }
      bytesSinceSweep += Math.max(Buffer.byteLength(value), BLOCK_BYTES);
      if (bytesSinceSweep < sweepEveryBytes) return;
      bytesSinceSweep = 0;
      await sweep(directory, budgetBytes - sweepEveryBytes);
    },

    close: async () => {},
  };
}
