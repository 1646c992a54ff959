import { Answer } from '../../models/answer.js';
import type { WarningEvent } from '../../models/events.js';
import type { AssistantMessage, Message, ToolMessage } from '../../models/history/message.js';
import type { Reply } from '../../models/wires/reply.js';

/** One reply, and what was run for it. */
export interface Step {
  reply: Reply;
  message: AssistantMessage;
  results: ToolMessage[];
  clientSearches: number;
  warnings: WarningEvent[];
}

/** How far a question has come. It never changes, so a request can be sent again or branched from. */
export interface Progress {
  /** What came before the question. A link in the answer may cite a page from there. */
  earlier: readonly Message[];
  steps: readonly Step[];
}

/** What the steps add up to. */
export function addUp({ earlier, steps }: Progress): Answer {
  const answer = new Answer(earlier);
  for (const { reply, message, results, clientSearches } of steps) {
    answer.add(reply, message);
    answer.messages.push(...results);
    answer.sources.push(...results.flatMap((result) => result.sources ?? []));
    answer.usage.searches += clientSearches;
  }
  return answer;
}

// Keyed by the entries that were handed out, so a conversation carries its progress and nothing outlives it.
const progressAt = new WeakMap<object, Progress>();

export function remember(entries: readonly object[], progress: Progress): void {
  for (const entry of entries) progressAt.set(entry, progress);
}

/** The progress at the last entry of a history that came from `read`. */
export function recall(history: readonly unknown[]): Progress {
  const known = history.map((entry) => progressAt.get(entry as object)).findLast(Boolean);
  return known ?? { earlier: [], steps: [] };
}
