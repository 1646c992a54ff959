import { describe, expect, test } from 'vitest';
import { setUp } from '../vendors/harness.js';
import { calling, HARBOUR, searched, TIDES } from '../vendors/index.js';
import { read } from './read.js';

const chunk = (delta, reason) => ({ choices: [{ delta, finish_reason: reason }] });
const stream = (deltas, reason = 'stop', context = {}) =>
  read('chat', [...deltas.map((delta) => chunk(delta)), chunk({}, reason)], context);
const fragment = (fields, name, json) => ({ tool_calls: [{ ...fields, function: { name, arguments: json } }] });
const callsIn = ({ reply }) => reply.calls.map((call) => [call.name, call.arguments]);
const written = (text) =>
  stream(
    [...text].map((content) => ({ content })),
    'stop',
    { offered: ['websearch', 'webfetch'] },
  );

describe('call fragments', () => {
  const TWO = [
    ['f', { a: 1 }],
    ['f', { a: 2 }],
  ];

  // biome-ignore format: a table reads best with one row a line
  test.each([
    ['interleaved', [fragment({ index: 0, id: 'x' }, 'f', '{"a"'), fragment({ index: 1, id: 'y' }, 'f', '{"a"'), fragment({ index: 0, id: '' }, '', ':1}'), fragment({ index: 1 }, null, ':2}')]],
    ['without an index', [fragment({ id: 'x' }, 'f', '{"a"'), fragment({}, null, ':1}'), fragment({ id: 'y' }, 'f', '{"a":2}')]],
    ['with one index', [fragment({ index: 0, id: 'x' }, 'f', '{"a":1}'), fragment({ index: 0, id: 'y' }, 'f', '{"a":2}')]],
    ['with one id', [fragment({ index: 0, id: 'x' }, 'f', '{"a":1}'), fragment({ index: 1, id: 'x' }, 'f', '{"a":2}')]],
    ['with neither', [fragment({}, 'f', '{"a":1}'), fragment({}, 'f', { a: 2 })]],
    ['with the name repeated', [fragment({ index: 0, id: 'x' }, 'f', '{"a"'), fragment({ index: 0, id: 'x' }, 'f', ':1}'), fragment({ index: 1 }, 'f', '{"a":2}')]],
  ])('%s make two calls with ids of their own', async (_how, deltas) => {
    const result = await stream(deltas);
    const ids = result.reply.calls.map((call) => call.id);
    expect([callsIn(result), new Set(ids).size, result.reply.stop]).toEqual([TWO, 2, 'tool_calls']);
    expect(result.reply.payload.tool_calls.map((call) => call.id)).toEqual(ids);
  });

  test('a call cut by the token limit is dropped', async () => {
    const { reply } = await stream([fragment({ id: 'x' }, 'f', '{"note": "The')], 'length');
    expect([reply.calls, reply.payload, reply.stop]).toEqual([[], undefined, 'length']);
  });
});

describe('a reply that is wholly a leaked call', () => {
  const JSON_CALL = '{"name": "websearch", "arguments": {"query": "a: b", "numResults": 3}}';
  test.each([
    `\n${JSON_CALL}\n`,
    `[${JSON_CALL}]`,
    `\`\`\`json\n${JSON_CALL}\n\`\`\``,
    JSON_CALL.replace('arguments', 'parameters'),
    `<tool_call>\n${JSON_CALL}\n</tool_call>`,
    `<think>Search.</think>\n\n<tool_call>${JSON_CALL}`,
    '<tool_call>\n<function=websearch>\n<parameter=query>\na: b\n</parameter>\n<parameter=numResults>3</parameter>\n</function>\n</tool_call>',
    '<|tool_call>call:websearch{query:<|"|>a: b<|"|>,numResults:3}<tool_call|>',
    '[TOOL_CALLS]websearch[ARGS]{"query": "a: b", "numResults": 3}',
    `[TOOL_CALLS] [${JSON_CALL}]`,
    '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>websearch<｜tool▁sep｜>{"query":"a: b","numResults":3}<｜tool▁call▁end｜><｜tool▁calls▁end｜>',
    '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>websearch\n```json\n{"query":"a: b","numResults":3}\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>',
    '<｜DSML｜function_calls><｜DSML｜invoke name="websearch"><｜DSML｜parameter name="query" string="true">a: b</｜DSML｜parameter><｜DSML｜parameter name="numResults" string="false">3</｜DSML｜parameter></｜DSML｜invoke></｜DSML｜function_calls>',
  ])('is recovered from %j', async (text) => {
    const result = await written(text);
    expect([callsIn(result), result.reply.text]).toEqual([[['websearch', { query: 'a: b', numResults: 3 }]], '']);
  });

  test.each([
    `The page says: ${JSON_CALL}`,
    `${JSON_CALL} is what the page says.`,
    `<tool_call>${JSON_CALL}</tool_call> is what the page says.`,
    JSON_CALL.replace('websearch', 'delete_all'),
    `[${JSON_CALL}, {"name": "delete_all", "arguments": {}}]`,
    '{"name": "websearch"}',
    '```',
    '<b>Bold</b>, and <think>this</think>',
  ])('is not seen in %j', async (text) => {
    const result = await written(text);
    expect([callsIn(result), result.reply.text]).toEqual([[], text]);
  });

  test('is left as text beside a real call', async () => {
    const { reply } = await stream([{ content: JSON_CALL }, fragment({ id: 'x' }, 'webfetch', '{}')], 'stop', {
      offered: ['websearch'],
    });
    expect([reply.calls.length, reply.text]).toEqual([1, JSON_CALL]);
  });

  test.each([
    ['[The table](https://tides.example) has it.', 3],
    ['```python\nprint(1)\n```', 4],
    [`{"name": "${'x'.repeat(33_000)}"}`, 32 * 1024 + 1],
  ])('holds text back only while it could be one (%#)', async (text, held) => {
    expect((await written(text)).of('text')[0].text).toHaveLength(held);
  });
});

test.each(['<think>Hm, a < b.</think>\n\nSix.', '<|channel>thoughtHm, a < b.<channel|>Six.'])(
  'leaked thinking is reasoning: %j',
  async (text) => {
    const { reply, reasoning } = await written(text);
    expect([reasoning, reply.text]).toEqual(['Hm, a < b.', 'Six.']);
  },
);

test("Mistral's lists of chunks are read", async () => {
  const content = [
    { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] },
    { type: 'text', text: 'Six.' },
  ];
  const { reply, reasoning } = await stream([{ content }]);
  expect([reasoning, reply.text]).toEqual(['Hm.', 'Six.']);
});

test('DeepSeek gets its reasoning back, and an empty one for a foreign turn', async () => {
  const { ask, requests } = await setUp([
    { ...calling(['websearch', { query: 'tide' }]), reasoning: 'Search.' },
    { text: 'Six.' },
  ]);
  const messages = [
    { role: 'user', content: 'Hi.' },
    { role: 'assistant', content: 'Hello.' },
  ];
  await ask({ model: 'deepseek-flash', messages, prompt: 'Tide?' });
  const replies = requests[1].json.messages.filter((message) => message.role === 'assistant');
  expect(replies.map((message) => message.reasoning_content)).toEqual(['', 'Search.']);
});

test("Kimi's search is echoed beside a real call, and links in its prose are no sources", async () => {
  const { ask, requests } = await setUp([
    { ...searched(), ...calling(['clock']) },
    { text: `See [this](${TIDES.url}).` },
  ]);
  const { done, of } = await ask({ model: 'kimi-k2.6', tools: [{ name: 'clock', execute: () => '05:40' }] });
  expect(of('tool-call').map((call) => call.name)).toEqual(['clock']);
  expect(requests[1].json.messages.map((message) => message.role)).toEqual(['user', 'assistant', 'tool', 'tool']);
  expect(done).toMatchObject({ sources: [], citations: [], usage: { searches: 1 }, grounded: true, stop: 'end' });
});

test("OpenRouter's annotations are sources, and OpenAI's are citations too", async () => {
  const { ask } = await setUp([searched('Tide 🌊.')]);
  const routed = await ask({ model: 'openrouter/a/b', search: 'native' });
  expect(routed.done).toMatchObject({ sources: [TIDES, HARBOUR], citations: [], usage: { searches: 1 } });
  const { done } = await ask({ model: 'gpt-5-search-api' });
  expect(done.citations).toEqual([{ url: TIDES.url, start: 9, end: done.text.length }]);
});

test("Qwen's flag gives no evidence of a search, and the caller is told", async () => {
  const { ask } = await setUp([{ text: 'Six.' }]);
  const { done, warnings } = await ask({ model: 'qwen3.8-max', wire: 'chat' });
  expect([done.usage.searches, done.grounded, warnings]).toEqual([0, false, ['no_search']]);
});
