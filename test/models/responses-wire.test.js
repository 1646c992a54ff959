import { describe, expect, test } from 'vitest';
import { failureOf } from '../support/web.js';
import { setUp } from '../vendors/harness.js';
import { searched, TIDES } from '../vendors/index.js';
import { read } from './read.js';

const whole = (output, fields) => read('responses', { status: 'completed', output, ...fields });
const search = (action, fields) => ({ type: 'web_search_call', status: 'completed', action, ...fields });
const message = (...parts) => ({
  type: 'message',
  content: parts.map(([text, ...annotations]) => ({ type: 'output_text', text, annotations })),
});
const cite = (start, end, fields) => ({
  type: 'url_citation',
  url: TIDES.url,
  start_index: start,
  end_index: end,
  ...fields,
});
const done = (index, item) => ({ type: 'response.output_item.done', output_index: index, item });
const COMPLETED = { type: 'response.completed', response: {} };

describe('citations', () => {
  const link = `([tides](${TIDES.url}))`;

  test.each([
    ['code points', 3],
    ['UTF-16 units', 5],
  ])('counted in %s land on the link, within their own part', async (_unit, start) => {
    const { covered } = await whole([
      message(['First 🌊.']),
      message(['Then.'], [`🌊🌊 ${link} More.`, cite(start, start + link.length)]),
    ]);
    expect(covered).toEqual([link]);
  });

  test("Grok's marker is found when the offsets miss, and its number is no title", async () => {
    const marker = `[[1]](${TIDES.url})`;
    const { covered, reply } = await whole([
      message([`東京は晴れ${marker} and so on.`, cite(15, 15 + marker.length, { title: '1' })]),
    ]);
    expect([covered, reply.sources]).toEqual([[marker], [{ url: TIDES.url }]]);
  });

  test('an annotation without offsets is a source only', async () => {
    const { reply } = await whole([message(['Text.', cite()])]);
    expect([reply.citations, reply.sources.length]).toEqual([[], 1]);
  });

  test('one copy is read, and a tagged URL is the listed source', async () => {
    const { ask } = await setUp([searched('Tide.', [TIDES])]);
    const { done: answer } = await ask({ model: 'gpt-5.5' });
    expect([answer.sources, answer.citations]).toEqual([
      [TIDES],
      [{ url: TIDES.url, start: 6, end: answer.text.length }],
    ]);
  });
});

describe('searches', () => {
  test('pages opened, failures and feeds without a URL are told apart', async () => {
    const { reply, of } = await whole([
      search({ type: 'search', queries: ['a', 'b'], query: 'a', sources: [{ type: 'api', name: 'oai-weather' }] }),
      search({ type: 'open_page', url: TIDES.url }),
      search({ type: 'find_in_page', url: TIDES.url, pattern: 'x' }),
      search({ type: 'search', query: 'c' }, { status: 'failed' }),
      search(undefined),
    ]);
    expect(of('search-start').map((event) => event.queries)).toEqual([['a', 'b'], ['c'], []]);
    expect(of('search-result').map((event) => Boolean(event.error))).toEqual([false, true, false]);
    expect([reply.usage.searches, reply.sources]).toEqual([2, [{ url: TIDES.url }]]);
  });

  test('what Grok and Qwen ran themselves is never a call for the client', async () => {
    const { reply, of } = await whole([
      { type: 'custom_tool_call', name: 'x_keyword_search', call_id: 'xs_call_1', input: '{"query":"on x"}' },
      { type: 'custom_tool_call', name: 'view_x_video', input: '{}' },
      { type: 'web_search_call', name: 'web_search', arguments: '{"query":"older form"}', call_id: '' },
      { type: 'web_extractor_call', urls: [TIDES.url] },
    ]);
    expect([reply.calls, reply.stop, of('search-start').map((event) => event.query)]).toEqual([
      [],
      'end',
      ['on x', 'older form'],
    ]);
  });

  test('items that finish out of order or share an id are all replayed, in order', async () => {
    const items = ['a', 'b', 'c'].map((name) => ({ id: 'same', type: 'reasoning', encrypted_content: name }));
    const added = {
      type: 'response.output_item.added',
      output_index: 0,
      item: { ...items[0], encrypted_content: 'partial' },
    };
    const { reply } = await read('responses', [
      added,
      done(2, items[2]),
      done(0, items[0]),
      done(1, items[1]),
      COMPLETED,
    ]);
    expect(reply.payload.output).toEqual(items);
  });

  test("Qwen's framing is read", async () => {
    const framed = (event) => `id:1\nevent:${event.type}\n:HTTP_STATUS/200\ndata:${JSON.stringify(event)}\n\n`;
    const events = [{ type: 'response.reasoning_text.delta', delta: 'Hm.' }, done(1, message(['Text.'])), COMPLETED];
    const { reply, reasoning } = await read('responses', events.map(framed));
    expect([reasoning, reply.text]).toEqual(['Hm.', 'Text.']);
  });
});

describe('endings', () => {
  const outOfTokens = { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } };

  test('a cut call is not run, and the reasoning that it leaves alone is not replayed', async () => {
    const output = [
      { id: 'rs_1', type: 'reasoning' },
      { type: 'function_call', call_id: 'c', name: 'webfetch', arguments: '{"url' },
    ];
    const { ask, requests } = await setUp([
      (response) => response.end(JSON.stringify({ output, ...outOfTokens })),
      { text: 'Fine.' },
    ]);
    const first = await ask({ model: 'gpt-5.5' });
    expect([first.done.stop, first.warnings, first.of('tool-call')]).toEqual(['length', ['unfinished'], []]);
    await ask({ model: 'gpt-5.5', messages: first.done.messages, prompt: 'Again.' });
    expect(requests[1].json.input.map((item) => item.role)).toEqual(['user', 'user']);
  });

  test('a refusal is text, and says what it is', async () => {
    const { reply } = await whole([{ type: 'message', content: [{ type: 'refusal', refusal: 'No.' }] }]);
    expect([reply.text, reply.stop]).toEqual(['No.', 'refusal']);
  });

  test('a failed response throws', async () => {
    const failed = { type: 'response.failed', response: { status: 'failed', error: { message: 'Broke' } } };
    expect((await failureOf(read('responses', [failed]))).message).toBe('Broke');
  });

  test('[DONE] does not stand in for the closing event', async () => {
    expect((await failureOf(read('responses', [done(0, message(['Text.'])), 'data: [DONE]\n\n']))).code).toBe(
      'stream_cut',
    );
  });

  test('items that only the closing event holds are read, and their text comes once', async () => {
    const delta = { type: 'response.output_text.delta', output_index: 0, content_index: 0, delta: 'Te' };
    const { reply } = await read('responses', [delta, { ...COMPLETED, response: { output: [message(['Text.'])] } }]);
    expect(reply.text).toBe('Text.');
  });
});
