// Turns text into hashed terms. The query and the page go through the same steps.
import { charCodeAt } from '../../../core/text.js';
import {
  ACCENT,
  ASCII,
  DENSE,
  DIGIT,
  fold,
  INVISIBLE,
  JOINER,
  KIND_BITS,
  KIND_MASK,
  LOWER,
  SEPARATOR,
  UNSPACED,
  UPPER,
} from './characters.js';

/**
 * - `word`, `number`: one of them, or one part of an identifier.
 * - `accented`: a word with its accents kept.
 * - `joined`: two words in a row, or three parts of an identifier. It hashes as if it were one word, so `retryDelay`,
 *   `retry_delay`, `retrydelay` and `retry delay` all meet.
 * - `opening`, `piece`, `ending`: four letters of a word, where its two edges count as letters. These match inflected
 *   and compound forms in any language.
 * - `character`, `run`: one character or a few, in a script without spaces.
 */
export type TermKind = 'word' | 'number' | 'accented' | 'joined' | 'opening' | 'piece' | 'ending' | 'character' | 'run';

export interface Term {
  hash: number;
  kind: TermKind;
}

export interface TermListener {
  /** Equal words have equal keys, so what `termsOfWord` gives for one can be remembered. */
  onWord(key: number, start: number, end: number): void;
  /** A term that is not part of one word. */
  onTerm(hash: number, kind: TermKind): void;
}

// The hash is a polynomial, so that of two words in a row follows from their own.
const BASE = 0x9e3779b1 | 0;
const PIECE_SEED = 0x1b873593;
const EDGE = 1;
const [SMALL_A, SMALL_Z] = [0x61, 0x7a];

const append = (hash: number, code: number): number => (Math.imul(hash, BASE) + code) | 0;
const hashOf = (codes: number[]): number => codes.reduce(append, 0);

/** Finds the words of a text in one pass, with no string made. */
export class TermScanner {
  readonly #listener: TermListener;
  /** The kind of the word's last character, or `SEPARATOR` between words. */
  #kind = SEPARATOR;
  #start = 0;
  #word = 0;
  #accents = 0;
  /** `BASE` to the power of the word's length. */
  #power = 1;
  /** The word before, and the two before. */
  #previous = 0;
  #previousPair = 0;
  #followsWord = false;
  /** How many parts of this identifier have ended. */
  #parts = 0;
  /** In a script without spaces, the length of the run, and the hashes of its last one, two and three characters. */
  #length = 0;
  #last1 = 0;
  #last2 = 0;
  #last3 = 0;

  constructor(listener: TermListener) {
    this.#listener = listener;
  }

  scan(text: string): void {
    this.#followsWord = false;
    const { length } = text;
    for (let index = 0; index < length; ) {
      const code = charCodeAt.call(text, index);
      if (code < ASCII.length) {
        const value = ASCII[code] as number;
        this.#take(value >> KIND_BITS, value & KIND_MASK, index++);
      } else {
        const codePoint = text.codePointAt(index) as number;
        for (const value of fold(codePoint)) this.#take(value >> KIND_BITS, value & KIND_MASK, index);
        index += codePoint > 0xffff ? 2 : 1;
      }
      if (this.#kind === LOWER) index = this.#takeSmallLetters(text, index, length);
    }
    this.#endWord(text.length);
    this.#parts = 0;
  }

  /** Most characters are small ASCII letters within a word, which need no folding. */
  #takeSmallLetters(text: string, from: number, length: number): number {
    let word = this.#word;
    let power = this.#power;
    let index = from;
    for (; index < length; index++) {
      const code = charCodeAt.call(text, index);
      if (code < SMALL_A || code > SMALL_Z) break;
      word = append(word, code);
      power = Math.imul(power, BASE);
    }
    this.#word = word;
    this.#power = power;
    return index;
  }

  #take(code: number, kind: number, index: number): void {
    if (kind === SEPARATOR || kind === JOINER) {
      this.#endWord(index);
      if (kind === SEPARATOR) this.#parts = 0;
    } else if (kind === ACCENT) this.#accents = append(this.#accents ^ this.#word, code);
    else if (kind !== INVISIBLE) {
      if (kind !== this.#kind && !(kind === LOWER && this.#kind === UPPER)) this.#startWord(index);
      this.#kind = kind;
      if (kind >= DENSE) this.#takeUnspaced(code, kind);
      else {
        this.#word = append(this.#word, code);
        this.#power = Math.imul(this.#power, BASE);
      }
    }
  }

  #takeUnspaced(code: number, kind: number): void {
    const length = ++this.#length;
    const last4 = append(this.#last3, code);
    this.#last3 = append(this.#last2, code);
    this.#last2 = append(this.#last1, code);
    this.#last1 = append(PIECE_SEED, code);
    if (kind === DENSE) this.#listener.onTerm(this.#last1, 'character');
    if (length >= 2) this.#listener.onTerm(this.#last2, kind === DENSE ? 'run' : 'character');
    if (length >= 4 && kind === UNSPACED) this.#listener.onTerm(last4, 'run');
  }

  #startWord(index: number): void {
    this.#endWord(index);
    this.#start = index;
    this.#length = 0;
    this.#word = 0;
    this.#accents = 0;
    this.#power = 1;
  }

  #endWord(index: number): void {
    const kind = this.#kind;
    if (kind === SEPARATOR) return;
    this.#kind = SEPARATOR;
    if (kind >= DENSE) {
      this.#followsWord = false;
      this.#parts = 0;
      return;
    }
    const word = this.#word;
    const pair = (Math.imul(this.#previous, this.#power) + word) | 0;
    this.#listener.onWord(word ^ this.#accents, this.#start, Math.max(index, this.#start + 1));
    if (this.#followsWord) this.#listener.onTerm(pair, 'joined');
    if (++this.#parts > 2) this.#listener.onTerm((Math.imul(this.#previousPair, this.#power) + word) | 0, 'joined');
    this.#previousPair = pair;
    this.#previous = word;
    this.#followsWord = true;
  }
}

/** The terms within one word that the scanner has found. */
export function termsOfWord(word: string): Term[] {
  const [letters, accented]: [number[], number[]] = [[], []];
  let isNumber = false;
  for (const character of word) {
    for (const value of fold(character.codePointAt(0) as number)) {
      const kind = value & KIND_MASK;
      if (kind >= ACCENT) accented.push(value >> KIND_BITS);
      if (kind > ACCENT) letters.push(value >> KIND_BITS);
      isNumber ||= kind === DIGIT;
    }
  }
  const terms: Term[] = [{ hash: hashOf(letters), kind: isNumber ? 'number' : 'word' }];
  if (accented.length > letters.length) terms.push({ hash: hashOf(accented), kind: 'accented' });
  if (isNumber || letters.length < 3) return terms;
  for (let at = -1; at + 3 <= letters.length; at++) {
    let hash = PIECE_SEED;
    for (let next = at; next < at + 4; next++) hash = append(hash, (next >= 0 && letters[next]) || EDGE);
    terms.push({ hash, kind: at < 0 ? 'opening' : at + 3 === letters.length ? 'ending' : 'piece' });
  }
  return terms;
}

/** Of a longer word, such as encoded data, only the start counts. */
export const LONGEST_WORD = 64;

export function termsOf(text: string): Term[] {
  const terms: Term[] = [];
  new TermScanner({
    onWord: (_, start, end) => terms.push(...termsOfWord(text.slice(start, Math.min(end, start + LONGEST_WORD)))),
    onTerm: (hash, kind) => terms.push({ hash, kind }),
  }).scan(text);
  return terms;
}
