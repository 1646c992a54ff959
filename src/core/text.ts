/** For a loop over a page's texts. They are strings of many inner kinds, so V8 would look this up at each character. */
export const { charCodeAt } = String.prototype;

/** The largest index at or below `index` that does not fall inside a surrogate pair. */
export function characterBoundary(text: string, index: number): number {
  if (index >= text.length) return text.length;
  return index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

/** At most `limit` UTF-16 units of `text`, ending in an ellipsis if anything was cut. */
export function cutText(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return limit < 1 ? '' : `${text.slice(0, characterBoundary(text, limit - 1)).trimEnd()}…`;
}

// C0 and C1 controls drive terminals. Bidi overrides and Unicode tag characters hide text from a person but not from a
// model. Tab and line feed stay.
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to remove
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\udb40[\udc00-\udc7f]/g;

/** Makes outside text safe to print: line ends become `\n`, and other control characters go. */
export function stripControls(text: string): string {
  return text.replace(/\r\n?|\f/g, '\n').replace(CONTROLS, '');
}

const MAY_BE_UNTIDY = /[^ -~]| {2}/;

/** Outside text as one printable line, for a title, a header or an error message. */
export function oneLine(text: string, limit: number = Number.POSITIVE_INFINITY): string {
  return cutText((MAY_BE_UNTIDY.test(text) ? stripControls(text).replace(/\s+/g, ' ') : text).trim(), limit);
}

// Replacing a shorter "key" such as `x` would shred the text, and no vendor issues one.
export const SHORTEST_SECRET = 4;
export const REDACTED = '[redacted]';

/** Removes each secret from `text`, as written and as it would appear in a URL or in JSON. */
export function redact(text: string, secrets: Iterable<string | undefined>): string {
  let clean = text;
  for (const secret of secrets) {
    if (secret === undefined || secret.length < SHORTEST_SECRET) continue;
    for (const form of [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)]) {
      clean = clean.replaceAll(form, REDACTED);
    }
  }
  return clean;
}

/** A whole number with commas. `toLocaleString` would first load its locale data. */
export const formatCount = (count: number): string => String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  const [unit, size] = bytes < 1024 ** 2 ? (['KiB', 1024] as const) : (['MiB', 1024 ** 2] as const);
  return `${Number((bytes / size).toFixed(1))} ${unit}`;
}

export function formatDuration(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  if (seconds < 10) return `${Number(seconds.toFixed(1))} s`;
  if (seconds < 180) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

/** The entries of a list as people type it: separated by commas, semicolons or white space. */
export function splitList(value: string | readonly string[] | undefined): string[] {
  return [value ?? []].flat().flatMap((part) => part.split(/[\s,;]+/).filter(Boolean));
}

/** Words for a sentence: `a, b, and c`. */
export function listOf(words: readonly string[], conjunction: string): string {
  return words.length < 3
    ? words.join(` ${conjunction} `)
    : `${words.slice(0, -1).join(', ')}, ${conjunction} ${words.at(-1)}`;
}

/** A name without its case and separators, since `max_characters` can only mean `maxCharacters`. */
export const spellingOf = (name: string): string => name.replace(/[_-]/g, '').toLowerCase();
