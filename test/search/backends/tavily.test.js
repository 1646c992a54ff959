import { expect, test } from 'vitest';
import { answered, failureOf, KEY, sent } from '../support.js';

test('every argument is mapped', async () => {
  const request = { numResults: 3, recency: 'week', includeDomains: ['a.example'], excludeDomains: ['b.a.example'] };
  const { json, headers } = await sent('tavily', request);
  expect(headers.authorization).toBe(`Bearer ${KEY}`);
  expect(json).toEqual({
    query: 'tide tables',
    max_results: 3,
    search_depth: 'basic',
    include_answer: false,
    include_published_date: true,
    include_domains: ['a.example'],
    exclude_domains: ['b.a.example'],
    time_range: 'week',
  });
});

test.each([
  ['fast', 'fast'],
  ['deep', 'advanced'],
])('type %s is depth %s', async (type, depth) => {
  expect((await sent('tavily', { type })).json.search_depth).toBe(depth);
});

test('a query past 400 characters is cut at a word, and the result says so', async () => {
  const { json, result } = await sent('tavily', { query: 'harbour '.repeat(60).trim() });
  expect(json.query).toBe('harbour '.repeat(50).trim());
  expect(result.notes).toEqual(['The query was too long for Tavily, which searched for its first 399 characters.']);
});

test('a date stays as it was sent', async () => {
  const results = [{ url: 'https://a.example/', published_date: 'Tue, 17 Nov 2026 01:27:23 GMT' }];
  expect((await answered('tavily', { results })).results[0].published).toBe('Tue, 17 Nov 2026 01:27:23 GMT');
});

test.each([
  [401, { detail: { error: 'Unauthorized' } }, { kind: 'key', message: expect.stringContaining('TAVILY_API_KEY') }],
  [432, { detail: { error: 'Plan limit' } }, { kind: 'quota' }],
  [433, { detail: { error: 'Spending limit' } }, { kind: 'quota' }],
  [429, { error: { retry_after_seconds: 30 } }, { kind: 'throttled', retryAfterMs: 30_000 }],
  [400, { detail: { error: 'Bad topic' } }, { kind: 'refused', message: expect.stringContaining('Bad topic') }],
  [422, { detail: [{ loc: ['body'], msg: 'Too big' }] }, { message: expect.stringContaining('Too big') }],
])('HTTP %i is classed', async (status, body, expected) => {
  expect(await failureOf('tavily', body, { status })).toMatchObject(expected);
});
