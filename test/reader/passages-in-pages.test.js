import { describe, expect, test } from 'vitest';
import { readHtml } from '../../src/reader/read-html.js';
import { viewDocument } from '../../src/reader/view/view.js';

const url = 'https://harbour.example/guide/locks.html';
const remarks = (about, count = 6) =>
  Array.from(
    { length: count },
    (_, n) =>
      `<p>Remark ${n} on ${about} tells of locks, boats and water levels, at the length that real prose has.</p>`,
  ).join('');
const MENU = `<nav><h2>Chapters</h2><ul>${['Tides', 'Moorings', 'Error handling', 'Sluice gates', 'Pilots', 'Weather']
  .map((name, n) => `<li><a href="c${n}.html">${name}</a>`)
  .join('')}</ul></nav>`;
const FOOTER = '<footer id="legal"><p>Copyright the lock keepers. Write to the ombudsman with complaints.</p></footer>';
const site = (main) => `<title>Locks</title>${MENU}<main><article><h1>Locks</h1>${main}</article></main>${FOOTER}`;
const entry = (name, last) => `<dl><dt id="lock.${name}">${name}(id)</dt><dd>${remarks('it')}<p>${last}</p></dd></dl>`;
const PAGE = site(
  `<h2 id="gates">Sluice gates</h2>${remarks('<a href="gates.html#all">gates</a>')}` +
    `${entry('open_gate', 'The default deadline is ten seconds.')}${entry('close_gate', 'The default deadline is two hours.')}` +
    `<h2 id="boats">Boats</h2>${remarks('boats')}`,
);
const read = (options, html = PAGE) => readHtml(html, { url, ...options });

describe('a passage', () => {
  const LATE = '<p>The windlass turns the paddle.</p>';
  const passageOf = (main) => read({ query: 'windlass paddle', maxCharacters: 500 }, site(main)).content;

  test.each([
    ['a paragraph', `<div class="admonition warning"><p>Unsafe in frost</p>${remarks('it', 12)}${LATE}</div>`],
    ['a heading', `<aside class="callout"><h4>Unsafe in frost</h4>${remarks('it', 12)}${LATE}</aside>`],
    ['a quotation', `<blockquote><p><b>Unsafe in frost</b></p>${remarks('it', 12)}${LATE}</blockquote>`],
  ])('from late in a callout has its title, if that is %s', (_, callout) => {
    expect(passageOf(`<h2>Gates</h2>${remarks('gates')}${callout}`)).toMatch(/Unsafe in frost.*\[…\].*windlass/s);
  });

  test.each(['Note', 'Unsafe in frost'])('that follows a callout does not stand under its title, %s', (title) => {
    const text = passageOf(
      `<h2>Gates</h2><div class="note"><h3>${title}</h3>${remarks('it')}</div>${remarks('gates')}${LATE}`,
    );
    expect(text).toMatch(/## Gates.*windlass/s);
    expect(text).not.toContain(title);
  });

  test.each([
    [`${LATE}${remarks('it', 12)}<div class="deprecated"><p>Deprecated since 3.1: use crank().</p></div>`],
    [`<div>Stability: 0 - Deprecated. Since long ago, use crank().</div>${remarks('it', 12)}${LATE}`],
    [`${remarks('it', 12)}<dl><dt>turn()</dt><dd>${LATE}</dd></dl><p>Deprecated since 3.1: use crank().</p>`],
  ])('from a deprecated entry says so (%#)', (description) => {
    const text = passageOf(`<dl><dt>wind(id)</dt><dd>${description}</dd></dl>`);
    for (const part of ['windlass', 'Deprecated', 'use crank()']) expect(text).toContain(part);
  });

  test('of prose takes a deprecation from the opening of its section, and not from further on', () => {
    const [notice, more] = ['<p>Deprecated in 2.0.</p>', remarks('it', 12)];
    expect(passageOf(`<h2>Gates</h2>${notice}${more}<h3>Gear</h3>${LATE}`)).toMatch(/Deprecated.*windlass/s);
    expect(passageOf(`<h2>Gates</h2>${LATE}${more}<p>Poles are the old way.</p>${notice}`)).not.toContain('Deprecated');
  });

  test("under a function's heading finds the deprecation that follows its folded history", () => {
    const history = '<details><summary>History</summary><p>Added long ago.</p></details>';
    const text = passageOf(
      `<h2>wind(id)</h2>${history}<div>Stability: 0 - Deprecated</div>${remarks('it', 12)}${LATE}`,
    );
    expect(text).toMatch(/Deprecated.*windlass/s);
  });

  test('from a table has no blank line between its header and its row', () => {
    const rows = Array.from(
      { length: 40 },
      (_, n) => `<tr><td>${n}<td>${n === 20 ? 'windlass paddle' : 'rope and more rope'}`,
    );
    expect(passageOf(`<table><tr><th>No<th>Gear${rows.join('')}</table>`)).toMatch(
      /--- \|\n\(\d+ more rows\)\n\| \d+ \|/,
    );
  });
});

test.each(['all', 'once', 'none'])(
  "with urls %s, an outline's offset outside the main content holds under fullPage",
  (urls) => {
    const html = PAGE.replace('</footer>', '<h2>Complaints</h2></footer>').replace('c0.html', 'gates.html');
    const [, offset] = /(\d+) \(fullPage\) ## Complaints/.exec(read({ view: 'outline', urls }, html).content);
    expect(read({ fullPage: true, urls, offset: Number(offset) }, html).content).toBe('## Complaints');
  },
);

describe('a query', () => {
  test.each([
    ['error handling', '[Error handling](https://harbour.example/guide/c2.html)'],
    ['ombudsman', 'Write to the ombudsman'],
  ])('for "%s" reaches what the main content leaves out, at an offset of the whole page', (query, text) => {
    expect(read().content).not.toContain(text);
    const { passages, notes } = read({ query });
    expect(passages).toEqual([expect.objectContaining({ fullPage: true, text: expect.stringContaining(text) })]);
    expect(notes.join(' ')).toContain('set fullPage');
    expect(read({ fullPage: true }).content.slice(passages[0].offset, passages[0].end)).toContain(text);
  });

  test("does not put a footer under the content's last heading", () => {
    expect(read({ query: 'ombudsman' }).content).not.toMatch(/Boats|Chapters/);
  });

  test('leaves out a menu line that only repeats the content', () => {
    expect(read({ query: 'sluice gates' }).passages.filter(({ fullPage }) => fullPage)).toEqual([]);
  });

  test('puts the main content first', () => {
    const { passages } = read({ query: 'deadline handling' });
    expect(passages.map(({ fullPage }) => Boolean(fullPage))).toEqual(
      passages.map((_, n) => n === passages.length - 1),
    );
  });

  test('names as missing only what the whole page lacks', () => {
    const { notes } = read({ query: 'ombudsman zeppelins aerodromes' });
    expect(notes.join(' ')).toContain('exact words "zeppelins", "aerodromes".');
    expect(read({ query: 'zeppelin' }).notes).toEqual([
      expect.stringContaining(`(${read({ fullPage: true }).content.length} characters)`),
    ]);
  });

  const body = (last) => `${remarks('it')}<p>The default deadline is ${last}.</p>`;
  test.each([
    ['term', (name, last) => `<dl><dt>${name}</dt><dd>${body(last)}</dd></dl>`],
    [
      'term with inner terms',
      (name, last) => `<dl><dt>${name}</dt><dd><dl><dt>Returns:</dt><dd>Nothing.</dd></dl>${body(last)}</dd></dl>`,
    ],
    ['declaration', (name, last) => `<h3>move</h3><div>public void move(Gate ${name})</div>${body(last)}`],
    ['summary', (name, last) => `<details><summary>${name}</summary>${body(last)}</details>`],
    ['signature', (name, last) => `<div><p><a id="v:${name}">${name}</a> :: Id</p><div>${body(last)}</div></div>`],
    [
      'list item',
      (name, last) => `<ul><li><p><code>${name}</code> moves one gate of the lock</p>${body(last)}</li></ul>`,
    ],
  ])('gives each passage its %s', (_, write) => {
    const html = site(write('raise', 'ten seconds') + write('lower', 'two hours'));
    for (const format of ['markdown', 'text']) {
      const { content } = read({ query: 'default deadline', format, maxCharacters: 700 }, html);
      expect(content).toMatch(/raise.*ten seconds.*lower.*two hours/s);
      expect(content).not.toMatch(/Remark 2|Returns/);
    }
  });

  test('keeps a term with its own passage, though it follows straight on the one before', () => {
    const { passages } = read({ query: 'default deadline', maxCharacters: 420 });
    expect(passages.map(({ text }) => text.slice(text.indexOf('**')))).toEqual([
      expect.stringMatching(/^\*\*open_gate.*\n: Remark 0.*\n\[…\]\n\nThe default deadline is ten seconds\.$/),
      expect.stringMatching(/^\*\*close_gate.*\n: Remark 0.*\n\[…\]\n\nThe default deadline is two hours\.$/),
    ]);
  });

  test('does not give a term to what follows its entry', () => {
    const html = site(`${entry('open_gate', 'It opens.')}${remarks('it')}<p>Zeppelins moor elsewhere.</p>`);
    expect(read({ query: 'zeppelins' }, html).content).not.toContain('open_gate');
  });

  test('repeats a term when an inner one has come between', () => {
    const html = site(
      `<dl><dt>class Lock</dt><dd>${entry('drain', 'A zeppelin drains it.')}${remarks('it')}<p>A zeppelin owns it.</p></dd></dl>`,
    );
    expect(read({ query: 'zeppelin', maxCharacters: 480 }, html).passages.at(-1).text).toMatch(
      /^\*\*class Lock\*\*\n.*A zeppelin owns it/s,
    );
  });
});

test('a query claims only the part of a file that was read', () => {
  const document = {
    title: '',
    notes: [],
    isPartial: true,
    blocks: [{ kind: 'paragraph', place: 'main', text: 'High tide.' }],
  };
  expect(viewDocument(document, { query: 'zeppelin' }).notes[0]).toContain('Only the part that was read was searched');
  expect(viewDocument(document, { query: '"tide"' }).notes[0]).toContain('1 exact match in the part that was read');
});

test("a row of a PDF comes with its page's number and all the rows of its header", () => {
  const parent = { kind: 'table' };
  const row = (text, isHeader) => ({ kind: 'row', place: 'main', parent, text, isHeader });
  const marker = (n) => ({ kind: 'paragraph', place: 'main', text: `[Page ${n}]`, anchors: [{ id: `page=${n}` }] });
  const prose = { kind: 'paragraph', place: 'main', text: 'Boats wait their turn.' };
  const rows = Array.from({ length: 900 }, (_, n) => row(`basin${n}\t${n} m`));
  const blocks = [marker(1), prose, marker(2), prose, row('Name\tDepth', true), row('\tat low tide', true), ...rows];
  const { content } = viewDocument({ title: '', notes: [], blocks }, { query: 'basin500' });
  expect(content).toMatch(/^\[Page 2\].*Depth.*at low tide.*basin500/s);
});

test('a heading that is asked for comes with its first prose, past a folded history', () => {
  const history = '<details><summary>History</summary><p>Added long ago.</p></details><ul><li>id: the gate</ul>';
  const main = `<h2>lock.drain(id)</h2>${history}<p>Lets the water out.</p>${remarks('lock.drain', 60)}`;
  expect(read({ query: 'lock.drain' }, site(main)).content).toContain('Lets the water out.');
});

describe('a passage does not mislead', () => {
  const OTHERS = ['weirs', 'towpaths', 'bridges'].map((name) => `<h2>About ${name}</h2>${remarks(name)}`).join('');
  const ask = (query, main, more) => read({ query, ...more }, site(main + OTHERS));

  test('an entry comes whole if it fits, and else with its opening and a mark', () => {
    const main = `<dl><dt>--[no-]drain</dt><dd><p>Empty the chamber first.</p>${remarks('it')}<p><code>--no-drain</code> turns this off.</p></dd></dl>`;
    expect(ask('--drain', main).content).toMatch(/Empty the chamber.*Remark 3 on it.*turns this off/s);
    expect(ask('turns off', main, { maxCharacters: 150 }).content).toMatch(
      /Empty the chamber first\.\n\[…\]\n\n.*turns this off/,
    );
  });

  test('a sentence comes with the condition that it depends on', () => {
    const main =
      '<h2>Logbooks</h2><p>A stale logbook is replaced.</p><p>To prevent that, pass <code>--frozen</code>:</p>' +
      '<pre>lock run --frozen</pre><p>If the logbook is outdated, the run fails with an error.</p>';
    expect(ask('logbook outdated error', main).content).toMatch(/--frozen.*the run fails/s);
  });

  test('in a long paragraph, a sentence comes with the one before it', () => {
    const filler = 'Boats wait their turn at the upper moorings. '.repeat(20);
    const main = `<p>${filler}Suppose that the river is in flood. Then the paddles stay shut. ${filler}</p>`;
    const { content, passages } = ask('paddles', main, { maxCharacters: 200 });
    expect(content).toMatch(/\[…\]\s+Suppose that the river is in flood\. Then the paddles stay shut\. \[…\]$/);
    const { offset, end } = passages.at(-1);
    expect(read({}, site(main + OTHERS)).content.slice(offset, end)).toMatch(/^Suppose.*shut\.$/);
  });

  test.each([
    [
      'rows',
      (lines) => `<table><tr><th>Name<th>Use</tr>${lines.map((line) => `<tr><td>${line}<td>none`).join('')}</table>`,
    ],
    ['items', (lines) => `<ul>${lines.map((line) => `<li>${line}`).join('')}</ul>`],
  ])('%s that are left out are counted', (noun, write) => {
    const lines = Array.from({ length: 200 }, (_, n) =>
      n === 30 ? 'A heron stands here' : `Bollard number ${n} of the basin`,
    );
    const { content } = ask('heron', `<h2>Basin</h2>${write(lines)}`);
    const [, before, shown, after] = new RegExp(
      `\\((\\d+) more ${noun}\\)\\s+(.*heron.*)\\n\\((\\d+) more ${noun}\\)$`,
      's',
    ).exec(content);
    expect(Number(before) + shown.split('\n').findIndex((line) => line.includes('heron'))).toBe(30);
    expect(Number(before) + shown.split('\n').length + Number(after)).toBe(200);
  });

  test('part of a long row stays in its column', () => {
    const long = `${'Boats wait their turn at the upper moorings. '.repeat(40)}A heron stands here.`;
    const main = `<table><tr><th>Name<th>Depth<th>Notes<tr><td>Upper<td>3 m<td>${long}<tr><td>Lower<td>2 m<td>None</table>`;
    expect(ask('heron', main, { maxCharacters: 300 }).content).toMatch(
      /^\| {2}\| {2}\| [^|]*A heron stands here\. \|$/m,
    );
  });

  const release = (version) =>
    `<h2>${version}</h2><p><b>Breaking changes</b></p><ul>${['ropes', 'oars', 'poles'].map((name) => `<li>No ${name} since ${version}`).join('')}</ul>`;
  const CHANGES = ['17.0.0', '8.0.0', '6.7.0', '3.0.0'].map(release).join('');

  test('a version is one word, and a note says when it is not there', () => {
    expect(ask('7.0.0 breaking changes', CHANGES).notes[0]).toMatch(/^"7\.0\.0" is not on the page/);
    const { content, notes } = ask('8.0.0 breaking changes', CHANGES, { maxCharacters: 160 });
    expect(content.match(/since [\d.]+/g)).toEqual(Array(3).fill('since 8.0.0'));
    expect(notes.join()).not.toContain('is not on');
  });

  const setting = (name, value) =>
    `<h3>${name}</h3><p><b>Usual depth</b>: <code>${value}</code></p><p>Marker 12 is nearby.</p>`;
  const SETTINGS = Array.from({ length: 60 }, (_, n) => setting(`pound-${n}`, n % 20 === 3 ? 12 : 120 + n)).join('');

  test.each(['"Usual depth: 12"', '“usual  depth: 12”', '"**Usual depth**: `12`"'])(
    '%s gives only exact matches, with their count',
    (query) => {
      const { content, notes } = ask(query, SETTINGS);
      expect(content.match(/pound-\d+/g)).toEqual(['pound-3', 'pound-23', 'pound-43']);
      expect(notes[0]).toMatch(/has 3 exact matches on the page, all shown/);
    },
  );

  test('says how many exact matches did not fit, and lists few offsets', () => {
    const { notes, content } = ask('"Usual depth"', SETTINGS, { maxCharacters: 500 });
    expect(notes[0]).toContain(
      `60 exact matches on the page, of which ${content.match(/Usual depth/g).length} are shown`,
    );
    expect(notes.join().match(/\d+/g).length).toBeLessThan(12);
  });

  test('a phrase that is not there matches nothing, unless the query has other words', () => {
    expect(ask('"depth usual"', SETTINGS)).toMatchObject({ content: '', notes: [expect.stringContaining('exactly')] });
    expect(ask('"depth usual" marker', SETTINGS).notes[0]).toMatch(/0 exact matches.*only have similar words/);
  });

  test('a fragment confines a query to its section, and counts the matches elsewhere', () => {
    const command = (name) =>
      `<h2 id="${name}">lock ${name}</h2><dl><dt>--frozen</dt><dd>Do not ${name} a logbook.</dd></dl>`;
    const main = ['fill', 'drain', 'open'].map(command).join('');
    const { content, notes } = ask('--frozen', main, { url: `${url}#drain` });
    expect(content.match(/Do not \w+/g)).toEqual(['Do not drain']);
    expect(notes.join()).toMatch(/confined to #drain.*2 matches elsewhere/);
    expect(ask('towpaths', main, { url: `${url}#drain` }).notes.join()).toMatch(
      /Only #drain was searched.*1 match elsewhere/,
    );
  });
});
