import { readVariable } from '../core/env.js';
import { MODEL_CHARACTERS } from '../core/limits.js';
import { type WarningEvent, warning } from './events.js';
import { fitToolResults, toolCharacters } from './history/fit.js';
import { handOffText } from './history/hand-off.js';
import { currentReplies, type Message } from './history/message.js';
import type { Target } from './target.js';

// Ollama's default on most machines. Its API does not tell the window in use.
const LOCAL_WINDOW = 4096;
// At three to four characters a token, this leaves about a third of the window for the answer.
const PROMPT_CHARACTERS_PER_TOKEN = 2.5;

// A server without TLS is taken to be local.
const isLocal = ({ record, baseUrl }: Target): boolean => Boolean(record.local) && baseUrl?.protocol === 'http:';

function declaredWindow(target: Target): number | undefined {
  const { options, record, env } = target;
  const fromVariable = Number(isLocal(target) && record.contextVariable && readVariable(env, record.contextVariable));
  return options.contextTokens ?? (fromVariable > 0 ? fromVariable : undefined);
}

/** The window in tokens, where it is known or likely to be small. */
function windowOf(target: Target): number | undefined {
  return declaredWindow(target) ?? (isLocal(target) ? LOCAL_WINDOW : undefined);
}

/** The most characters for one tool result, where the window is too small for the usual size. */
export function resultLimit(target: Target): number | undefined {
  const limit = Math.max(500, Math.floor((windowOf(target) ?? Number.POSITIVE_INFINITY) * 0.85));
  return limit < MODEL_CHARACTERS ? limit : undefined;
}

/** The most characters for all tool results together, beside `fixed` characters of system prompt and tools. */
function resultsBudget(target: Target, messages: readonly Message[], fixed: number): number {
  const window = windowOf(target);
  if (window === undefined) return Number.POSITIVE_INFINITY;
  const current = currentReplies(messages);
  const said = messages.map((message) => {
    if (message.role !== 'assistant') return message.role === 'user' ? message.content : '';
    // Chat templates keep a reply's reasoning until the user speaks again.
    return message.payload && current.includes(message) ? JSON.stringify(message.payload) : handOffText(message);
  });
  return Math.max(window / 2, window * PROMPT_CHARACTERS_PER_TOKEN - fixed - said.join('').length);
}

/**
 * Shortens tool results to fit the model's window, or `learnt` characters if that is less. Where only a guess at the
 * window has cost part of the newest results, the caller is told how to correct it.
 */
export function fitToWindow(
  target: Target,
  given: readonly Message[],
  fixed: number,
  learnt: number | undefined,
): { messages: readonly Message[]; warnings: WarningEvent[] } {
  const budget = Math.min(learnt ?? Number.POSITIVE_INFINITY, resultsBudget(target, given, fixed));
  if (toolCharacters(given) <= budget) return { messages: given, warnings: [] };
  const messages = fitToolResults(given, budget);
  const newest = given.slice(given.findLastIndex((message) => message.role !== 'tool'));
  if (learnt || declaredWindow(target) || toolCharacters(newest) <= budget) return { messages, warnings: [] };
  const message = `Tool results were shortened, as ${target.model} is assumed to have a window of ${LOCAL_WINDOW} tokens. If it has more, set contextTokens (--context-tokens).`;
  return { messages, warnings: [warning('history_reduced', message)] };
}
