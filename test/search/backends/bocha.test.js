import { expect, test } from 'vitest';
import { formatSearchResult } from '../../../src/search/layout.js';
import { answered, failureOf, KEY, sent } from '../support.js';

const found = (value) => ({ code: 200, data: { webPages: { value } } });

test('a plain search asks for summaries of any age', async () => {
  const { json, headers } = await sent('bocha');
  expect(json).toEqual({ query: 'tide tables', count: 8, summary: true, freshness: 'noLimit' });
  expect(headers.authorization).toBe(`Bearer ${KEY}`);
});

test('domains are joined by bars', async () => {
  const request = { includeDomains: ['a.example', 'b.example'], excludeDomains: ['c.a.example'], recency: 'month' };
  expect((await sent('bocha', request)).json).toMatchObject({
    include: 'a.example|b.example',
    exclude: 'c.a.example',
    freshness: 'oneMonth',
  });
});

test('the summary beats the snippet, and the site prints', async () => {
  const hit = { name: '潮汐　表', url: 'https://a.example/', snippet: '短', summary: '长', siteName: '海事网' };
  const result = await answered('bocha', found([{ ...hit, datePublished: '2026-01-02T08:00:00+08:00' }]));
  expect(formatSearchResult(result)).toBe(
    'Title: 潮汐　表\nURL: https://a.example/\nPublished: 2026-01-02T08:00:00+08:00\nSite: 海事网\nHighlights:\n长',
  );
});

test('the fallback date is Beijing time, although it is marked Z', async () => {
  const result = await answered(
    'bocha',
    found([{ url: 'https://a.example/', dateLastCrawled: '2026-01-02T23:00:00Z' }]),
  );
  expect(result.results[0].published).toBe('2026-01-02T23:00:00+08:00');
});

test.each([{}, { webPages: null }, { webPages: { value: [] } }])('data of %j is an empty search', async (data) => {
  expect((await answered('bocha', { code: 200, data })).results).toEqual([]);
});

test.each([
  [403, '403', 'You do not have enough money', 'quota'],
  [200, '403', 'You do not have enough money', 'quota'],
  [403, '403', 'Forbidden', 'refused'],
  [200, '401', 'Invalid API KEY', 'key'],
  [200, 429, 'Slow down', 'throttled'],
  [500, '500', 'Oops', 'outage'],
])('HTTP %i with code %s and "%s" is %s', async (status, code, message, kind) => {
  expect((await failureOf('bocha', { code, message }, { status })).kind).toBe(kind);
});
