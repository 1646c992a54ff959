import { readVariable } from '../core/env.js';
import { MODEL_CHARACTERS } from '../core/limits.js';
import { type Message, partsOf } from './history/message.js';
import type { Target } from './target.js';

// Ollama's default on most machines. Its API does not tell the window in use.
const LOCAL_WINDOW = 4096;
// At three to four characters a token, this leaves about a third of the window for the answer.
const PROMPT_CHARACTERS_PER_TOKEN = 2.5;

/** The window in tokens, where it is known or likely to be small. A server without TLS is taken to be local. */
function windowOf({ options, record, env, baseUrl }: Target): number | undefined {
  if (options.contextTokens) return options.contextTokens;
  if (!record.local || baseUrl?.protocol !== 'http:') return undefined;
  const declared = Number(record.contextVariable && readVariable(env, record.contextVariable));
  return declared > 0 ? declared : LOCAL_WINDOW;
}

/** The most characters for one tool result, where the window is too small for the usual size. */
export function resultLimit(target: Target): number | undefined {
  const limit = Math.max(500, Math.floor((windowOf(target) ?? Number.POSITIVE_INFINITY) * 0.85));
  return limit < MODEL_CHARACTERS ? limit : undefined;
}

/** The most characters for all tool results together, beside `fixed` characters of system prompt and tools. */
export function resultsBudget(target: Target, messages: readonly Message[], fixed: number): number {
  const window = windowOf(target);
  if (window === undefined) return Number.POSITIVE_INFINITY;
  const said = messages.flatMap((message) =>
    message.role === 'user' ? [message.content] : partsOf(message, 'text').map((part) => part.text),
  );
  return Math.max(window / 2, window * PROMPT_CHARACTERS_PER_TOKEN - fixed - said.join('').length);
}
