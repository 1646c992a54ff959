import { isDeepStrictEqual } from 'node:util';

/** What a vendor would answer with a 400. */
export class Refusal extends Error {}

export function demand(condition, message) {
  if (!condition) throw new Refusal(message);
}

export function demandUnique(names, message) {
  demand(new Set(names).size === names.length, message);
}

export function demandOnly(value, fields, message) {
  for (const field of Object.keys(value)) demand(fields.includes(field), `${message}: ${field}`);
}

// The keywords that the strictest vendors refuse in a function's schema.
export function demandPortable(schema) {
  const found = /"(exclusiveMinimum|exclusiveMaximum|const|\$ref|anyOf|oneOf)"|"format":"uri"/.exec(
    JSON.stringify(schema),
  );
  demand(!found, `Invalid schema: ${found?.[0]} is not permitted`);
}

/** Text in pieces of a few words, as a model streams it. */
export const pieces = (text = '') => text.match(/.{1,9}/gsu) ?? [];

/** Remembers what was handed out, and to whom, so that a changed or foreign copy can be refused. */
export function createLedger() {
  const issued = [];
  let count = 0;
  return {
    id: (prefix = '') => `${prefix}${String(++count).padStart(9, '0')}`,
    issue(owner, value) {
      issued.push([owner, structuredClone(value)]);
      return value;
    },
    knows: (owner, value) => issued.some((entry) => isDeepStrictEqual(entry, [owner, value])),
  };
}
