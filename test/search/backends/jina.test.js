import { expect, test } from 'vitest';
import { rpc, toolText } from '../replies.js';
import { answered, failureOf, KEY, sent } from '../support.js';

test('the count stops at 10, and domains go in the query', async () => {
  const request = { numResults: 20, recency: 'month', includeDomains: ['a.example'], excludeDomains: ['b.a.example'] };
  const { tool, args, headers } = await sent('jina', request);
  expect([tool, headers.authorization]).toEqual(['search_web', `Bearer ${KEY}`]);
  expect(args).toEqual({ query: 'tide tables site:a.example -site:b.a.example', num: 10, tbs: 'qdr:m' });
});

test('folded, quoted and block values are read as text', async () => {
  const content = [
    'title: "Tides: a title that\n  is folded"\nurl: https://a.example/\nsnippet: Plain words\n  run on.\ndate: 2 days ago\n',
    'title: 1984\nurl: https://b.example/\nsnippet: |-\n  One\n  Two\ndate: null\n',
  ].map((text) => ({ type: 'text', text }));
  expect((await answered('jina', rpc({ content }))).results).toEqual([
    {
      title: 'Tides: a title that is folded',
      url: 'https://a.example/',
      published: '2 days ago',
      highlights: ['Plain words run on.'],
    },
    { title: '1984', url: 'https://b.example/', highlights: ['One\nTwo'] },
  ]);
});

const failed = (reason, query = 'tides') => `Error: Search failed for query "${query}": ${reason}`;

test.each([
  ['key', toolText('Please set your API key.', { isError: true })],
  ['key', toolText(failed('Unauthorized'))],
  ['key', toolText(failed('Unauthorized', 'rate limit of "x": y'))],
  ['quota', toolText(failed('Payment Required'), { isError: true })],
  ['throttled', toolText(failed('Too Many Requests'))],
  ['outage', toolText(failed('Bad Gateway'))],
  ['unreadable', toolText('title: [unclosed')],
  ['unreadable', rpc({})],
])('a failure inside HTTP 200 is classed as %s', async (kind, body) => {
  expect((await failureOf('jina', body)).kind).toBe(kind);
});
