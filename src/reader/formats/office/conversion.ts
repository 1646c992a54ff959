// What every reader shares while it converts one file: the limits, and the notes on what it could not read.
import { formatCount, stripControls } from '../../../core/text.js';
import type { Block } from '../../document.js';

/** What a reader gives. */
export interface Converted {
  title: string;
  blocks: Block[];
}

/** More would leave no memory for a view of the document, and the caller would get nothing. */
export const MOST_CHARACTERS = 27_000_000;
const MOST_BLOCKS = 300_000;
/** The rest of the time is for handing over what was read. */
const TIME_SHARE = 0.75;
const LINK_SCHEMES = /^(?:https?|ftp|mailto|tel|file):/i;

/** A text that is not all Latin-1 takes two bytes a character. With the fixed costs, a quarter less of it fits. */
export const weightOf = (text: string): number => text.length * (/[\u0100-\uffff]/.test(text) ? 4 / 3 : 1);

export class Conversion {
  readonly #url: string | undefined;
  readonly #deadline: number;
  readonly #notes = new Set<string>();
  #characters = 0;
  #blocks = 0;
  #objects = 0;
  #isCutShort = false;

  #limit: string | undefined;
  /** Where the reading stopped, if a reader can say: `in sheet 2`. */
  stoppedAt: string | undefined;

  constructor(url: string | undefined, milliseconds: number) {
    this.#url = url;
    this.#deadline = performance.now() + TIME_SHARE * milliseconds;
  }

  /** Counts one paragraph or row against the limits. If it does not fit, neither does any that follows. */
  fits(characters: number): boolean {
    this.#characters += characters;
    this.#blocks++;
    if (this.#blocks > MOST_BLOCKS) this.#limit ??= `the limit of ${formatCount(MOST_BLOCKS)} rows or paragraphs`;
    else if (this.#characters > MOST_CHARACTERS) this.#limit ??= 'the size limit';
    // What was read before the time ran out is still given.
    else return true;
    return false;
  }

  get hasStopped(): boolean {
    return this.#limit !== undefined;
  }

  /** Ask only while there is more to read, since a yes becomes a note. */
  readonly shouldStop = (): boolean => {
    if (performance.now() > this.#deadline) this.#limit ??= 'the time limit';
    return this.hasStopped;
  };

  /** A link's address, absolute if the document has one. A script is no address. */
  link(target: string | undefined): string | undefined {
    const address = stripControls(target ?? '').trim();
    if (address === '' || address === '#') return undefined;
    if (!URL.canParse(address, this.#url)) return address;
    const { href } = new URL(address, this.#url);
    return LINK_SCHEMES.test(href) ? href : undefined;
  }

  /** Counts an object that another program draws, and gives the words that stand in its place. */
  embeddedObject(): string {
    this.#objects++;
    return '(embedded object)';
  }

  /** Notes that a stretch of the file is missing. */
  noteGap(text: string): void {
    this.#isCutShort = true;
    this.note(text);
  }

  get isPartial(): boolean {
    return this.#isCutShort || this.hasStopped;
  }

  note(text: string): void {
    this.#notes.add(text);
  }

  get notes(): string[] {
    const notes = [...this.#notes];
    if (this.#objects > 0) {
      const objects =
        this.#objects === 1 ? '1 embedded object was' : `${formatCount(this.#objects)} embedded objects were`;
      notes.push(`${objects} not read. Such an object can be an equation, a chart or another file.`);
    }
    if (this.#limit) {
      notes.push(
        `Reading stopped at ${[this.#limit, this.stoppedAt].filter(Boolean).join(', ')}. The rest is missing.`,
      );
    }
    return notes;
  }
}
