import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { WebreachError } from '../../src/index.js';
import { frame, TEST_WIRES, TIDES } from '../vendors/index.js';
import { createLedger } from '../vendors/ledger.js';
import { readChunks } from './read.js';

const RUNS = { seed: 20_261_225, numRuns: 120 };
const REQUESTS = {
  messages: { model: 'claude-x', messages: [], tools: [{ type: 'web_search_20250305' }] },
  gemini: { model: 'gemini-x', tools: [{ googleSearch: {} }], toolConfig: { includeServerSideToolInvocations: true } },
  responses: { model: 'gpt-x', tools: [{ type: 'web_search' }], include: ['web_search_call.action.sources'] },
  chat: { model: 'gpt-x', web_search_options: {}, stream_options: { include_usage: true } },
  conversations: { model: 'mistral-x', tools: [{ type: 'web_search' }] },
};
const CONTEXT = { offered: ['clock'] };

const unit = fc.oneof(
  fc.constantFrom('a', ' ', '\n', '\r\n', '"', '\\', 'é', '東', '🌊', '\u2028', '{', '```', '<', 'data: ', '[DONE]'),
  fc.string({ unit: 'grapheme', maxLength: 3 }),
);
const words = fc.string({ unit, minLength: 1, maxLength: 25 }).filter((text) => text.trim());
const steps = fc.oneof(
  fc.record(
    { text: words, reasoning: words, search: fc.record({ query: words, results: fc.constant([TIDES]) }) },
    { requiredKeys: ['text'] },
  ),
  fc.record({
    text: words,
    calls: fc.array(fc.record({ name: fc.constant('clock'), args: fc.record({ zone: words }) }), { maxLength: 3 }),
  }),
);
const cuts = fc.array(fc.nat(), { maxLength: 40 });

function split(text, points) {
  const bytes = Buffer.from(text);
  const ends = [...points.map((point) => point % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
}

const outcome = ({ reply, reasoning }) => {
  const { text, sources, citations, usage, stop } = reply;
  return {
    text,
    reasoning,
    sources,
    citations,
    usage,
    stop,
    calls: reply.calls.map((call) => [call.name, call.arguments]),
  };
};

/** A copy of `value` in which the field that `path` leads to is `junk`. */
function damage(value, [turn, ...path], junk) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (turn === undefined || keys.length === 0) return junk;
  const key = keys[turn % keys.length];
  return Object.assign(structuredClone(value), { [key]: damage(value[key], path, junk) });
}

describe.each(Object.keys(REQUESTS))('the %s reader', (wire) => {
  const answer = (step) => TEST_WIRES[wire].answer(step, REQUESTS[wire], createLedger());
  const streamOf = (events) => events.map(frame).join('');

  test('gives the same reply however the bytes are split, streamed or whole', async () => {
    const property = fc.asyncProperty(steps, cuts, async (step, points) => {
      const { events, whole } = answer(step);
      const streamed = await readChunks(wire, split(streamOf(events), points), CONTEXT);
      expect(outcome(await readChunks(wire, split(`\n\n${JSON.stringify(whole)}`, points), CONTEXT))).toEqual(
        outcome(streamed),
      );
      const { text, reasoning, calls, citations } = outcome(streamed);
      expect(
        streamed
          .of('text')
          .map((event) => event.text)
          .join(''),
      ).toBe(text);
      // OpenAI writes the link after the text.
      expect(text.replace(/ \(\[Tide table\]\(\S+\)\)$/, '')).toBe(step.text);
      expect(reasoning).toBe(step.reasoning ?? '');
      expect(calls).toEqual((step.calls ?? []).map((call) => [call.name, call.args]));
      expect(citations.map((citation) => citation.end)).toEqual(step.search ? [text.length] : []);
    });
    await fc.assert(property, RUNS);
  });

  test('never passes a cut stream off as a whole one', async () => {
    const property = fc.asyncProperty(steps, fc.nat(), async (step, point) => {
      const stream = streamOf(answer(step).events);
      const { text, calls, citations } = outcome(await readChunks(wire, split(stream, []), CONTEXT));
      const result = await readChunks(wire, split(stream, [point]).slice(0, 1), CONTEXT).then(
        outcome,
        (error) => error,
      );
      expect(result).toMatchObject(result instanceof Error ? { code: 'stream_cut' } : { text, calls, citations });
    });
    await fc.assert(property, RUNS);
  });

  test('meets damaged events with a sound reply or a clear error', async () => {
    const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(null, -1, 1.5, 1e9, '', [], {}, [null]));
    const damages = fc.array(fc.tuple(fc.array(fc.nat(), { minLength: 2, maxLength: 8 }), junk), {
      minLength: 1,
      maxLength: 8,
    });
    const property = fc.asyncProperty(steps, damages, fc.boolean(), async (step, changes, isWhole) => {
      const { events, whole } = answer(step);
      const damaged = changes.reduce((value, [path, bad]) => damage(value, path, bad), isWhole ? whole : events);
      const body = isWhole
        ? JSON.stringify(damaged)
        : damaged
            .map((event) => `data: ${JSON.stringify(event)}\n\n`)
            .join('')
            .replace(/data: "data: \[DONE.*/, 'data: [DONE]');
      const result = await readChunks(wire, [Buffer.from(body)], CONTEXT).catch((error) => error);
      if (result instanceof WebreachError) return;
      if (result instanceof Error) throw result;
      const { text, citations, sources } = result.reply;
      for (const { url, start, end } of citations) {
        expect(Number.isInteger(start) && start >= 0 && start < end && end <= text.length).toBe(true);
        expect(sources.map((source) => source.url)).toContain(url);
      }
    });
    await fc.assert(property, { ...RUNS, numRuns: 400 });
  });
});
