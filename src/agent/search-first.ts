import { cutText, oneLine } from '../core/text.js';
import type { ModelEvent, ToolCall } from '../models/events.js';
import type { Message } from '../models/history/message.js';
import { freshId } from '../models/ids.js';
import { type CallContext, runCalls } from './run-calls.js';

const QUERY_CHARACTERS = 300;
// A question this short seldom stands alone: "and in Lisbon?"
const FOLLOW_UP_CHARACTERS = 40;

function queryFor(messages: readonly Message[]): string {
  const [question = '', previous] = messages
    .flatMap((message) => (message.role === 'user' ? [oneLine(message.content)] : []))
    .reverse();
  const context = previous && question.length < FOLLOW_UP_CHARACTERS ? `${cutText(previous, 200)} ` : '';
  return cutText(context + question, QUERY_CHARACTERS);
}

/** Searches on behalf of a model that cannot call tools. History records a call, which such a model gets as text. */
export async function* searchFirst(name: string, context: CallContext): AsyncGenerator<ModelEvent> {
  const { answer } = context;
  const args = { query: queryFor(answer.messages), numResults: 5, readPages: 2 };
  const call: ToolCall = { id: freshId(), name, arguments: args };
  answer.messages.push({ role: 'assistant', parts: [{ type: 'tool-call', ...call }] });
  // The model called nothing, so only the search is reported.
  for await (const event of runCalls([call], [call.name], context)) if (event.type !== 'tool-result') yield event;
}
