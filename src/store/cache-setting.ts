import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Env, readVariable } from '../core/env.js';
import { WebreachError } from '../core/errors.js';

export type CacheSetting =
  | { kind: 'memory' }
  | { kind: 'off' }
  | { kind: 'disk'; directory: string }
  /** `url` may hold a password: show only its `host`. */
  | { kind: 'redis'; url: URL };

// Each of these is a guess at the setting's spelling, and not a folder that someone wants made.
const NOT_A_DIRECTORY = /^(0|1|true|false|on|no|yes|none|disabled?|disk|redis)$|^\w{2,}:(\/\/|\d+$)/i;

export function parseCacheSetting(value: string, source: string): CacheSetting {
  const word = value.toLowerCase();
  if (word === 'memory' || word === 'off') return { kind: word };
  if (/^rediss?:\/\//.test(word) && URL.canParse(value)) return { kind: 'redis', url: new URL(value) };
  if (NOT_A_DIRECTORY.test(value)) {
    throw new WebreachError('invalid_config', `${source} must be memory, off, a directory or a redis:// URL.`);
  }
  // A host's configuration file has no shell to expand the tilde.
  return { kind: 'disk', directory: resolve(value.replace(/^~(?=$|[\\/])/, homedir)) };
}

/** webreach's folder in the platform's cache directory. */
export function userCacheDirectory(env: Env): string {
  const platformDefault = (): string => {
    if (process.platform === 'win32') return readVariable(env, 'LOCALAPPDATA') ?? join(homedir(), 'AppData', 'Local');
    return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  };
  return join(readVariable(env, 'XDG_CACHE_HOME') ?? platformDefault(), 'webreach');
}
