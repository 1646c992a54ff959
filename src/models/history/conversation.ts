import { WebreachError } from '../../core/errors.js';
import { invalidOption } from '../options.js';
import { callsOf, type Message, type MessageInput } from './message.js';
import { readMessages } from './validate.js';

/** What a model is to answer. */
export interface ConversationInput {
  /** The conversation so far: `done.messages` of an earlier call, or `{ role, content }` entries. */
  messages?: readonly MessageInput[];
  /** A user message, added after `messages`. */
  prompt?: string;
  system?: string;
}

/** Checks the input, and gives the messages that the model is to go on from. */
export function readConversation({ messages: given = [], prompt, system }: ConversationInput): Message[] {
  if (system != null && typeof system !== 'string') throw invalidOption('system', 'a string', system);
  if (prompt != null && (typeof prompt !== 'string' || !prompt.trim()))
    throw invalidOption('prompt', 'a question', prompt);
  const messages = readMessages(given);
  if (prompt) messages.push({ role: 'user', content: prompt });
  const last = messages.at(-1);
  if (!last || (last.role === 'assistant' && !last.paused && callsOf(last).length === 0)) {
    throw new WebreachError(
      'invalid_argument',
      'There is nothing to answer. Give a prompt, or end with a user message.',
    );
  }
  return messages;
}
