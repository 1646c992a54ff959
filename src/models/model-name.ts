import { WebreachError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { findVendor } from './vendors/overrides.js';
import { matches, type VendorRecord } from './vendors/record.js';

// A tag or a file name marks weights that someone hosts, which must not be sent to their maker's API.
const SELF_HOSTED = /:|\.gguf$/i;

function vendorOfBareId(id: string, records: ReadonlyMap<string, VendorRecord>): string | undefined {
  if (id.includes('/') || SELF_HOSTED.test(id)) return undefined;
  return [...records].find(([, record]) => matches(record.models, id))?.[0];
}

/** Splits `vendor/id`, or finds the vendor that a bare id names. */
export function parseModelName(
  name: string,
  records: ReadonlyMap<string, VendorRecord>,
): { vendor: string; model: string } {
  const [prefix = '', ...rest] = name.split('/');
  const named = findVendor(records, prefix);
  // Google's own listings put `models/` before each id.
  const model = (named ? rest.join('/') : name).replace(/^models\/(?=gem)/, '');
  const vendor = named ?? vendorOfBareId(model, records);
  if (vendor && model) return { vendor, model };
  const shown = oneLine(name, 80);
  const example = named ? `${named}/${records.get(named)?.exampleModel ?? 'MODEL'}` : `ollama/${shown}`;
  const problem = named ? `"${shown}" names a vendor but no model` : `The name "${shown}" does not tell its vendor`;
  throw new WebreachError(
    'unknown_model',
    `${problem}. Write vendor/id, such as ${example}. The vendors are ${[...records.keys()].join(', ')}.`,
  );
}
