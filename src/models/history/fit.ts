import { characterBoundary } from '../../core/text.js';
import type { Message } from './message.js';

const LEFT_OUT = '[This earlier result was left out to fit the context window.]';
const CUT = '\n[Part of this result was left out to fit the context window.]\n';
const SMALLEST_EXCERPT = 300;

// The end stays, since it closes the marking of untrusted text and says how to read on.
function cutMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  if (limit < SMALLEST_EXCERPT) return LEFT_OUT;
  const room = limit - CUT.length;
  const tail = Math.min(400, Math.floor(room / 2));
  const head = text.slice(0, characterBoundary(text, room - tail));
  return head + CUT + text.slice(characterBoundary(text, text.length - tail));
}

export function toolCharacters(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + (message.role === 'tool' ? message.content.length : 0), 0);
}

/**
 * Shortens tool results to about `budget` characters in all. The newest are served first, and the results of one
 * step share evenly. A server left to do this itself may drop the user's question instead.
 */
export function fitToolResults(messages: readonly Message[], budget: number): Message[] {
  const fitted = [...messages];
  let left = budget;
  for (const [index, message] of [...messages.entries()].reverse()) {
    if (message.role !== 'tool') continue;
    const reply = messages.findLastIndex((other, at) => at < index && other.role !== 'tool');
    const content = cutMiddle(message.content, Math.floor(left / (index - reply)));
    fitted[index] = { ...message, content };
    left -= content.length;
  }
  return fitted;
}
