import { readFileSync } from 'node:fs';
import { readVariable } from '../../core/env.js';
import { messageOf, WebreachError } from '../../core/errors.js';
import { asObject, isObject, type JsonObject } from '../../core/json.js';
import { type CommonOptions, resolveEnv } from '../../core/settings.js';
import { oneLine } from '../../core/text.js';
import { WIRE_NAMES } from '../events.js';
import { mergeJson } from '../merge.js';
import { CATALOG } from './catalog.js';
import { matches, type SearchForm, type VendorOverrides, type VendorRecord } from './record.js';

interface Rule {
  expected: string;
  accepts(value: unknown): boolean;
}

function isPattern(value: unknown): boolean {
  try {
    return typeof value === 'string' && typeof matches(value, '') === 'boolean';
  } catch {
    return false;
  }
}

const isText = (value: unknown): boolean => typeof value === 'string';
const isWire = (value: unknown): boolean => WIRE_NAMES.some((name) => name === value);
const objectOf = (expected: string, accepts: (entry: [string, unknown]) => boolean): Rule => ({
  expected,
  accepts: (value) => isObject(value) && Object.entries(value).every(accepts),
});

const TEXT: Rule = { expected: 'a string', accepts: isText };
const FLAG: Rule = { expected: 'true or false', accepts: (value) => typeof value === 'boolean' };
const COUNT: Rule = { expected: 'a whole number', accepts: Number.isInteger };
const OBJECT: Rule = { expected: 'an object', accepts: isObject };
const PATTERN: Rule = { expected: 'a regular expression in a string', accepts: isPattern };
const LIST: Rule = { expected: 'a list of strings', accepts: (value) => Array.isArray(value) && value.every(isText) };
const NAMES = objectOf('an object of strings', ([, value]) => isText(value));

const FORM_RULES: Record<keyof SearchForm, Rule> = {
  wire: { expected: `one of ${WIRE_NAMES.join(', ')}`, accepts: isWire },
  models: PATTERN,
  except: PATTERN,
  optIn: TEXT,
  needsWire: FLAG,
  tool: OBJECT,
  body: OBJECT,
  options: objectOf('an object of paths that start with "tool." or "body."', ([, path]) =>
    /^(tool|body)\.\w/.test(String(path)),
  ),
  maxDomains: COUNT,
  maxUses: COUNT,
  bothDomainLists: FLAG,
  excludesFunctions: FLAG,
  alwaysOn: FLAG,
  unreported: FLAG,
  xTool: OBJECT,
  reservedNames: LIST,
};

const RECORD_RULES: Record<keyof VendorRecord, Rule> = {
  label: TEXT,
  checked: TEXT,
  aliases: LIST,
  models: PATTERN,
  exampleModel: TEXT,
  baseUrl: TEXT,
  basePath: TEXT,
  baseUrlVariables: LIST,
  keyVariables: LIST,
  pairedKeys: NAMES,
  keyOptional: FLAG,
  keyHint: TEXT,
  headerVariables: NAMES,
  hosts: LIST,
  wires: {
    expected: 'an object with at least one wire, such as { "chat": {} }',
    accepts: (value) => isObject(value) && Object.keys(value).length > 0 && Object.keys(value).every(isWire),
  },
  forms: OBJECT,
  messagesPath: TEXT,
  noFunctions: PATTERN,
  bindsReasoning: PATTERN,
  sharesPayloads: FLAG,
  needsReasoningContent: FLAG,
  maxTokensField: TEXT,
  mayRefuseReplay: FLAG,
  quotaRefills: FLAG,
  local: FLAG,
  contextVariable: TEXT,
};

function check(value: unknown, path: string, rules: Record<string, Rule>, required: string[]): void {
  const fields = asObject(value);
  for (const name of [...required, ...Object.keys(fields)]) {
    const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (rule?.accepts(fields[name])) continue;
    const problem = rule
      ? `must be ${rule.expected}`
      : `is not a field. The fields are ${Object.keys(rules).join(', ')}`;
    throw new WebreachError('invalid_config', oneLine(`${path}.${name} ${problem}.`));
  }
}

function applyOverrides(records: Map<string, VendorRecord>, overrides: unknown, source: string): void {
  if (!isObject(overrides) || !Object.values(overrides).every(isObject)) {
    throw new WebreachError('invalid_config', `${source} must hold an object of records, keyed by vendor name.`);
  }
  for (const [key, patch] of Object.entries(overrides)) {
    const name = findVendor(records, key) ?? key.toLowerCase();
    const record = mergeJson(records.get(name) ?? { label: name }, patch as JsonObject, 'replace');
    check(record, `${source}: ${name}`, RECORD_RULES, ['label', 'wires']);
    for (const [formName, form] of Object.entries(asObject(record.forms))) {
      check(form, `${source}: ${name}.forms.${formName}`, FORM_RULES, ['wire', 'models']);
    }
    records.set(name, record as unknown as VendorRecord);
  }
}

function readOverridesFile(path: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    const problem = oneLine(messageOf(error), 200);
    throw new WebreachError('invalid_config', `WEBREACH_VENDORS must name a JSON file saved as UTF-8: ${problem}`);
  }
}

/** The name of the record that `name` or an alias of it stands for. */
export function findVendor(records: ReadonlyMap<string, VendorRecord>, name: string): string | undefined {
  const wanted = name.toLowerCase();
  return records.has(wanted) ? wanted : [...records].find(([, record]) => record.aliases?.includes(wanted))?.[0];
}

/** The built-in records, changed by the file in `WEBREACH_VENDORS` and then by the `vendors` option. */
export function resolveVendors(options: CommonOptions & { vendors?: VendorOverrides }): Map<string, VendorRecord> {
  const records = new Map(Object.entries(CATALOG));
  const path = readVariable(resolveEnv(options), 'WEBREACH_VENDORS');
  if (path) applyOverrides(records, readOverridesFile(path), 'WEBREACH_VENDORS');
  if (options.vendors) applyOverrides(records, options.vendors, 'The vendors option');
  return records;
}
