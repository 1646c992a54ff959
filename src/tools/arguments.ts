import { normalizeDomains } from '../core/domains.js';
import { WebreachError } from '../core/errors.js';
import { isObject, type JsonObject, parseJson } from '../core/json.js';
import { oneLine } from '../core/text.js';

/** One argument of a tool. The schema, the checks and the CLI's flags all come from this. */
export type Field = { description: string; required?: true } & (
  | { kind: 'string'; longest: number }
  | { kind: 'integer'; minimum: number; maximum?: number }
  | { kind: 'choice'; choices: readonly string[] }
  | { kind: 'boolean' }
  | { kind: 'domains' }
);

export type Fields<Arguments> = { readonly [Name in keyof Arguments]-?: Field };

const MOST_DOMAINS = 100;

function listOf(words: readonly string[], conjunction: string): string {
  return words.length < 3
    ? words.join(` ${conjunction} `)
    : `${words.slice(0, -1).join(', ')}, ${conjunction} ${words.at(-1)}`;
}

/** What a field takes, as the end of "must be …". */
function describeRange(field: Field): string {
  switch (field.kind) {
    case 'string':
      return 'a non-empty string';
    case 'integer':
      return field.maximum === undefined
        ? `an integer of ${field.minimum} or more`
        : `an integer between ${field.minimum} and ${field.maximum}`;
    case 'choice':
      return listOf(
        field.choices.map((choice) => `'${choice}'`),
        'or',
      );
    case 'boolean':
      return 'true or false';
    case 'domains':
      return `a list of at most ${MOST_DOMAINS} domain names`;
  }
}

function invalid(message: string): WebreachError {
  return new WebreachError('invalid_argument', message);
}

/** The value that `given` plainly means, or `undefined` if it means none. Nothing is clamped or guessed. */
function convert(name: string, field: Field, given: unknown): unknown {
  const text = typeof given === 'string' ? given.trim() : undefined;
  switch (field.kind) {
    case 'string':
      if (text && text.length > field.longest) {
        throw invalid(`Argument '${name}' must be at most ${field.longest} characters; it has ${text.length}.`);
      }
      return typeof given === 'number' ? String(given) : text?.replace(/\p{Surrogate}/gu, '\ufffd');
    case 'integer': {
      const value = text && /^\d+(\.0+)?$/.test(text) ? Number(text) : given;
      if (typeof value !== 'number' || !Number.isSafeInteger(value)) return undefined;
      return value >= field.minimum && value <= (field.maximum ?? value) ? value : undefined;
    }
    case 'choice':
      return field.choices.find((choice) => choice === text?.toLowerCase());
    case 'boolean': {
      const value = text ? parseJson(text.toLowerCase()) : given;
      return typeof value === 'boolean' ? value : undefined;
    }
    case 'domains': {
      // Small models send a list as the text of its JSON.
      const list = [text?.startsWith('[') ? parseJson(text) : given].flat();
      if (!list.every((entry) => typeof entry === 'string')) return undefined;
      const domains = normalizeDomains(list, `Argument '${name}'`, 'invalid_argument');
      return domains.length <= MOST_DOMAINS ? domains : undefined;
    }
  }
}

const isAbsent = (value: unknown): boolean => value == null || (typeof value === 'string' && value.trim() === '');

// `max_characters` can only mean `maxCharacters`.
const spelling = (name: string): string => name.replace(/[_-]/g, '').toLowerCase();

function asArgumentObject(input: unknown): JsonObject {
  const value = typeof input === 'string' && input.trim() ? parseJson(input) : input || {};
  if (value === undefined) throw invalid('Tool arguments are not valid JSON.');
  if (!isObject(value)) throw invalid('Tool arguments must be a JSON object.');
  return value;
}

/** Checks an argument object, or its JSON text, against `fields`. `null` and empty strings count as absent. */
export function parseArguments<Arguments>(fields: Fields<Arguments>, input: unknown): Arguments {
  const known = Object.entries<Field>(fields);
  const parsed: JsonObject = {};
  for (const [key, given] of Object.entries(asArgumentObject(input))) {
    if (isAbsent(given)) continue;
    const [name, field] = known.find(([candidate]) => spelling(candidate) === spelling(key)) ?? [];
    if (!name || !field) {
      const names = listOf(Object.keys(fields), 'and');
      throw invalid(`Tool arguments must contain only ${names}. '${oneLine(key, 60)}' is not one of them.`);
    }
    if (name in parsed) throw invalid(`Argument '${name}' was given twice, under two spellings. Give it once.`);
    parsed[name] = convert(name, field, given);
    if (parsed[name] === undefined) throw invalid(`Argument '${name}' must be ${describeRange(field)}.`);
  }
  const [name, field] = known.find(([candidate, { required }]) => required && !(candidate in parsed)) ?? [];
  if (field) throw invalid(`Argument '${name}' must be ${describeRange(field)}.`);
  return parsed as Arguments;
}
