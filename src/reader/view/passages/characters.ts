// What each character counts as when text is matched. It follows from Unicode's own properties, so no language needs a
// list.

export const SEPARATOR = 0;
/** Stands inside a word without ending it: a soft hyphen, a zero-width joiner, Arabic's stretching stroke. */
export const INVISIBLE = 1;
/** Holds the parts of an identifier together. Markdown escapes an underscore with the backslash. */
export const JOINER = 2;
/** An accent or vowel point, which people often leave out. */
export const ACCENT = 3;
export const LOWER = 4;
export const UPPER = 5;
export const DIGIT = 6;
/** Han and kana: no spaces, and one or two characters make a word. */
export const DENSE = 7;
/** Thai and its neighbours: alphabets with no spaces between words. */
export const UNSPACED = 8;

const KINDS: [kind: number, pattern: RegExp][] = [
  [INVISIBLE, /[\u00ad\u0640\u2060]|\p{Join_Control}|\p{Variation_Selector}/u],
  [JOINER, /[-_.\\]/],
  [ACCENT, /(?=\p{M})[\p{sc=Inherited}\p{sc=Arabic}\p{sc=Hebrew}]/u],
  [DIGIT, /\p{Nd}/u],
  [DENSE, /(?=[\p{L}\p{Nl}])[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Yi}]|\p{Emoji_Presentation}/u],
  [UNSPACED, /(?=[\p{L}\p{M}])[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u],
  [LOWER, /[\p{L}\p{M}]/u],
];

/** Letters that people type for one another, and that Unicode does not decompose: stroked ones, and forms of yeh and kaf. */
const VARIANTS: Record<string, string> = {
  đ: 'd\u0335',
  ł: 'l\u0335',
  ø: 'o\u0338',
  '\u06cc': '\u064a',
  '\u0649': '\u064a',
  '\u06a9': '\u0643',
};

export const KIND_BITS = 4;
export const KIND_MASK = (1 << KIND_BITS) - 1;

/** Every script's ten digits stand together, from zero up. */
function asciiDigit(codePoint: number): number {
  let zero = codePoint;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return 0x30 + ((codePoint - zero) % 10);
}

function computeFold(codePoint: number): number[] {
  const character = String.fromCodePoint(codePoint);
  const isUpper = /\p{Lu}/u.test(character);
  // `™` would decompose to letters and join the word before it.
  const decomposed = /\p{So}/u.test(character) ? character : character.normalize('NFKD');
  // By way of upper case, `ß` meets `ss`, `ς` meets `σ`, and Turkish `ı` meets `i`.
  const plain = decomposed.toUpperCase().toLowerCase();
  return Array.from(
    plain.replace(/./gu, (letter) => VARIANTS[letter] ?? letter),
    (part) => {
      const kind = KINDS.find(([, pattern]) => pattern.test(part))?.[0] ?? SEPARATOR;
      const code = part.codePointAt(0) as number;
      return ((kind === DIGIT ? asciiDigit(code) : code) << KIND_BITS) | (kind === LOWER && isUpper ? UPPER : kind);
    },
  );
}

function asciiKind(character: string): number {
  if (/[a-z]/i.test(character)) return character < 'a' ? UPPER : LOWER;
  return /\d/.test(character) ? DIGIT : '-_.\\'.includes(character) ? JOINER : SEPARATOR;
}

/** What `fold` gives for each ASCII character. Most text then needs none of the patterns above. */
export const ASCII = Uint16Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return (character.toLowerCase().charCodeAt(0) << KIND_BITS) | asciiKind(character);
});

// The planes above these hold nothing that folds, so they need no room in the table.
const TABLE_SIZE = 0x20000;
let folds: (number[] | undefined)[] | undefined;

/** A character without case or compatibility form, as one or more values of `code << KIND_BITS | kind`. */
export function fold(codePoint: number): number[] {
  if (codePoint < ASCII.length) return [ASCII[codePoint] as number];
  if (codePoint >= TABLE_SIZE) return [(codePoint << KIND_BITS) | DENSE];
  folds ??= new Array(TABLE_SIZE);
  folds[codePoint] ??= computeFold(codePoint);
  return folds[codePoint];
}
