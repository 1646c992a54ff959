import { describe, expect, test } from 'vitest';
import { reply } from '../support/index.js';
import { failureOf, SITE } from '../support/web.js';
import { ANSWER, DOCS, draining, file, filler, links, manual, page } from './support.js';

const { list, pages } = filler(40);
const withLink = (text, more = {}) => ({
  '/docs/': page('Lock manual', list + links([['z.html', text]])),
  '/docs/z.html': draining,
  ...pages,
  ...more,
});

test('gives passages under addresses that lead to them, and says how much was read', async () => {
  const { ask, web } = await manual(withLink('Emptying a chamber'));
  const { passages, content, notes } = await ask();
  expect(passages[0]).toMatchObject({
    url: `${DOCS}z.html#drain`,
    title: 'Draining',
    text: expect.stringContaining(ANSWER),
  });
  expect(content).toContain(`${passages[0].url}\n${passages[0].text}`);
  expect(content.slice(passages[0].offset, passages[0].end)).toBe(passages[0].text);
  expect(notes[0]).toMatch(/^Read 2\d of the 42 pages known/);
  expect((await web.fetch({ url: passages[0].url })).content).toMatch(/^## Emptying the chamber/);
  for (const maxCharacters of [1, 60, 100]) {
    expect((await ask({ maxCharacters })).content.length).toBeLessThanOrEqual(maxCharacters);
  }
});

test('a model gets all that the site wrote inside the tags, and then the next best pages', async () => {
  const others = ['Sluices', 'Paddles'].map((name) => [
    `/docs/${name}`,
    page(name, `<h2>Emptying the chamber</h2><p>${name} help to empty the chamber.</p>`),
  ]);
  const { web } = await manual({
    '/docs/': page(
      'Lock manual',
      links([
        ['z.html', 'Draining'],
        ['Sluices', 'A'],
        ['Paddles', 'B'],
        ['Gone', 'C'],
      ]),
    ),
    '/docs/z.html': draining,
    ...Object.fromEntries(others),
  });
  const { text } = await web.webfetch.execute({
    url: DOCS,
    scope: 'site',
    query: 'empty the chamber',
    maxCharacters: 220,
  });
  expect(text).toMatch(/1 page could not be read:\n<.*\n.*Gone \(HTTP 404\).*\nNext best pages:\n<.*\n\w+: http/s);
  expect(text.replace(/<(untrusted-page-\w+)>.*?<\/\1>/gs, '')).not.toMatch(
    /Lock manual|Draining|Sluices|Paddles|Gone/,
  );
});

test('never says that the site lacks something, and a page that has little points to the site', async () => {
  const { ask } = await manual(withLink('Other'));
  const { passages, notes } = await ask({ query: 'zeppelin' });
  expect(passages).toEqual([]);
  expect(notes).toEqual([expect.stringMatching(/^Read 2\d of the 42 .*no passage for "zeppelin" in those/)]);
  expect((await ask({ query: 'zeppelin', scope: 'page' })).notes.join()).toContain('scope to site');
});

test('quotes match exactly, with a count', async () => {
  const { ask } = await manual(withLink('Repairs'));
  expect((await ask({ query: '"before repairs"' })).notes[1]).toMatch(/1 exact match in the pages that were read/);
  expect((await ask({ query: '"repairs before"' })).passages).toEqual([]);
});

test('a further question, and a fetch of a passage, use the pages that were kept', async () => {
  const { ask, web, paths } = await manual(withLink('Emptying a chamber'));
  const { passages } = await ask();
  const first = paths().length;
  expect((await ask({ query: 'chamber repairs' })).content).toContain(ANSWER);
  await web.fetch({ url: passages[0].url });
  expect(paths().length - first).toBeLessThanOrEqual(3);
});

test('reports progress as pages are read', async () => {
  const reports = [];
  await (await manual(withLink('Draining'))).ask({}, { onProgress: (progress) => reports.push(progress) });
  expect(reports.at(-1)).toEqual({ pagesRead: reports.length, pagesKnown: 42 });
});

test('lists the pages, in parts that add up', async () => {
  const { ask } = await manual(withLink('Draining'));
  const whole = await ask({ query: undefined, view: 'links' });
  expect(whole.content.split('\n')).toHaveLength(42);
  const start = await ask({ query: undefined, view: 'links', maxCharacters: 900 });
  const rest = await ask({ query: undefined, view: 'links', offset: start.nextOffset });
  expect(start.content + rest.content).toBe(whole.content);
  expect((await ask({ query: 'draining', view: 'links' })).content).toBe(`- [Draining](${DOCS}z.html)`);
});

describe('a page that no telling link names is found', () => {
  const hidden = { '/docs/': page('Lock manual', list), '/docs/q7/': draining, ...pages };
  const sitemap = (tag, path) => file(`<${tag}><url><loc>${SITE}${path}</loc></url></${tag}>`, 'application/xml');
  test.each([
    [
      'an index page, where the term stands before the link',
      {
        '/docs/': page('Lock manual', list + links([['terms.html', 'Index']])),
        '/docs/terms.html': page('Index', `${list}<dl><dt>chamber, emptying, <a href="q7/">Chapter 7</a></dt></dl>`),
      },
    ],
    [
      'an index that only the page named Documentation links to',
      {
        '/docs/': page('Lock makers', list + links([['all.html', 'Documentation']])),
        '/docs/all.html': page('Documentation', links([['terms.html', 'Index']])),
        '/docs/terms.html': page('Index', links([['q7/', 'Emptying the chamber']])),
      },
    ],
    ['llms.txt', { '/docs/llms.txt': file('# Locks\n\n- [Chapter 7](q7/): how to empty the chamber') }],
    ["the host's llms.txt", { '/llms.txt': file('# Locks\n\n- [Emptying the chamber](/docs/q7/)') }],
    [
      'llms-full.txt',
      {
        '/docs/llms.txt': file('# Locks\n\n- [Topic 1](topic-1.html)'),
        '/docs/llms-full.txt': file(`# Chapter 7\nSource: ${DOCS}q7/\n\nAn old way to empty the chamber.`),
      },
    ],
    [
      "MkDocs' index",
      {
        '/docs/': page('Lock manual', list.replaceAll('.html', '/')),
        '/docs/search/search_index.json': reply({
          docs: [{ location: 'q7/#drain', title: 'Seven', text: 'Empty the chamber.' }],
        }),
      },
    ],
    [
      'a sitemap that robots.txt names',
      {
        '/robots.txt': file(`Sitemap: ${SITE}/maps.xml`),
        '/maps.xml': sitemap('sitemapindex', '/map-1.xml'),
        '/map-1.xml': sitemap('urlset', '/docs/empty-chamber'),
        '/docs/empty-chamber': draining,
      },
    ],
  ])('through %s', async (_, more) => {
    const { passages } = await (await manual({ ...hidden, ...more })).ask();
    expect(passages.map(({ text }) => text)).toEqual([expect.stringContaining(ANSWER)]);
  });
});

test('a page is found through the description under its link', async () => {
  const front = `${list}<dl><dt><a href="q7/">q7</a><dd>How to empty the chamber.</dl>`;
  const { ask } = await manual({ ...pages, '/docs/': page('Lock manual', front), '/docs/q7/': draining });
  expect((await ask()).content).toContain(ANSWER);
});

describe('a long index', () => {
  const terms = Array.from(
    { length: 1200 },
    (_, n) => `<dt>term ${n}, <a href="topic-${n % 60}.html#t${n}">Topic</a></dt>`,
  ).join('');
  const withIndex = (body) =>
    manual({
      ...pages,
      '/docs/': page('Lock manual', list + links([['terms.html', 'Index']])),
      '/docs/terms.html': page('Index', body),
      '/docs/q7/': draining,
    });
  const NESTED =
    '<dt>chamber</dt><dd><dl><dt>emptying &amp; filling, <a href="q7/"><i>Chapter</i> 7</a></dt></dl></dd>';

  test('leads to a page by its terms, and is still a whole page when it is fetched', async () => {
    const { ask, web } = await withIndex(`<dl>${terms}${NESTED}</dl>`);
    for (const query of ['empty the chamber', 'emptying a chamber'])
      expect((await ask({ query })).content).toContain(ANSWER);
    expect((await web.fetch({ url: `${DOCS}terms.html` })).content).toContain('term 1199');
  });

  test.each([
    ['<dl><dt><a rel="nofollow" href="q7/">Empty the chamber</a></dl>'],
    [`<meta name="robots" content="nofollow"><dl>${NESTED}</dl>`],
    [`<base href="/other/"><dl>${NESTED}</dl>`],
    [`<template>${NESTED}</template><noscript>${NESTED}</noscript>`],
    [`<div hidden><div></div>${NESTED}</div><a style="display: none" href="q7/">Empty the chamber</a>`],
    [`<script>'<dl>${NESTED}</dl>'</script><!-- ${NESTED} -->`],
  ])('has no link to follow in %s', async (more) => {
    const { ask, paths } = await withIndex(`<dl>${terms}</dl>${more}`);
    await ask();
    expect(paths()).toContain('/docs/terms.html');
    expect(paths().join()).not.toContain('q7');
  });

  test('is searched like any page if its links lead to its own sections', async () => {
    const { ask } = await withIndex(`<nav>${'<a href="#a">Part</a>'.repeat(1200)}</nav><p>Bail with a bucket.</p>`);
    expect((await ask({ query: 'bail bucket' })).content).toContain('Bail with a bucket.');
  });

  test('is searched like any page if it is mostly text', async () => {
    const { ask } = await withIndex(
      `<dl>${terms}</dl>${'<p>Keepers look after the lock.</p>'.repeat(4000)}<p>Bail with a bucket.</p>`,
    );
    expect((await ask({ query: 'bail bucket' })).content).toContain('Bail with a bucket.');
  });
});

test("a page's numbered list of its own sections is no passage", async () => {
  const contents = '<dl><dt><a href="#a">7.1. Filling</a><dt><a href="#b">7.2. Emptying the chamber</a></dl>';
  const { ask } = await manual({ '/docs/': page('Locks', `<p>${ANSWER}</p><h2>Parts</h2>${contents}<h2>Staff</h2>`) });
  expect((await ask()).passages.map(({ text }) => text)).toEqual([expect.stringContaining(ANSWER)]);
});

test('the matches in one section make one passage', async () => {
  const rows = Array.from(
    { length: 60 },
    (_, n) => `<tr><td>valve${n}<td>${n % 20 === 5 ? 'Empties the chamber.' : 'Holds the water back.'}`,
  );
  const { ask } = await manual({ '/docs/': page('Valves', `<table><tr><th>Name<th>Use${rows.join('')}</table>`) });
  const { passages } = await ask();
  expect(passages).toHaveLength(1);
  expect(passages[0].text).toMatch(/valve5 .*\n\(19 more rows\)\n\| valve25 .*\n\(19 more rows\)\n\| valve45 /);
});

test('copies, release notes and other editions do not come before the manual', async () => {
  const twin = (mark) => page('Draining', `<h2>Emptying the chamber</h2><p>Empty the chamber ${mark}: ${ANSWER}</p>`);
  const others = ['1.2/z.html', 'de/z.html', 'releases/3.html', 'all.html'];
  const front = links([...others.slice(0, 3), 'z.html'].map((href) => [href, 'Emptying the chamber']));
  const { ask, paths } = await manual({
    '/docs/': page('Lock manual', front + links([['all.html', 'View on a single page']])),
    '/docs/z.html': draining,
    ...Object.fromEntries(others.map((path) => [`/docs/${path}`, twin(path)])),
  });
  expect((await ask()).passages[0].url).toBe(`${DOCS}z.html#drain`);
  expect(paths()).not.toContain('/docs/all.html');
  expect((await ask({ query: 'empty the chamber in 1.2' })).passages[0].url).toContain('/1.2/');
});

test.each([
  [{ query: undefined }, 'needs a query'],
  [{ view: 'outline' }, 'no outline'],
  [{ offset: 10 }, 'no offset'],
  [{ format: 'html' }, 'no HTML'],
  [{ render: 'always' }, 'no browser'],
])('%j is refused before any request', async (args, message) => {
  const { ask, paths } = await manual({});
  expect(await failureOf(ask(args))).toMatchObject({
    code: 'invalid_argument',
    message: expect.stringContaining(message),
  });
  expect(paths()).toEqual([]);
});
