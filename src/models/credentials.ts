import { checkKey, findVariable, readVariable } from '../core/env.js';
import { WebreachError } from '../core/errors.js';
import type { WireName } from './events.js';
import type { Target } from './target.js';

export interface Credentials {
  headers: Record<string, string>;
  /** Where the key came from, for messages. */
  source?: string;
  /** What must never appear in a message. */
  secrets: string[];
}

const KEY_HEADERS: Partial<Record<WireName, string>> = { messages: 'x-api-key', gemini: 'x-goog-api-key' };

export function findKey({
  record,
  env,
  options,
  baseUrlVariable,
}: Target): { name: string; value: string } | undefined {
  const given = options.apiKey?.trim();
  if (given) return { name: 'the apiKey option', value: given };
  const paired = record.pairedKeys?.[baseUrlVariable ?? ''];
  return findVariable(env, ...(record.keyVariables ?? []), ...(paired ? [paired] : []));
}

/** The key, which only a vendor that needs none may lack. */
export function requireKey(target: Target): ReturnType<typeof findKey> {
  const { record } = target;
  const key = findKey(target);
  if (key || record.keyOptional) return key;
  const variables = record.keyVariables?.join(' or ') ?? 'the apiKey option';
  throw new WebreachError('missing_key', `${record.label} needs a key. Set ${variables}.`);
}

/** The headers that identify the caller. A missing key fails here, before any request. */
export function resolveCredentials(target: Target, wire: WireName): Credentials {
  const { record, env, options } = target;
  const key = requireKey(target);
  const headers: Record<string, string> = {};
  for (const [name, variable] of Object.entries(record.headerVariables ?? {})) {
    const value = readVariable(env, variable);
    if (value) headers[name] = checkKey(value, variable);
  }
  if (key) {
    const header = key.name.endsWith('_AUTH_TOKEN') ? undefined : KEY_HEADERS[wire];
    headers[header ?? 'authorization'] = `${header ? '' : 'Bearer '}${checkKey(key.value, key.name)}`;
  }
  const given = Object.entries(options.headers ?? {});
  for (const [name, value] of given) headers[name.toLowerCase()] = value;
  const secrets = [key?.value ?? '', target.baseUrl?.password ?? ''];
  for (const [name, value] of [...given, ...(target.baseUrl?.searchParams ?? [])]) {
    if (/auth|key|token|secret/i.test(name)) secrets.push(value.replace(/^Bearer /i, ''));
  }
  return { headers, source: key?.name, secrets };
}
