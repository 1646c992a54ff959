import type { Reply } from '../reply.js';
import { mayBeCall } from './leaked-calls.js';

const THINKING_TAGS: [open: string, close: string][] = [
  ['<think>', '</think>'],
  ['<|channel>thought', '<channel|>'],
];
const MOST_HELD = 32 * 1024;

export interface TextGate {
  push(delta: string): void;
  /** Ends the text, and gives what was held back as a possible call. */
  close(): string;
}

/** Passes answer text to `reply`, taking out leading leaked thinking and holding back what may be a leaked call. */
export function createTextGate(reply: Reply): TextGate {
  const expectsCalls = (reply.context.offered?.length ?? 0) > 0;
  let held = '';
  let closingTag: string | undefined;
  let hasThought = false;
  let isOpen = false;

  function readThinking(tag: string): void {
    const end = held.indexOf(tag);
    // The end of the text so far may be half of the tag.
    const known = end >= 0 ? end : held.length - (/<[^<]{0,10}$/.exec(held)?.[0].length ?? 0);
    reply.addReasoning(held.slice(0, known));
    held = held.slice(end >= 0 ? end + tag.length : known);
    if (end < 0) return;
    closingTag = undefined;
    hasThought = true;
    readStart();
  }

  function readStart(): void {
    const start = held.trimStart();
    if (hasThought) held = start;
    const tags = hasThought ? [] : THINKING_TAGS;
    const found = tags.find(([open]) => start.startsWith(open));
    if (found) {
      held = start.slice(found[0].length);
      closingTag = found[1];
      readThinking(closingTag);
      return;
    }
    const undecided = !start || tags.some(([open]) => open.startsWith(start)) || (expectsCalls && mayBeCall(start));
    if (undecided && held.length <= MOST_HELD) return;
    isOpen = true;
    reply.addText(held);
    held = '';
  }

  return {
    push(delta) {
      if (isOpen) return reply.addText(delta);
      held += delta;
      return closingTag ? readThinking(closingTag) : readStart();
    },
    close() {
      if (!closingTag) return held;
      reply.addReasoning(held);
      return '';
    },
  };
}
