import { WebreachError } from '../../../core/errors.js';
import { formatCount } from '../../../core/text.js';

/** Elements and runs of text. A 4 MB table has about 400,000. */
export const MAX_NODES = 750_000;
export const MAX_DEPTH = 100_000;
export const MAX_ATTRIBUTES = 5_000;
export const MAX_OUTPUT_CHARACTERS = 16_000_000;

/** Throws once `count` of `what` is past `limit`. */
export function enforceLimit(count: number, limit: number, what: string): void {
  if (count <= limit) return;
  throw new WebreachError(
    'too_complex',
    `The page is too complex to convert: it has more than ${formatCount(limit)} ${what}. ` +
      'Its source can still be fetched with format "html".',
  );
}
