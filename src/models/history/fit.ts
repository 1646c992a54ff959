import { characterBoundary } from '../../core/text.js';
import type { Message, ToolMessage } from './message.js';

const LEFT_OUT = '[This earlier result was left out to fit the context window.]';
const CUT = '\n[Part of this result was left out to fit the context window.]\n';
const SMALLEST_EXCERPT = 300;

// The last lines stay, since they close the marking of untrusted text and say how to read on. Part of a line would
// read as if it belonged to whatever the head ends in, such as another search result.
function cutMiddle(text: string, limit: number): string {
  if (text.length <= Math.max(limit, LEFT_OUT.length)) return text;
  if (limit < SMALLEST_EXCERPT) return LEFT_OUT;
  const room = limit - CUT.length;
  const tail = text.slice(-Math.min(400, Math.floor(room / 2))).replace(/^[^\n]*\n?/, '');
  return text.slice(0, characterBoundary(text, room - tail.length)) + CUT + tail;
}

/** The results of each reply, newest first. */
function resultsByStep(messages: readonly Message[]): ToolMessage[][] {
  const steps: ToolMessage[][] = [];
  for (const message of messages) {
    if (message.role === 'tool') steps.at(-1)?.push(message);
    else steps.push([]);
  }
  return steps.reverse();
}

export function toolCharacters(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + (message.role === 'tool' ? message.content.length : 0), 0);
}

/**
 * Shortens tool results to about `budget` characters in all. The newest are served first, and the results of one
 * step share evenly. A server left to do this itself may drop the user's question instead.
 */
export function fitToolResults(messages: readonly Message[], budget: number): Message[] {
  const fitted = new Map<Message, Message>();
  let left = budget;
  for (const results of resultsByStep(messages)) {
    // Shortest first, so that what one does not need goes to the others.
    results.sort((a, b) => a.content.length - b.content.length);
    for (const [index, result] of results.entries()) {
      const content = cutMiddle(result.content, Math.floor(left / (results.length - index)));
      if (content !== result.content) fitted.set(result, { ...result, content });
      left -= content.length;
    }
  }
  return messages.map((message) => fitted.get(message) ?? message);
}
