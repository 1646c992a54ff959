import { expect, test } from 'vitest';
import { reply } from '../support/index.js';
import { failureOf, redirect, routes, SITE } from '../support/web.js';
import { ANSWER, DOCS, draining, file, links, manual, page } from './support.js';

const front = (...more) =>
  page('Lock manual', links([...more.map((href) => [href, 'Empty the chamber']), ['z.html', 'Draining']]));
const WELL_KNOWN = ['/robots.txt', '/llms.txt', '/sitemap.xml'];

test('stays under the folder, and follows no link with a query string or nofollow', async () => {
  const outside = ['/admin/', '/docs-old/a', '../up.html', '..%2fadmin', 'http://other.example/docs/a'];
  const body = `<p><a rel="nofollow" href="act.html">Empty the chamber</a></p>${links([...outside, 'wipe?sure=1', 'away', 'asks', 'refresh', 'z.html'].map((href) => [href, 'Empty the chamber']))}`;
  const { ask, paths } = await manual({
    '/docs/': page('Lock manual', body),
    '/docs/away': redirect('/admin/'),
    '/docs/asks': redirect('/docs/wipe?sure=1'),
    '/docs/refresh': reply('<meta http-equiv="refresh" content="0; url=/admin/">'),
    '/docs/llms.txt': redirect('/admin/'),
    '/docs/z.html': draining,
  });
  expect((await ask()).content).toContain(ANSWER);
  const asked = paths().filter((path) => !WELL_KNOWN.includes(path) && !/\.(txt|xml|json)$/.test(path));
  expect(asked.sort()).toEqual(['/docs/', '/docs/asks', '/docs/away', '/docs/refresh', '/docs/z.html']);
});

test('the folder is that of the URL after redirects, with or without its last slash', async () => {
  const { ask, paths } = await manual({
    '/latest': redirect('/docs'),
    '/docs': page(
      'Lock manual',
      links([
        ['/docs/z.html', 'Draining'],
        ['/pricing', 'Empty the chamber'],
      ]),
    ),
    '/docs/z.html': draining,
  });
  expect((await ask({ url: `${SITE}/latest` })).content).toContain(ANSWER);
  expect(paths()).not.toContain('/pricing');
});

test('a folder that redirects to its first page is still covered', async () => {
  const { ask } = await manual({
    '/docs/': redirect('/docs/intro/'),
    '/docs/intro/': page('Lock manual', links([['../z.html', 'Draining']])),
    '/docs/z.html': draining,
  });
  expect((await ask()).content).toContain(ANSWER);
});

test('the frames of a front page are its pages', async () => {
  const { ask } = await manual({
    '/docs/': reply('<frameset><frame src="z.html"></frameset>'),
    '/docs/z.html': draining,
  });
  expect((await ask()).content).toContain(ANSWER);
});

test('obeys robots.txt for all but the page that the caller named', async () => {
  const { ask, paths } = await manual({
    '/robots.txt': file('User-agent: *\nDisallow: /docs/\nAllow: /docs/z.html\nAllow: /docs/hop'),
    '/docs/': front('secret.html', 'hop'),
    '/docs/hop': redirect('/docs/private.html'),
    '/docs/z.html': draining,
  });
  const { content, notes } = await ask();
  expect(content).toContain(ANSWER);
  expect(notes.join()).toContain('robots.txt kept 2 pages');
  expect(paths().join()).not.toMatch(/secret|private/);
});

test('a robots.txt that fails allows nothing more, and the note says so', async () => {
  const { ask, paths } = await manual({ '/robots.txt': reply('', { status: 503 }), '/docs/': front() });
  expect((await ask()).notes.join()).toContain('robots.txt could not be read');
  expect(paths().sort()).toEqual(['/docs/', '/robots.txt']);
});

test.each([
  [
    'an endless calendar',
    (n) => page(`Day ${n}`, links([1, 2].map((step) => [`day-${2 * n + step}`, 'Empty the chamber']))),
  ],
  ['endless redirects', (n) => redirect(`/docs/day-${n + 1}`)],
  [
    'a loop of links',
    (n) =>
      page(
        `Day ${n}`,
        links([
          [`day-${(n + 1) % 3}`, 'Next'],
          ['./', 'Home'],
        ]),
      ),
  ],
])('%s costs at most 32 requests, and not the answer', async (_, day) => {
  const known = routes({ '/docs/': front('day-0', 'day-100', 'day-200', 'day-300'), '/docs/z.html': draining });
  const { ask, paths } = await manual((request, ...rest) => {
    const number = /day-(\d+)/.exec(request.url)?.[1];
    return (number ? day(Number(number)) : known)(request, ...rest);
  });
  expect((await ask()).content).toContain(ANSWER);
  expect(paths().length).toBeLessThanOrEqual(32);
});

const huge = (type) => (_request, response) => {
  response.writeHead(200, { 'content-type': type });
  const line = Buffer.alloc(1 << 20, `<loc>${DOCS}a</loc>\n`);
  let left = 50;
  const write = () => (left-- > 0 && !response.destroyed ? response.write(line, write) : response.end());
  write();
};

test('pages and indexes that fail, are huge or are of the wrong kind cost only themselves', async () => {
  const { ask } = await manual({
    '/docs/': front('broken', 'huge'),
    '/docs/broken': reply('Down', { status: 500 }),
    '/docs/huge': huge('text/html'),
    '/docs/llms.txt': file('# Locks\n\n- [Draining](z.html)'),
    '/docs/llms-full.txt': huge('text/plain'),
    '/docs/sitemap.xml': huge('application/xml'),
    '/docs/z.html': draining,
  });
  const { content, notes } = await ask();
  expect(content).toContain(ANSWER);
  expect(notes.join()).toContain('2 pages could not be read');
});

test('a web page that is served as llms.txt names no pages', async () => {
  const { ask, paths } = await manual({
    '/docs/': front(),
    '/docs/llms.txt': page(
      'Not found',
      '<p>- [Empty the chamber](trap.html)</p><a href="trap.html">Empty the chamber</a>',
    ),
    '/docs/z.html': draining,
  });
  expect((await ask()).content).toContain(ANSWER);
  expect(paths()).not.toContain('/docs/trap.html');
});

test('with a page that never ends, the deadline gives what the others had', async () => {
  const never = (_request, response) => response.writeHead(200, { 'content-type': 'text/html' }).write('<p>');
  const { ask } = await manual({ '/docs/': front('never'), '/docs/never': never, '/docs/z.html': draining });
  const { content, notes } = await ask({ timeout: 1 });
  expect(content).toContain(ANSWER);
  expect(notes.join()).toContain('Time ran out');
});

test.each([[{}], [{ 'cf-mitigated': 'challenge' }]])(
  'after a 429 with %j, the requests in line are not sent',
  async (headers) => {
    const names = Array.from({ length: 20 }, (_, n) => `busy-${n}`);
    const busy = Object.fromEntries(
      names.map((name) => [`/docs/${name}`, reply('Slow down', { status: 429, headers })]),
    );
    const { ask, paths } = await manual({ '/docs/': front(...names), ...busy });
    expect((await ask()).notes.join()).toContain('asked for fewer requests');
    expect(new Set(paths().filter((path) => path.includes('busy'))).size).toBeLessThanOrEqual(6);
  },
);

test('a caller who cancels gets an error, and not part of an answer', async () => {
  const controller = new AbortController();
  const { ask } = await manual({ '/docs/': front('slow'), '/docs/slow': () => controller.abort() });
  expect((await failureOf(ask({}, { signal: controller.signal }))).code).toBe('cancelled');
});

test('a site that needs JavaScript says so', async () => {
  const { ask } = await manual({
    '/docs/': reply('<title>App</title><div id="root"></div><script src="/app.js"></script>'),
  });
  expect((await ask()).notes.join()).toContain('This site needs JavaScript');
});

test("the first page's failure is the call's, and the domain policy holds", async () => {
  expect((await failureOf((await manual({})).ask())).status).toBe(404);
  const { ask, paths } = await manual({}, { blockedDomains: ['docs.example'] });
  expect((await failureOf(ask())).code).toBe('blocked_domain');
  expect(paths()).toEqual([]);
});
