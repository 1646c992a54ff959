// Questions to whole manuals: how many are answered, and what one costs in requests, time and memory.
// SITE_PARTS picks from `answers`, `held-out`, `sources` and `costs`.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { createWeb } from '../dist/index.js';
import { startServer } from '../test/support/loopback-server.js';
import ask from './site/asker.mjs';
import { makeVariants } from './site/variants.mjs';

const run = promisify(execFile);
const MANUALS = join(tmpdir(), 'webreach-bench-sites');
const LARGE_MANUAL = { package: 'python-pandas-doc', root: 'usr/share/doc/python-pandas-doc/html' };
const TYPES = { '.html': 'text/html', '.json': 'application/json', '.xml': 'application/xml', '.md': 'text/markdown' };
const LATENCY_MS = 150;
const TIMED_QUESTIONS = 15;
const FURTHER_QUESTIONS = 20;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function score(shared, { questions = join(shared, 'corpus/sites'), manuals = MANUALS, flags = [] } = {}) {
  const args = [join(import.meta.dirname, 'site/asker.mjs'), questions, manuals, '--json', ...flags];
  return JSON.parse((await run(process.execPath, [join(shared, 'tools/score-site.mjs'), ...args])).stdout);
}

async function printAnswers(shared) {
  const [bySite, byPage] = [await score(shared), await score(shared, { flags: ['--page'] })];
  console.log(
    '| manual | questions | names | questions, given the page | requests | most |\n| --- | --: | --: | --: | --: | --: |',
  );
  for (const [index, { site, questions, names, requests, mostRequests }] of bySite.entries()) {
    const shares = [questions, names, byPage[index].questions].map((share) => share.toFixed(2));
    console.log(`| ${site} | ${shares.join(' | ')} | ${requests.toFixed(1)} | ${mostRequests} |`);
  }
}

async function printShares(title, shared, where) {
  console.log(`\n| ${title} | questions | names |\n| --- | --: | --: |`);
  for (const { site, questions, names } of await score(shared, where))
    console.log(`| ${site} | ${questions.toFixed(2)} | ${names.toFixed(2)} |`);
}

/** Serves a manual. Addresses on its real `origin` are rewritten to this server. */
async function serveManual(name, { root, origin }, latency = 0) {
  const server = await startServer(async (request, response) => {
    await delay(latency);
    let file = join(MANUALS, name, root, new URL(request.url, server.url).pathname);
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) file = join(file, 'index.html');
    if (!existsSync(file)) return response.writeHead(404).end();
    const body = origin ? readFileSync(file, 'utf8').replaceAll(origin, server.url) : readFileSync(file);
    response.writeHead(200, { 'content-type': `${TYPES[extname(file)] ?? 'text/plain'}; charset=utf-8` }).end(body);
  });
  return server;
}

async function timeOf(args) {
  const started = performance.now();
  await ask(args);
  return performance.now() - started;
}

async function timeRatio(name, site, questions) {
  const server = await serveManual(name, site, LATENCY_MS);
  const [onSite, onPage] = [[], []];
  for (const { question: query, pages } of questions.slice(0, TIMED_QUESTIONS)) {
    onSite.push(await timeOf({ url: `${server.url}/${site.front ?? ''}`, query, scope: 'site' }));
    onPage.push(await timeOf({ url: `${server.url}/${pages[0]}`, query }));
  }
  await server.close();
  return median(onSite) / median(onPage);
}

async function furtherRequests(name, site, questions) {
  const server = await serveManual(name, site);
  const web = createWeb({ env: {}, allowPrivate: [server.host], cache: 'memory' });
  const [first, ...further] = questions.slice(0, 1 + FURTHER_QUESTIONS);
  const askSite = ({ question }) =>
    web.fetch({ url: `${server.url}/${site.front ?? ''}`, query: question, scope: 'site' });
  await askSite(first);
  const { length } = server.requests;
  for (const question of further) await askSite(question);
  await Promise.all([web.close(), server.close()]);
  return (server.requests.length - length) / further.length;
}

async function peakMemory(name, site, query) {
  const server = await serveManual(name, site);
  const args = [join(import.meta.dirname, 'site/peak-memory.mjs'), `${server.url}/${site.front ?? ''}`, query];
  const { stdout } = await run(process.execPath, args);
  await server.close();
  return stdout.trim();
}

async function unpackLargeManual() {
  const cwd = join(MANUALS, 'pandas');
  if (existsSync(join(cwd, LARGE_MANUAL.root))) return;
  mkdirSync(cwd, { recursive: true });
  await run('apt-get', ['download', LARGE_MANUAL.package], { cwd });
  await run('dpkg', ['-x', readdirSync(cwd).find((file) => file.endsWith('.deb')), '.'], { cwd });
}

async function printCosts(shared) {
  const folder = join(shared, 'corpus/sites');
  console.log(
    `\n| manual | time, in one-page queries, at ${LATENCY_MS} ms a reply | requests a further question | peak MB |`,
  );
  console.log('| --- | --: | --: | --: |');
  for (const [name, site] of Object.entries(JSON.parse(readFileSync(join(folder, 'sites.json'), 'utf8')))) {
    const questions = readFileSync(join(folder, `${name}.jsonl`), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const ratio = await timeRatio(name, site, questions);
    const further = await furtherRequests(name, site, questions);
    console.log(
      `| ${name} | ${ratio.toFixed(1)} | ${further.toFixed(1)} | ${await peakMemory(name, site, questions[0].question)} |`,
    );
  }
  await unpackLargeManual();
  console.log(`| pandas | | | ${await peakMemory('pandas', LARGE_MANUAL, 'drop rows with missing values')} |`);
}

export default async function site({ shared }) {
  const parts = {
    answers: () => printAnswers(shared),
    'held-out': () => printShares('held out', shared, { questions: join(import.meta.dirname, 'site/held-out') }),
    sources: () =>
      printShares('manual and its only index', shared, makeVariants(join(shared, 'corpus/sites'), MANUALS)),
    costs: () => printCosts(shared),
  };
  for (const name of process.env.SITE_PARTS?.split(',') ?? Object.keys(parts)) await parts[name]();
}
