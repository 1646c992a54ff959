import { expect, onTestFinished } from 'vitest';
import { ask, createModel } from '../../src/index.js';
import { reply, serve } from '../support/index.js';
import { searxngReply } from '../support/web.js';
import { HARBOUR, startVendor, TIDES } from './index.js';

/** A model with native search on each wire. */
export const MODEL_ON = {
  messages: 'claude-sonnet-5',
  gemini: 'gemini-3.5-flash',
  responses: 'gpt-5.5',
  chat: 'openrouter/some/model',
  conversations: 'mistral-medium-latest',
};

/** Reads all events. `of(type)` picks some, and `warnings` has the codes of the warnings. */
export async function collect(stream) {
  const events = [];
  for await (const event of stream) events.push(event);
  const of = (type) => events.filter((event) => event.type === type);
  return { events, of, done: events.at(-1), warnings: of('warning').map((event) => event.code) };
}

/** The names of the tools in a request of any wire. A vendor's own tool shows as `<its type>`. */
export function toolsIn({ json }) {
  return (json.tools ?? [])
    .flatMap((tool) => tool.functionDeclarations ?? tool)
    .map((tool) => {
      if (tool.googleSearch) return '<googleSearch>';
      return (tool.type ?? 'function') === 'function' ? (tool.function ?? tool).name : `<${tool.type}>`;
    });
}

/**
 * A strict vendor and a search backend for the current test, which fails if the vendor refused any request.
 * `ask(options)` and `turn(options, request)` run against both.
 */
export async function setUp(steps, { backend: handler, refusals = 0 } = {}) {
  const vendor = await startVendor(steps);
  const rows = [TIDES, HARBOUR].map(({ title, url }) => [title, url, `${title}: high water at 06:12.`]);
  const backend = await serve(handler ?? reply(searxngReply(rows)));
  onTestFinished(async () => {
    await vendor.close();
    expect(vendor.refusals, 'requests that the vendor refused').toHaveLength(refusals);
  });
  const env = { ...vendor.env, WEBREACH_SEARCH: 'searxng', WEBREACH_SEARXNG_URL: backend.url };
  // No page can be reached, unless a test brings a network of its own.
  const network = {
    resolve: async () => Promise.reject(Object.assign(new Error('No such name'), { code: 'ENOTFOUND' })),
  };
  const withDefaults = (options) => ({ network, ...options, env: { ...env, ...options.env } });
  const question = (input) => (input.messages ? input : { prompt: 'When is high tide?', ...input });
  const stream = (options) => ask(withDefaults(question(options)));
  return {
    vendor,
    backend,
    env,
    requests: vendor.requests,
    stream,
    ask: (options) => collect(stream(options)),
    async turn(options, request = {}) {
      const model = createModel(withDefaults(options));
      return collect(model.stream(question(request))).finally(model.close);
    },
  };
}
