import { throwIfAborted } from '../core/deadline.js';
import { asString } from '../core/json.js';
import type { Answer } from '../models/answer.js';
import type { ModelEvent, Source, ToolCall } from '../models/events.js';
import type { ToolMessage } from '../models/history/message.js';
import { distinctSources, toSource } from '../models/sources.js';
import type { ToolResult } from '../tools/tool.js';
import type { Toolbox } from './toolbox.js';

export interface CallContext {
  toolbox: Toolbox;
  answer: Answer;
  signal: AbortSignal;
}

/** The pages that a result came from. A page with no text was not read, so it is no source. */
export function sourcesOf({ isError, search, page }: ToolResult): Source[] {
  if (isError) return [];
  const read = page?.totalCharacters ? [{ url: page.finalUrl, title: page.title }] : [];
  return distinctSources([...(search?.results ?? []), ...read].flatMap((found) => toSource(found) ?? []));
}

function toMessage(call: ToolCall, result: ToolResult): ToolMessage {
  const sources = sourcesOf(result);
  return {
    role: 'tool',
    callId: call.id,
    content: result.text,
    ...(result.isError && { isError: true }),
    ...(sources.length > 0 && { sources }),
  };
}

function searchStart({ id, name, arguments: args }: ToolCall): ModelEvent {
  const query = asString(args.query) ?? '';
  return { type: 'search-start', id, mode: 'client', provider: name, query, queries: query ? [query] : [] };
}

function searchResult({ id, name }: ToolCall, result: ToolResult): ModelEvent {
  const provider = result.search?.backend ?? name;
  const failure = result.isError && { error: result.text };
  return { type: 'search-result', id, mode: 'client', provider, sources: sourcesOf(result), ...failure };
}

/** Runs calls side by side. Events come as each one ends, and the history gets the results in the order of the calls. */
export async function* runCalls(
  calls: readonly ToolCall[],
  offered: readonly string[],
  { toolbox, answer, signal }: CallContext,
): AsyncGenerator<ModelEvent> {
  const jobs = calls.map((call) => {
    const refusal = toolbox.admit(call, offered);
    return { call, refusal, isSearch: !refusal && call.name === toolbox.searchName };
  });
  for (const job of jobs) if (job.isSearch) yield searchStart(job.call);

  const started = jobs.map(async (job) => ({
    ...job,
    result: job.refusal ? { text: job.refusal, isError: true } : await toolbox.execute(job.call, signal),
  }));
  const running = new Map(started.map((promise, index) => [calls[index], promise]));
  while (running.size > 0) {
    const { call, isSearch, result } = await Promise.race(running.values());
    running.delete(call);
    throwIfAborted(signal);
    if (isSearch) yield searchResult(call, result);
    if (isSearch && !result.isError) answer.usage.searches++;
    yield { type: 'tool-result', id: call.id, name: call.name, text: result.text, isError: result.isError };
  }
  for (const { call, result } of await Promise.all(started)) {
    answer.messages.push(toMessage(call, result));
    answer.sources.push(...sourcesOf(result));
  }
}
