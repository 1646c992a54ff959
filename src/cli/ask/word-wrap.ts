import { stripVTControlCharacters } from 'node:util';

// Anything longer is a URL, or a script without spaces. It streams on, and the terminal breaks it.
const LONGEST_WORD = 30;
// Room for a citation marker after a line's last word.
const MARGIN = 4;

export interface WordWrap {
  /** What can be printed now. The last word waits until it is complete. */
  push(text: string): string;
  /** What was waiting, to be printed before `inserted`. */
  flush(inserted: string): string;
}

/** Breaks streamed prose between words, where a terminal would break inside them. Fenced code is left alone. */
export function createWordWrap(columns: () => number): WordWrap {
  let waiting = '';
  let line = '';
  let isCode = false;

  function track(printed: string): string {
    const lines = (line + printed).split('\n');
    line = lines.pop() ?? '';
    for (const ended of lines) if (/^\s*(```|~~~)/.test(ended)) isCode = !isCode;
    return printed;
  }

  /** Takes a word with the spaces before it. */
  function place(piece: string): string {
    const word = piece.replace(/^ +/, '');
    const column = line.length % columns();
    const overflows = column + Math.min(piece.length, LONGEST_WORD) > columns() - MARGIN;
    if (isCode || !overflows || word === piece || !word.trim()) return track(piece);
    // A list item goes on under its own text.
    const indent = /^ *([-*] |\d+\. )?/.exec(line)?.[0].length ?? 0;
    return track(`\n${' '.repeat(indent)}${word}`);
  }

  return {
    push(text) {
      const pieces = (waiting + text).match(/\n| *[^ \n]+| +/g) ?? [];
      const last = pieces.at(-1) ?? '\n';
      waiting = last !== '\n' && last.length <= LONGEST_WORD ? (pieces.pop() ?? '') : '';
      return pieces.map(place).join('');
    },
    flush(inserted) {
      const printed = place(waiting);
      waiting = '';
      track(stripVTControlCharacters(inserted));
      return printed;
    },
  };
}
