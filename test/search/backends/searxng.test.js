import { expect, test } from 'vitest';
import { serve } from '../../support/index.js';
import { FOUND, pages } from '../replies.js';
import { answered, failureOf, healthy, searchWith, sent } from '../support.js';

test.each([
  ['', '/search'],
  ['/searx', '/searx/search'],
  ['/searx/', '/searx/search'],
  ['/searx/search', '/searx/search'],
  ['/research', '/research/search'],
])('the base path "%s" is kept', async (base, path) => {
  const server = await serve(healthy('searxng'));
  await searchWith({ env: { WEBREACH_SEARCH: 'searxng', WEBREACH_SEARXNG_URL: server.url + base } })();
  expect(server.requests[0].url).toBe(`${path}?q=tide+tables&format=json`);
});

test('recency and domains are mapped', async () => {
  expect((await sent('searxng', { recency: 'day', includeDomains: ['a.example'] })).parameters).toEqual({
    q: 'tide tables site:a.example',
    format: 'json',
    time_range: 'day',
  });
});

test('words that would be commands are searched for', async () => {
  const { parameters } = await sent('searxng', { query: '!!g css\t!important ::before\u00a0<div> ?x a!b c:d' });
  expect(parameters.q).toBe('"!!g" css "!important" "::before" "<div>" "?x" a!b c:d');
});

test.each([
  [403, '<h1>Forbidden</h1>', /add json to search\.formats .*settings\.yml/],
  [429, 'Too Many Requests', /pass_ip/],
  [400, { error: 'Invalid value' }, /Invalid value/],
])('HTTP %i says what to do', async (status, body, message) => {
  expect((await failureOf('searxng', body, { status })).message).toMatch(message);
});

test('engines that did not answer fail an empty search, and are noted on any other', async () => {
  const unresponsive_engines = [['google', 'CAPTCHA']];
  expect((await failureOf('searxng', { results: [], unresponsive_engines })).message).toContain('google (CAPTCHA)');
  const result = await answered('searxng', { ...FOUND.searxng(pages(1)), unresponsive_engines });
  expect(result.notes).toEqual([expect.stringContaining('google (CAPTCHA)')]);
});
