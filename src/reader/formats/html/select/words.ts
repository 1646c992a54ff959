import { charCodeAt } from '../../../../core/text.js';
import { share } from './sums.js';

/** Receives each word's spelling. The trainer listens, so that the lexicons it writes can be read. */
export type Speller = (hash: number, word: string) => void;

const SEED = 0x1505;
/** Hashes stay within the integers that V8 stores without allocating. */
const MASK = 0x3fffffff;

export const mix = (hash: number, code: number): number => (Math.imul(hash, 0x01000193) ^ code) & MASK;

export function hashOf(word: string): number {
  let hash = SEED;
  for (let index = 0; index < word.length; index++) hash = mix(hash, word.charCodeAt(index) | 32);
  return hash;
}

/** Longer class lists are styling utilities, which say little about what an element is. */
const LONGEST_NAME = 120;

/** Adds the words of a class list or an id: `postBody main-2` has `post`, `body` and `main`. */
export function addNameWords(name: string, words: number[], spell?: Speller): void {
  const end = Math.min(name.length, LONGEST_NAME);
  for (let index = 0; index < end; ) {
    const start = index;
    let hash = SEED;
    let code = name.charCodeAt(index);
    // A word is any capitals, then any small letters.
    for (; code >= 65 && code <= 90; code = ++index < end ? name.charCodeAt(index) : 0) hash = mix(hash, code | 32);
    for (; code >= 97 && code <= 122; code = ++index < end ? name.charCodeAt(index) : 0) hash = mix(hash, code);
    if (index - start > 1) {
      words.push(hash);
      spell?.(hash, name.slice(start, index).toLowerCase());
    }
    if (code < 65 || code > 90) index++;
  }
}

/** How many of a block's first words are looked up. Notices and buttons give themselves away early. */
const LEADING_WORDS = 16;

/** Counts of what a block's text is made of. */
export class TextProfile {
  /**
   * In scripts without spaces, two characters count as a word. Starting at -0 makes V8 store a fraction from the
   * outset: changing over at the first such page would discard all the compiled code that reads a profile.
   */
  words = -0;
  capitalised = 0;
  digits = 0;
  commas = 0;
  stops = 0;
  currencies = 0;
  separators = 0;
  /** Brackets, operators and underscores. */
  symbols = 0;
  /** Names with a bracket hard against them, as in `read(`. */
  calls = 0;
  lastCharacter = 0;
  /** Equal for equal texts. */
  hash = SEED;
  readonly leadingWords: number[] = [];
  private endsInName = false;

  add(text: string, spell?: Speller): void {
    const { length } = text;
    if (length === 0) return;
    // The name is often a link or a span of its own.
    if (this.endsInName && text.charCodeAt(0) === OPEN_BRACKET && opensArguments(text, 0)) this.calls++;
    this.endsInName = isLetter(text.charCodeAt(length - 1));
    for (let index = 0; index < length; index++) {
      let code = charCodeAt.call(text, index);
      if (code <= 32) continue;
      if (isLetter(code)) {
        const start = index;
        if (code <= 90 || (code >= 0xc0 && code < 0xdf)) this.capitalised++;
        let word = SEED;
        do {
          word = mix(word, code | 32);
          code = ++index < length ? charCodeAt.call(text, index) : 32;
        } while (isLetter(code));
        if (code === OPEN_BRACKET && opensArguments(text, index)) this.calls++;
        this.words++;
        this.hash = mix(this.hash, word);
        this.lastCharacter = 97;
        if (this.leadingWords.length < LEADING_WORDS) {
          this.leadingWords.push(word);
          spell?.(word, text.slice(start, index).toLowerCase());
        }
      }
      if (code > 32 && code !== 0xa0) this.addOther(code);
    }
  }

  private addOther(code: number): void {
    this.hash = mix(this.hash, code);
    if (code >= 48 && code <= 57) {
      this.digits++;
      if (this.lastCharacter < 48 || this.lastCharacter > 57) this.words++;
    } else if (isStop(code)) this.stops++;
    else if (code === 44 || code === 59 || code === 0x3001 || code === 0xff0c) this.commas++;
    else if (code === 36 || code === 0xa3 || code === 0xa5 || code === 0x20ac || code === 0x20b9) this.currencies++;
    else if (code === 124 || code === 0xb7 || code === 0xbb || code === 0xa9 || code === 0x2022 || code === 0x203a) {
      this.separators++;
    } else if (code < 128 && SYMBOLS[code]) this.symbols++;
    else if (code >= 0x3040 && code < 0xa000) this.words += 0.5;
    else if (code >= 0xe00 && code < 0x2000) this.words += 0.2;
    this.lastCharacter = code;
  }
}

const SYMBOLS = Uint8Array.from({ length: 128 }, (_, code) =>
  Number('()[]{}<>=_*\\'.includes(String.fromCharCode(code))),
);

const OPEN_BRACKET = 40;
/** Not `Cart(0)` or `item(s)`. */
const opensArguments = (text: string, index: number): boolean =>
  !/^\((?:\d|s\)|e?n\)|in(?:nen)?\))/.test(text.slice(index, index + 7));

/** A letter of a script that puts spaces between words. */
function isLetter(code: number): boolean {
  if (code < 0xc0) return (code | 32) >= 97 && (code | 32) <= 122;
  return code < 0xe00 || (code >= 0xac00 && code < 0xd7b0);
}

export const COLON = 58;
export const QUESTION_MARK = 63;

export const isStop = (code: number): boolean =>
  code === 46 || code === 33 || code === 63 || code === 0x3002 || code === 0xff01 || code === 0xff1f;

/** How far two texts start with the same words, from 0 to 1. */
export function similarity(block: TextProfile, other: TextProfile): number {
  const words = block.leadingWords;
  const others = other.leadingWords;
  let common = 0;
  // `includes` is a call for each word, which costs more than the few comparisons.
  for (let index = 0; index < words.length; index++) {
    let place = 0;
    while (place < others.length && others[place] !== words[index]) place++;
    if (place < others.length) common++;
  }
  return Math.min(1, share(2 * common, words.length + others.length));
}
