import { expect, test } from 'vitest';
import { answered, failureOf, KEY, sent } from '../support.js';

test('a plain search sends no field that an older server would refuse', async () => {
  const { json, headers } = await sent('firecrawl');
  expect(json).toEqual({ query: 'tide tables', limit: 8, sources: ['web'] });
  expect(headers.authorization).toBe(`Bearer ${KEY}`);
});

test('only one domain list is sent', async () => {
  const both = await sent('firecrawl', {
    includeDomains: ['a.example'],
    excludeDomains: ['b.a.example'],
    recency: 'day',
  });
  expect(both.json).toEqual({
    query: 'tide tables',
    limit: 8,
    sources: ['web'],
    includeDomains: ['a.example'],
    tbs: 'qdr:d',
  });
  expect((await sent('firecrawl', { excludeDomains: ['b.example'] })).json.excludeDomains).toEqual(['b.example']);
});

test('missing web results are an empty search, and a warning is noted', async () => {
  expect(await answered('firecrawl', { success: true, data: {}, warning: 'Partial' })).toMatchObject({
    results: [],
    notes: ['Firecrawl warns: Partial'],
  });
});

test.each([
  [402, 'Insufficient credits', { kind: 'quota' }],
  [408, 'Timed out', { kind: 'outage' }],
  [429, 'Rate limit exceeded. Please retry after 17s, resets soon', { kind: 'throttled', retryAfterMs: 17_000 }],
  [200, 'Something broke', { kind: 'refused', message: expect.stringContaining('Something broke') }],
])('HTTP %i is classed', async (status, error, expected) => {
  expect(await failureOf('firecrawl', { success: false, error }, { status })).toMatchObject(expected);
});
