import { describe, expect, test, vi } from 'vitest';
import { withDeadline } from '../../src/core/deadline.js';
import { Lifetime } from '../../src/fetch/lifetime.js';
import { PageCache } from '../../src/fetch/page-cache.js';
import { robotsAllow } from '../../src/fetch/robots-rules.js';
import { SharedDownloads } from '../../src/fetch/shared-downloads.js';
import { createDocumentReader } from '../../src/reader/read-document.js';
import { openStore } from '../../src/store/open-store.js';
import { makePdf } from '../support/pdf.js';
import { failureOf, routes, SITE, siteAndWeb } from '../support/web.js';
import { standIn, text } from './stand-in.js';

const endless = (_request, response) => response.writeHead(200, { 'content-type': 'text/plain' }).write('tide ');
const silent = () => {};

test.each([
  ['endless', endless],
  ['unanswered', silent],
])('six %s requests to a site do not starve a small one', async (_kind, handler) => {
  const web = await standIn({ 'a.example/slow': handler, 'a.example/small': text('High water') });
  const fetch = await web.mcp();
  for (const number of [1, 2, 3, 4, 5, 6]) fetch(`http://a.example/slow?${number}`, { timeout: 120 }).catch(() => {});
  await vi.waitFor(() => expect(web.requests).toHaveLength(6), 30_000);
  expect((await fetch('http://a.example/small')).text).toContain('High water');
});

test('a timeout says where the time went, and what to do', async () => {
  const { web, site } = await siteAndWeb(routes({ '/endless': endless, '/silent': silent, '/small': text('a') }));
  const timeout = async (path, seconds) => (await failureOf(web.fetch({ url: SITE + path, timeout: seconds }))).message;
  await web.fetch({ url: `${SITE}/small` });
  expect(await timeout('/endless', 2)).toMatch(/while downloading \(5 bytes so far\).*larger timeout/);
  const held = [1, 2, 3, 4, 5, 6].map((number) => timeout(`/silent?${number}`, 4));
  await vi.waitFor(() => expect(site.requests).toHaveLength(8), 30_000);
  expect(await timeout('/small?again', 1)).toMatch(/while waiting for its turn at the site\. Make fewer calls/);
  expect(await held[0]).toMatch(/while waiting for the site to answer.*larger timeout/);
});

describe('a conversion that outlives its call', () => {
  function setUp() {
    const downloads = new SharedDownloads();
    const jobs = [];
    const call = (key, { stage = 'converting', milliseconds = 10, signal } = {}) =>
      withDeadline({ milliseconds, message: () => downloads.describe(key), signal }, (deadline) =>
        downloads.run(key, deadline, (progress, jobSignal) => {
          progress.enter(stage);
          return new Promise((finish) => jobs.push({ finish, signal: jobSignal }));
        }),
      );
    return { downloads, jobs, call };
  }

  test('is found by a retry, whether or not it has finished, and only once', async () => {
    const { jobs, call } = setUp();
    expect((await failureOf(call('a'))).message).toMatch(/^while converting.*the retry gets that result/);
    expect((await failureOf(call('a'))).message).toContain('the retry gets that result');
    jobs[0].finish('text');
    expect([await call('a'), jobs.length, jobs[0].signal.aborted]).toEqual(['text', 1, false]);
    await failureOf(call('a'));
    expect(jobs).toHaveLength(2);
  });

  test('is not begun again by the server, even for a page that may not be cached', async () => {
    const pdf = makePdf(Array.from({ length: 1500 }, (_, index) => `Tide ${index}`));
    const web = await standIn({ 'a.example/long.pdf': text(pdf, { 'cache-control': 'no-store' }) });
    const fetch = await web.mcp();
    const downloadsSoFar = new Set();
    let result;
    do {
      // The retry has time to spare, or its deadline could fall just after it has taken the result.
      result = await fetch('http://a.example/long.pdf', { timeout: downloadsSoFar.size > 0 ? 60 : 1 });
      if (!result.isError || result.text.includes('the retry gets')) downloadsSoFar.add(web.requests.length);
    } while (result.isError && result.text.includes('timed out') && downloadsSoFar.size < 2);
    expect([result.text, downloadsSoFar.size]).toEqual([expect.stringContaining('Tide 0'), 1]);
  });

  test('stops if it was cancelled, if too many go on, or on closing, and a download always stops', async () => {
    const { downloads, jobs, call } = setUp();
    const controller = new AbortController();
    const cancelled = failureOf(call('a', { milliseconds: 60_000, signal: controller.signal }));
    controller.abort();
    await cancelled;
    expect((await failureOf(call('b', { stage: 'downloading' }))).message).not.toContain('retry gets');
    for (const key of 'cdef') await failureOf(call(key));
    expect((await failureOf(call('g'))).message).not.toContain('retry gets');
    await vi.waitFor(() =>
      expect(jobs.map(({ signal }) => signal.aborted)).toEqual([true, true, false, false, false, false, true]),
    );
    downloads.close();
    expect(jobs.every(({ signal }) => signal.aborted)).toBe(true);
  });
});

describe('robots.txt', () => {
  const allows = (rules, path, signal = new AbortController().signal) =>
    robotsAllow(`User-agent: *\n${rules}`, new URL(path, SITE), signal);

  test.each([
    ['Disallow: /a', '/ab', false],
    ['Disallow: /a', '/b/a', true],
    ['Disallow:', '/a', true],
    ['Disallow: /a$', '/a', false],
    ['Disallow: /a$', '/ab', true],
    ['Disallow: /*.pdf$', '/a.pdf.pdf', false],
    ['Disallow: /*.pdf$', '/a.pdf?x', true],
    ['Disallow: /ab*b$', '/ab', true],
    ['Disallow: /*?*sort= # lists', '/a?b&sort=c', false],
    ['Disallow: /a\nAllow: /a/b', '/a/b', true],
    ['Allow: /a\nDisallow: /a/b', '/a/b', false],
    ['Disallow: /a\nAllow: /a', '/a', true],
    ['Disallow: /marée', '/mar%c3%a9e', false],
    ['Disallow: /admin', '/%61dmin', false],
    ['User-agent: other\nDisallow: /', '/a', false],
    ['Disallow: /b\nUser-agent: other\nDisallow: /', '/a', true],
    ['Disallow: /\nUser-agent: WebReach/1.0\nDisallow:', '/a', true],
    ['Allow: /\rUser-agent: webreach\rDisallow: /b\rUser-agent: webreach\rDisallow: /a', '/a', false],
  ])('with %j, %s is allowed: %s', async (rules, path, allowed) => {
    expect(await allows(rules, path)).toBe(allowed);
  });

  const heavy = `${'Disallow: /*a*a*a*ab\n'.repeat(24_000)}Disallow: /*z$\n`;
  const longPath = `/${'a'.repeat(8000)}`;

  test('with 500 kB of wildcards lets other work run, and stops with its call', async () => {
    const controller = new AbortController();
    setImmediate(() => controller.abort());
    expect((await failureOf(allows(heavy, longPath, controller.signal))).code).toBe('cancelled');
  });

  test('with 500 kB of wildcards is obeyed to its last rule', async () => {
    const web = await standIn({ 'a.example/robots.txt': text(`User-agent: *\n${heavy}`) });
    expect((await web.fetch(`http://a.example${longPath}z`, [], { WEBREACH_ROBOTS: 'on' })).code).toBe(
      'blocked_by_robots',
    );
  });
});

test('a large cached page is read from the store and parsed once for many calls, until it is replaced', async () => {
  const store = openStore({ kind: 'memory' });
  const [writer, reader] = [new PageCache(store), new PageCache(store)];
  const documents = createDocumentReader();
  async function save(word) {
    const document = await documents.read({ bytes: Buffer.from(word.repeat(200_000)), format: 'text' });
    return writer.save('key', { document, keeping: new Lifetime().keeping() });
  }
  const load = () => reader.load('key', {});
  await save('high');
  const get = vi.spyOn(store, 'get');
  const copies = [...(await Promise.all([load(), load()])), await load()];
  expect([new Set(copies).size, get.mock.calls.filter(([key]) => key === 'key').length]).toEqual([1, 1]);
  await save('low ');
  expect((await documents.view((await load()).document, { maxCharacters: 4 })).content).toBe('low ');
});
