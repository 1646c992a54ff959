import { expect, test } from 'vitest';
import { formatSearchResult } from '../../../src/search/layout.js';
import { answered, failureOf, KEY, sent } from '../support.js';

test('every argument is mapped', async () => {
  const { json, headers } = await sent('perplexity', { numResults: 10, type: 'fast', recency: 'year' });
  expect(headers.authorization).toBe(`Bearer ${KEY}`);
  expect(json).toEqual({
    query: 'tide tables',
    max_results: 10,
    max_tokens_per_page: 1000,
    search_type: 'fast',
    search_recency_filter: 'year',
  });
});

const many = Array.from({ length: 21 }, (_, index) => `site${index}.example`);

test.each([
  [{ excludeDomains: ['a.example'] }, ['-a.example']],
  [{ includeDomains: ['a.example'], excludeDomains: ['b.a.example'] }, ['a.example']],
  [{ excludeDomains: many }, many.slice(0, 20).map((domain) => `-${domain}`)],
  [{ includeDomains: many }, undefined],
])('the domain list is of one kind and at most 20 long (%#)', async (request, filter) => {
  expect((await sent('perplexity', request)).json.search_domain_filter).toEqual(filter);
});

test('the date of the last change prints', async () => {
  const results = [{ title: 'A', url: 'https://a.example/', snippet: 'S', date: null, last_updated: '2026-02-03' }];
  expect(formatSearchResult(await answered('perplexity', { results }))).toBe(
    'Title: A\nURL: https://a.example/\nPublished: N/A\nUpdated: 2026-02-03\nHighlights:\nS',
  );
});

test.each([
  [401, { error: { message: 'No credit', type: 'insufficient_quota', code: 401 } }, 'quota'],
  [401, { error: { message: 'Bad key', type: 'invalid_api_key', code: 401 } }, 'key'],
  [401, '<html>401 Authorization Required</html>', 'key'],
  [429, { error: { type: 'request_rate_limit_exceeded' } }, 'throttled'],
])('HTTP %i with %j is %s', async (status, body, kind) => {
  expect((await failureOf('perplexity', body, { status })).kind).toBe(kind);
});
