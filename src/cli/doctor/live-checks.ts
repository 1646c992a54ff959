// Real calls that check what webreach relies on from each backend and vendor.

import { ask } from '../../agent/ask.js';
import type { AskOptions } from '../../agent/settings.js';
import type { Env } from '../../core/env.js';
import { toWebreachError, WebreachError } from '../../core/errors.js';
import { counted } from '../../core/text.js';
import type { DoneEvent, ModelEvent } from '../../models/events.js';
import { planRoute } from '../../models/routing/route.js';
import { resolveTarget } from '../../models/settings.js';
import { createWeb, type Web } from '../../tools/create-web.js';
import type { Checkup } from './inspect.js';

const LIMITS = { maxUses: 1, maxSteps: 4, maxOutputTokens: 4000, maxRetries: 1, timeoutMs: 180_000 };

/** What a check has seen so far. A failure's report is made from it. */
export interface Trace {
  /** What is being checked, such as "a search ran". */
  expects: string;
  events: ModelEvent[];
}

export interface LiveCheck {
  name: string;
  /** Makes the calls, and says what came of them. A failure rejects. */
  call(trace: Trace): Promise<string>;
}

/** What to search for. Under a list of allowed domains, only one of those is sure to have results. */
interface Subject {
  query: string;
  domain: string;
}

export interface Outcome extends Trace {
  name: string;
  ms: number;
  /** What came of a check that passed. */
  detail?: string;
  error?: WebreachError;
}

function expect(trace: Trace, expects: string, fault: string | false | undefined): void {
  trace.expects = expects;
  if (fault) throw new WebreachError('bad_response', fault);
}

async function checkBackend(env: Env, backend: string, { query }: Subject, trace: Trace): Promise<string> {
  // A cache of its own, so that a cooldown cannot stand in for the call.
  const web = createWeb({ env, backends: [backend], cache: 'memory' });
  const { results } = await web.search({ query, numResults: 3, contextMaxCharacters: 1000 }).finally(web.close);
  expect(trace, 'sources came back', results.length === 0 && 'It answered, with no results.');
  return `found ${counted(results.length, 'result')}`;
}

/** The real tools with fixed results, so that a backend's or a site's fault is not blamed on the model. */
function sampleTools(env: Env, { domain }: Subject): { web: Web; tools: AskOptions['tools'] } {
  const result = { title: 'Sample result', url: `https://${domain}/`, highlights: ['High tide is at 06:12.'] };
  const web = createWeb({ env, backends: [{ name: 'sample', search: async () => [result] }], cache: 'memory' });
  const tools: AskOptions['tools'] = web.tools.map(({ name, description, parameters, execute }) => ({
    name,
    description,
    parameters,
    execute: ({ query }) => (name === 'websearch' ? execute({ query }) : 'No page can be read now. Answer without it.'),
  }));
  return { web, tools };
}

async function takeTurn(options: AskOptions, trace: Trace): Promise<DoneEvent> {
  for await (const event of ask(options)) trace.events.push(event);
  return trace.events.at(-1) as DoneEvent;
}

/** `ask` works round these refusals, so they show only in the conversation. */
function refusalIn({ messages }: DoneEvent): string | undefined {
  for (const message of messages) {
    const { search, replay } = (message.role === 'assistant' && message.refused) || {};
    if (search) return `It refused its own search: ${search}.`;
    if (replay) return `It refused its own earlier reply: ${replay}.`;
  }
  return undefined;
}

const lacksAnswer = ({ finalText, stop }: DoneEvent): string | false =>
  !finalText.trim() && `It wrote no answer (stop: ${stop}).`;

async function checkModel(env: Env, model: string, subject: Subject, trace: Trace): Promise<string> {
  const { form } = planRoute(resolveTarget({ env, model }));
  const { web, tools } = sampleTools(env, subject);
  const options = { env, model, web, tools, ...LIMITS };
  try {
    const prompt = `Search the web once for "${subject.query}", and name one page that you find, in one sentence.`;
    const first = await takeTurn({ ...options, prompt, mustSearch: true }, trace);
    const { usage, sources, citations } = first;
    expect(
      trace,
      'a search ran',
      refusalIn(first) ?? (usage.searches === 0 && !form?.unreported && 'It reported no search.'),
    );
    const showsSources = !form?.unreported && !form?.hidesSources;
    expect(trace, 'sources came back', showsSources && sources.length === 0 && 'It searched, but gave no source.');
    expect(trace, 'an answer came back', lacksAnswer(first));

    trace.expects = 'a second turn is accepted';
    const second = await takeTurn(
      { ...options, messages: first.messages, prompt: 'Do not search again. Say OK.' },
      trace,
    );
    expect(trace, trace.expects, refusalIn(second) ?? lacksAnswer(second));
    const found = showsSources
      ? `${counted(sources.length, 'source')}, ${counted(citations.length, 'citation')}`
      : 'it never shows sources';
    return `${form ? `searched natively (${found})` : 'answered from a sample result of websearch'}, and took a second turn`;
  } finally {
    await web.close();
  }
}

/** A check for each backend in use, for the default model, and for each other vendor whose key is set. */
export function planLiveChecks(env: Env, { search, vendors, defaultModel, fetch }: Checkup): LiveCheck[] {
  const others = vendors.filter(
    ({ vendor, keySet, model }) => keySet && !model.endsWith('/MODEL') && vendor !== defaultModel?.route.vendor,
  );
  const models = [defaultModel ?? [], others].flat().map(({ model }) => model);
  const [allowed] = fetch?.allowedDomains ?? [];
  const subject = { query: allowed ?? 'tide tables', domain: allowed ?? 'tides.example' };
  return [
    ...search.order.map((name) => ({ name, call: (trace: Trace) => checkBackend(env, name, subject, trace) })),
    ...models.map((name) => ({ name, call: (trace: Trace) => checkModel(env, name, subject, trace) })),
  ];
}

export async function runLiveCheck({ name, call }: LiveCheck): Promise<Outcome> {
  const startedAt = performance.now();
  const trace: Trace = { expects: 'a search ran', events: [] };
  const result = await call(trace).then(
    (detail) => ({ detail }),
    (error: unknown) => ({ error: toWebreachError(error) }),
  );
  return { name, ms: Math.round(performance.now() - startedAt), ...trace, ...result };
}
