import { describe, expect, test } from 'vitest';
import { formatSearchResult } from '../../src/search/layout.js';
import { BACKEND_NAMES } from '../../src/search/registry.js';
import { FOUND, NAMES, page, pages } from './replies.js';
import { answered, failureOf, healthy, KEY, sent, setUp } from './support.js';

const UNSUPPORTED = {
  parallel: ['recency', 'fast', 'deep', 'livecrawl'],
  exa: ['deep'],
  tavily: ['livecrawl'],
  perplexity: ['deep', 'livecrawl'],
};

test('each backend has constructed replies', () => {
  expect(NAMES).toEqual(BACKEND_NAMES);
});

describe.each(NAMES)('%s', (name) => {
  test('results come in order, cut to the count', async () => {
    expect(await answered(name, FOUND[name](pages(5)), { numResults: 3 })).toEqual({
      backend: name,
      results: pages(3).map(({ title, url, text }) => ({ title, url, highlights: [text] })),
      attempts: [],
      notes: [],
    });
  });

  test('an empty search is a success', async () => {
    const result = await answered(name, FOUND[name]([]));
    expect(formatSearchResult(result)).toBe('No search results found. Please try a different query.');
  });

  test('one long result does not crowd out the rest', async () => {
    const found = [page(1, { text: 'x'.repeat(12_000) }), page(2), page(3)];
    const { results } = await answered(name, FOUND[name](found), { contextMaxCharacters: 100 });
    expect(results.map(({ highlights }) => highlights)).toEqual([
      [`${'x'.repeat(67)}…`],
      [found[1].text],
      [found[2].text],
    ]);
  });

  test("the operator's policy and the call's filters hold, though the backend ignores them", async () => {
    const urls = [
      'https://nota.example/',
      'https://a.example.evil.example/',
      'https://a.example@evil.example/',
      'https://old.a.example/',
      'https://ads.a.example./',
      'https://b.example/',
      'https://WWW.A.example/ok',
    ];
    const env = { WEBREACH_ALLOWED_DOMAINS: 'a.example,b.example', WEBREACH_BLOCKED_DOMAINS: 'ads.a.example' };
    const { search } = await setUp(
      {
        [name]: healthy(
          name,
          urls.map((url) => page(1, { url })),
        ),
      },
      env,
    );
    const result = await search({ numResults: 2, includeDomains: ['a.example'], excludeDomains: ['old.a.example'] });
    expect(result.results.map(({ url }) => url)).toEqual(['https://WWW.A.example/ok']);
    expect(result.notes).toEqual(['The domain filters removed 6 of the 7 results found.']);
  });

  test('what cannot be honoured is noted, and nothing else', async () => {
    const asked = {
      recency: { recency: 'day' },
      fast: { type: 'fast' },
      deep: { type: 'deep' },
      livecrawl: { livecrawl: 'preferred' },
    };
    const unsupported = UNSUPPORTED[name] ?? ['fast', 'deep', 'livecrawl'];
    for (const [feature, request] of Object.entries(asked)) {
      const { notes } = (await sent(name, request)).result;
      expect(notes).toEqual(unsupported.includes(feature) ? [expect.stringContaining(feature)] : []);
    }
  });

  test.each([
    ['a bot check', 202, '<html><title>Just a moment</title></html>'],
    ['no body', 200, ''],
    ['cut JSON', 200, '{"results":[{"url":"https://a.exa'],
    ['other JSON', 200, { hello: 'world' }],
    ['null', 200, 'null'],
  ])('%s is a failure, not an empty search', async (_what, status, body) => {
    expect((await failureOf(name, body, { status })).code).toBe('bad_response');
  });

  test('results that all lack a web address are a failure', async () => {
    const body = FOUND[name]([page(1, { url: 'javascript:alert(1)' }), page(2, { url: '' })]);
    expect((await failureOf(name, body)).code).toBe('bad_response');
  });

  test('a reply past 512 KiB fails and names the cap', async () => {
    const failure = await failureOf(name, FOUND[name]([page(1, { text: 'x'.repeat(530_000) })]));
    expect(failure).toMatchObject({ code: 'too_large', message: expect.stringContaining('exceeds 524288 bytes') });
  });
});

test.each(NAMES.filter((name) => name !== 'searxng'))(
  '%s: an echoed key is shown nowhere, even where a message is cut',
  async (name) => {
    const result = await answered(name, FOUND[name]([page(1, { title: KEY, text: `Sent ${KEY}` })]));
    expect(result.results[0]).toMatchObject({ title: '[redacted]', highlights: ['Sent [redacted]'] });
    const { message } = await failureOf(name, { message: `${'x'.repeat(288)} ${KEY}` }, { status: 400 });
    expect(message).toMatch(/failed with HTTP status 400\. The search provider returned an error: x+ \[redacted\]$/);
  },
);
