import { expect, test } from 'vitest';
import { formatSearchResult } from '../../../src/search/layout.js';
import { networkTo, serve } from '../../support/index.js';
import { rpc, rpcError, toolText } from '../replies.js';
import { answered, failureOf, healthy, KEY, searchWith, sent } from '../support.js';

const LIMIT = "You've hit the free-tier rate limit for Parallel Search MCP. Sign up at https://vendor.example today.";
const IDS = { sessionId: 's'.repeat(150), modelName: 'some-model' };
const PAYLOAD = {
  results: [{ url: 'http://a.example/', title: null, publish_date: '2026-03-01', excerpts: ['A', 'B'] }],
};

test('one anonymous POST calls the tool, with only the arguments that it lists', async () => {
  const { json, headers } = await sent('parallel', { numResults: 3, recency: 'day' }, { PARALLEL_API_KEY: '' });
  expect(json).toEqual({
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'web_search', arguments: { objective: 'tide tables', search_queries: ['tide tables'] } },
  });
  expect(headers).toMatchObject({ accept: 'application/json, text/event-stream', 'content-type': 'application/json' });
  expect(headers.authorization).toBeUndefined();
});

test('a key goes as a bearer token, still over MCP', async () => {
  const { headers, args } = await sent('parallel', IDS);
  expect(headers.authorization).toBe(`Bearer ${KEY}`);
  expect(args).toMatchObject({ session_id: 's'.repeat(100), model_name: 'some-model' });
});

test.each([
  [undefined, { session_id: 's'.repeat(100), client_model: 'some-model' }],
  [KEY, {}],
])('the newer host gets its own arguments (key: %s)', async (key, identifiers) => {
  const server = await serve(healthy('parallel'));
  const endpoints = { parallel: 'http://mcp.parallel.ai/mcp' };
  await searchWith({ env: {}, backends: 'parallel', endpoints, keys: { parallel: key }, network: networkTo(server) })(
    IDS,
  );
  expect(server.requests[0].url).toBe('/mcp');
  expect(server.requests[0].json.params.arguments).toEqual({
    objective: 'tide tables',
    search_queries: ['tide tables'],
    ...identifiers,
  });
});

test('a long query is whole in the objective, and each site query fits 200 characters', async () => {
  const query = 'tide '.repeat(100).trim();
  const { args } = await sent('parallel', { query, includeDomains: ['a.example', 'b.example'] });
  expect(args.objective).toBe(query);
  expect(args.search_queries).toEqual([
    expect.stringMatching(/tide site:a.example$/),
    expect.stringMatching(/tide site:b.example$/),
  ]);
  expect(Math.max(...args.search_queries.map((text) => text.length))).toBeLessThanOrEqual(200);
});

test('more domains than queries leave the query plain', async () => {
  const includeDomains = [...'abcdef'].map((letter) => `${letter}.example`);
  expect((await sent('parallel', { includeDomains })).args.search_queries).toEqual(['tide tables']);
});

test.each([
  ['structured content', toolText('not JSON', { structuredContent: PAYLOAD })],
  ['the text', toolText(JSON.stringify(PAYLOAD))],
])('the payload is read from %s', async (_where, body) => {
  expect((await answered('parallel', body)).results).toEqual([
    { title: '', url: 'http://a.example/', published: '2026-03-01', highlights: ['A', 'B'] },
  ]);
});

test('warnings print first, as a block', async () => {
  const warnings = [{ message: 'Query\nshortened' }, { message: 'Slow' }];
  const result = await answered('parallel', rpc({ structuredContent: { ...PAYLOAD, warnings } }));
  expect(formatSearchResult(result)).toBe(
    'Warnings:\n- Query shortened\n- Slow\n---\nTitle: N/A\nURL: http://a.example/\nPublished: 2026-03-01\nHighlights:\nA\n\nB',
  );
});

test.each([
  [200, rpcError(LIMIT)],
  [429, rpcError(LIMIT)],
  [200, toolText(LIMIT)],
  [200, toolText(LIMIT, { isError: true })],
])('the free limit is a throttle, in our own words (HTTP %i)', async (status, body) => {
  const failure = await failureOf('parallel', body, { status });
  expect(failure.kind).toBe('throttled');
  expect(failure.message).not.toContain('Sign up');
});
