// Every backend, wire, format, site and command, once, through the packed and installed CLI. The last test fails if a
// file of the bundle was never loaded, so a new lazy module needs a case here.
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { WIRE_NAMES } from '../src/models/types.js';
import { BACKEND_NAMES } from '../src/search/registry.js';
import { standIn, text } from '../test/fetch/stand-in.js';
import { makeDocx, makeEpub, makePng, makeZip } from '../test/reader/fixtures.js';
import { relationships, saved } from '../test/reader/office/read.js';
import { healthy, setUp as setUpBackends } from '../test/search/support.js';
import { say, scripted, search } from '../test/servers/gateway/support.js';
import { CACHEABLE, childEnv, ROOT, reply, runNode, scratchFolder, serve } from '../test/support/index.js';
import { callTool, connectHttp } from '../test/support/mcp.js';
import { makePdf } from '../test/support/pdf.js';
import { article, routes } from '../test/support/web.js';
import { MODEL_ON, setUp as setUpVendor } from '../test/vendors/harness.js';
import { searched, TIDES } from '../test/vendors/index.js';
import { projectWith, run } from './installed.js';
import { freePort, startProgram } from './programs.js';
import { startSocks } from './proxies.js';

// The other tests use version 5 of the Redis client.
const project = projectWith('@redis/client@6');
const BIN = join(project, 'node_modules/webreach/dist/bin');
const CLI = join(project, 'node_modules/.bin/webreach');
const LOADED = join(project, 'loaded.txt');
const bundleFiles = () => readdirSync(BIN, { recursive: true }).filter((file) => file.endsWith('.js'));

// Each file reports for itself, since the process that reads documents gets no variable or flag that could watch it.
beforeAll(() => {
  for (const file of bundleFiles()) {
    const values = [LOADED, `${file}\n`].map((value) => JSON.stringify(value));
    appendFileSync(join(BIN, file), `\nprocess.getBuiltinModule('fs').appendFileSync(${values});`);
  }
});

const SENTENCE = 'High water is at noon.';
const PAGE = reply(article(`<p>${SENTENCE}</p>`));
const as = (type, body) => reply(body, { headers: { 'content-type': type } });

async function webreach(args, env, input) {
  const { status, stdout, stderr } = await runNode([CLI, ...args], { env, input, cwd: project });
  expect({ status, stderr }, stdout).toEqual({ status: 0, stderr: '' });
  return stdout;
}

async function siteWith(handler) {
  const site = await serve(handler);
  return { site, url: site.url, env: { WEBREACH_ALLOW_PRIVATE: site.host, WEBREACH_BROWSER: 'off' } };
}

test.each(BACKEND_NAMES)('the backend %s', async (name) => {
  const { env } = await setUpBackends({ [name]: healthy(name, [{ ...TIDES, text: 'Ebb & flow' }]) });
  expect(JSON.parse(await webreach(['search', 'tides', '--json'], env))).toMatchObject({
    backend: name,
    results: [{ ...TIDES, highlights: ['Ebb & flow'] }],
  });
});

test.each(WIRE_NAMES)('the wire %s', async (wire) => {
  const { env, requests } = await setUpVendor([searched(SENTENCE)]);
  const stdout = await webreach(['ask', 'Tide?', '--model', MODEL_ON[wire], '--search', 'native'], env);
  expect([requests[0].wire, stdout]).toEqual([wire, expect.stringMatching(/^High water.*Sources.*tides\.example/s)]);
});

/** For each format: a reply, and text that shows it was read as that format. */
const FORMATS = {
  html: [PAGE, '# Tide tables'],
  text: [as('text/plain; charset=windows-1252', Buffer.from('Caf\xe9 at noon', 'latin1')), 'Café at noon'],
  markdown: [as('text/markdown', '# Tides\n\nNoon.'), 'Title: Tides'],
  json: [reply({ tide: 'noon' }), '"noon"'],
  pdf: [as('application/pdf', makePdf([SENTENCE])), SENTENCE],
  office: [as('application/octet-stream', makeDocx('Berths', [['Quay', 'Depth']])), '# Berths'],
  gzip: [as('application/gzip', gzipSync(SENTENCE)), SENTENCE],
  feed: [
    as('application/rss+xml', '<rss><channel><title>Tides</title><item><title>Neaps</title></item></channel></rss>'),
    '# Neaps',
  ],
  notebook: [
    reply({ cells: [{ cell_type: 'code', source: ['tide()'], outputs: [] }], metadata: {}, nbformat: 4 }),
    '```\ntide()\n```',
  ],
  binary: [as('application/octet-stream', Buffer.alloc(200)), 'unsupported_content'],
  // Too wide to pass on, so that the package that shrinks pictures runs too.
  image: [
    as(
      'image/png',
      makePng(2400, 4, () => [0, 0, 255, 255]),
    ),
    '"mimeType":"image/png"',
  ],
};

async function connectMcp(env) {
  const client = new Client({ name: 'webreach-test', version: '0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], env: childEnv(env) }));
  onTestFinished(() => client.close());
  return client;
}

const [, listed] = /const FORMATS: Format\[] = \[(.*?)]/s.exec(
  readFileSync(join(ROOT, 'src/reader/formats/index.ts'), 'utf8'),
);
// A thread comes from a site's route, below.
const formatNames = [...listed.match(/\w+/g).filter((name) => name !== 'thread'), 'text'];

test.each(formatNames)('the format %s', async (name) => {
  expect(FORMATS).toHaveProperty(name);
  const [handler, expected] = FORMATS[name];
  const { url, env } = await siteWith(handler);
  if (name === 'binary') expect((await runNode([CLI, 'fetch', url, '--json'], { env })).stdout).toContain(expected);
  else if (name === 'image') {
    const result = await (await connectMcp(env)).callTool({ name: 'webfetch', arguments: { url } });
    expect(JSON.stringify(result)).toContain(expected);
  } else expect(await webreach(['fetch', url], env)).toContain(expected);
});

const SAVED = [
  'contract.doc',
  'contract.docx',
  'contract.odt',
  'contract.rtf',
  'prices.xls',
  'prices.xlsx',
  'talk.ppt',
  'talk.pptx',
];
const withPage = makeZip({
  '[Content_Types].xml': '<Types/>',
  'word/document.xml': '<document><body><altChunk id="page.html"/></body></document>',
  'word/_rels/document.xml.rels': relationships({ 'page.html': '' }),
  'word/page.html': `<h1>${SENTENCE}</h1>`,
});
const emptyXlsb = makeZip({
  '_rels/.rels':
    '<Relationships><Relationship Id="a" Type="/officeDocument" Target="xl/workbook.bin"/></Relationships>',
  'xl/workbook.bin': '',
});

test.each([
  ...SAVED.map((name) => [name, saved(name), /# 1\. Moorings|## Prices|Dredging/]),
  ['an EPUB', makeEpub('Berths', [['Quay', 'Depth']]), /# Berths/],
  ['a page inside a Word file', withPage, /# High water/],
  ['an .xlsb', emptyXlsb, /sheet\.binary/],
])('the office file: %s', async (_name, bytes, expected) => {
  expect(await webreach(['read', '-', '--json'], {}, bytes)).toMatch(expected);
});

test("a page's source, and a question to its site", async () => {
  const { url, env } = await siteWith(routes({ '/': reply(article('<a href="/tides">Water</a>')), '/tides': PAGE }));
  expect(await webreach(['fetch', `${url}/tides`, '--format', 'html'], env)).toContain(`<p>${SENTENCE}</p>`);
  expect(await webreach(['fetch', url, '--scope', 'site', '--query', 'high water'], env)).toContain(SENTENCE);
});

test('a question to a site with a long index', async () => {
  const terms = Array.from({ length: 1200 }, (_, n) => `<li><a href="/berth-${n}">Berth ${n}</a>`).join('');
  const index = reply(article(`<ul>${terms}<li><a href="/q7">High water</a></ul>`));
  const { url, env } = await siteWith(
    routes({ '/': reply(article('<a href="/terms">Index</a>')), '/terms': index, '/q7': PAGE }),
  );
  expect(await webreach(['fetch', url, '--scope', 'site', '--query', 'high water'], env)).toContain(SENTENCE);
});

test('a SOCKS5 proxy', async () => {
  const [site, proxy] = [await serve(PAGE), await startSocks()];
  expect(await webreach(['fetch', `http://docs.example:${site.port}/`], { ALL_PROXY: proxy.url })).toContain(SENTENCE);
});

const stackExchange = (item) => reply({ items: [{ question_id: 41, score: 1, creation_date: 1, ...item }] });

// Each page is a 404 at its own address, so that only the site's route can read it.
test.each([
  [
    'https://github.com/harbour/tides/blob/main/a.txt',
    { 'raw.githubusercontent.com/harbour/tides/main/a.txt': text(SENTENCE) },
  ],
  [
    'https://github.com/harbour/tides/issues/7',
    { 'api.github.com/repos/harbour/tides/issues/7': reply({ title: 'Tides', comments: 0, body: SENTENCE }) },
  ],
  [
    'https://gitlab.example/harbour/tides/-/blob/main/a.txt',
    { 'gitlab.example/harbour/tides/-/raw/main/a.txt': text(SENTENCE) },
  ],
  ['https://arxiv.org/pdf/2401.01234', { 'arxiv.org/html/2401.01234': PAGE }],
  ['https://docs.google.com/document/d/abc/edit', { 'docs.google.com/document/d/abc/export': text(SENTENCE) }],
  [
    'https://stackoverflow.com/questions/41/tides',
    {
      'api.stackexchange.com/2.3/questions/41': stackExchange({
        title: 'Tides',
        answer_count: 0,
        body: `<p>${SENTENCE}</p>`,
      }),
    },
  ],
])('the site of %s, served by a stand-in on loopback', async (url, pages) => {
  expect(await webreach(['fetch', url], (await standIn(pages)).env)).toContain(SENTENCE);
});

test('a page that is long enough to be converted in a thread', async () => {
  const { url, env } = await siteWith(reply(article(`<p>${SENTENCE}</p>`.repeat(5000))));
  expect((await callTool(await connectMcp(env), 'webfetch', { url })).text).toContain(SENTENCE);
});

test('robots.txt, a cookie and a query on a large page', async () => {
  const large = reply(article(`${'<p>The harbour is calm today.</p>'.repeat(100_000)}<p>${SENTENCE}</p>`));
  const { url, env } = await siteWith(
    routes({
      '/robots.txt': text('User-agent: *\nDisallow: /private'),
      '/': (request, response) =>
        request.headers.cookie
          ? large(request, response)
          : response.writeHead(302, { location: '/?again', 'set-cookie': 'seen=1' }).end(),
    }),
  );
  const withRobots = { ...env, WEBREACH_ROBOTS: 'on' };
  expect(await webreach(['fetch', url, '--query', 'high water', '--timeout', '120'], withRobots)).toContain(SENTENCE);
  expect((await runNode([CLI, 'fetch', `${url}/private`], { env: withRobots })).stderr).toContain('robots.txt');
});

test('the browser, where loopback is the only network', async () => {
  const script = join(project, 'render.js');
  writeFileSync(
    script,
    `import { execFile } from 'node:child_process';
    import { reply, startServer } from '${new URL('../test/support/loopback-server.js', import.meta.url)}';
    const site = await startServer(reply('<body><script>document.body.textContent = "High" + " water"</script>'));
    const env = { ...process.env, WEBREACH_ALLOW_PRIVATE: site.host, WEBREACH_BROWSER: 'auto' };
    const args = [process.argv[2], 'fetch', site.url, '--render', 'always', '--timeout', '120'];
    execFile(process.execPath, args, { env }, (_error, stdout, stderr) => site.close().then(() => console.log(stdout + stderr)));`,
  );
  const inNamespace = ['--net', 'sh', '-c', 'ip link set lo up && exec "$@"', '-'];
  expect(await run('unshare', [...inNamespace, process.execPath, script, CLI], project, childEnv())).toContain(
    'High water',
  );
});

test('the HTTP server, and Crystal Code with its pages in Redis', async () => {
  const [redisPort, port] = [await freePort(), await freePort()];
  await startProgram('redis-server', ['--port', redisPort, '--bind', '127.0.0.1', '--save', ''], redisPort);
  const { site, url, env: allowed } = await siteWith(reply(article(`<p>${SENTENCE}</p>`), CACHEABLE));
  const env = { ...allowed, WEBREACH_CACHE: `redis://127.0.0.1:${redisPort}` };
  await startProgram(process.execPath, [CLI, 'mcp', '--http', port], port, { env: childEnv(env) });
  const client = await connectHttp(`http://127.0.0.1:${port}/mcp`);
  onTestFinished(() => client.close());
  expect((await callTool(client, 'webfetch', { url })).text).toContain(SENTENCE);
  const input = JSON.stringify({ url: `${url}/again` });
  for (const _ of [1, 2]) expect(await webreach(['crystal', 'webfetch'], env, input)).toContain(SENTENCE);
  expect(site.requests).toHaveLength(2);
});

test.each([
  [
    'messages',
    { messages: [{ role: 'user', content: 'Tide?' }], tools: [{ type: 'web_search_20250305', name: 'web_search' }] },
  ],
  ['responses', { input: 'Tide?', tools: [{ type: 'web_search' }] }],
])('the gateway searches for a model server on %s', async (route, body) => {
  const upstream = await serve(scripted([[search()], [say(SENTENCE)]]));
  const { env } = await setUpBackends({ tavily: healthy('tavily', [{ ...TIDES, text: 'Ebb & flow' }]) });
  const port = await freePort();
  const args = [CLI, 'gateway', '--upstream', upstream.url, '--port', port];
  await startProgram(process.execPath, args, port, { env: childEnv(env) });
  const response = await fetch(`http://127.0.0.1:${port}/v1/${route}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'local', ...body }),
  });
  expect(await response.text()).toContain(SENTENCE);
  expect(upstream.requests[1].body).toContain('Ebb & flow');
});

test.each([
  [['read', '-'], SENTENCE],
  [['route', 'ollama/qwen3'], 'client'],
  [['doctor'], 'parallel'],
  [['install', 'codex'], 'Added'],
  [['uninstall', 'cursor'], 'not installed'],
])('the command %j', async (args, expected) => {
  const env = { HOME: scratchFolder(), WEBREACH_BROWSER: 'off' };
  expect(await webreach(args, env, `<p>${SENTENCE}</p>`)).toContain(expected);
});

test('every file of the bundle has been loaded', () => {
  const loaded = readFileSync(LOADED, 'utf8').split('\n');
  // This entry is for users' bundles, which have no worker. The browser's worker runs the same code.
  const isForBundles = (file) => /page-record-\w+\.js$/.test(file);
  expect(bundleFiles().filter((file) => !loaded.includes(file) && !isForBundles(file))).toEqual([]);
});

test('the gateway runs a command', async () => {
  const { url } = await serve(reply(''));
  expect(await webreach(['gateway', '--upstream', url, '--', 'sh', '-c', 'echo $OPENAI_BASE_URL'])).toContain('/v1');
});
