// Labels, marks and formulas that a browser shows by style sheet or script, and that are easy to lose.
import { describe, expect, test } from 'vitest';
import { runCli } from '../../support/index.js';
import { paragraphs, prose, read, render, site } from './pages.js';

const sample = (code) => `<pre><code>${code}</code></pre>`;
const radioTabs = (
  ...tabs
) => `<div class="tabbed-set">${tabs.map((_, index) => `<input type="radio" id="t${index}">`).join('')}
  <div class="tabbed-labels">${tabs.map(([label], index) => `<label for="t${index}">${label}</label>`).join('')}</div>
  <div>${tabs.map(([, panel]) => `<div>${panel}</div>`).join('')}</div></div>`;
const roleTabs = (...tabs) => `<div><ul role="tablist">${tabs.map(([label]) => `<li role="tab">${label}`).join('')}</ul>
  <div>${tabs.map(([, panel]) => `<div role="tabpanel" hidden>${panel}</div>`).join('')}</div></div>`;
const manual = (body) =>
  `<main><h1>Gauge</h1>${sample('gauge --help')}${paragraphs(1)}${sample('gauge read')}${body}</main>`;

describe.concurrent('the built command', () => {
  async function printed(html, ...flags) {
    const args = ['read', '-', '--url', 'https://harbour.example/guide/tides.html', ...flags];
    const { status, stdout, stderr } = await runCli(args, { input: html });
    expect([status, stderr]).toEqual([0, expect.any(String)]);
    return stdout + stderr;
  }

  test('keeps the labels of a manual', async () => {
    const reply = (code, words) => `<div><button><strong>${code} </strong><div><p>${words}</p></div></button></div>`;
    const option = (name) => `<h2>${name}</h2><dl><dt>--dry</dt><dd><p>${prose(2)}</p></dd></dl>`;
    const output = await printed(
      site(
        manual(`${radioTabs(['Linux', sample('/var/gauge')], ['FreeBSD', sample('/usr/gauge')])}
        ${reply(202, 'Reading queued')}${reply(409, 'Already read')}
        <h2>sound <span class="badge" title="Not supported by Alpha">AL</span></h2>
        <p><strong>sound(a)</strong><strong>sound(a, b)</strong></p>
        <div class="language-js"><span class="lang">js</span>${sample('sound(1)')}</div>
        ${Array.from({ length: 10 }, (_, index) => option(`command${index}`)).join('')}`),
      ),
    );
    expect(output).toContain('**Linux**\n\n```\n/var/gauge\n```\n\n**FreeBSD**\n\n```\n/usr/gauge');
    expect(output).toContain('**202**\n\nReading queued\n\n**409**\n\nAlready read');
    expect(output).toContain('## sound AL (Not supported by Alpha)\n\n**sound(a)** **sound(a, b)**\n\n```js\nsound(1)');
    expect(output.split(`**--dry**\n: ${prose(2)}`)).toHaveLength(11);
    expect(output).not.toContain('Left out');
  });

  test('keeps the facts of an article, in plain text too', async () => {
    const body = `<article><h1>Tide log</h1>${paragraphs(3)}
      <blockquote><p>${prose(5)}</p><footer><a href="/ann">Ann Keeper</a></footer></blockquote>
      <div id="nav"><p>Ferry 08:10</p><p>Ferry 09:40</p></div>${paragraphs(1, 3)}
      <p>A berth costs <s>$20</s> $15 a night, and less for those who stay on through the winter.</p>
      <select><option>Small, $15<option>Medium, $22<option>Large, $40</select>
      <div><button>Can I bring dogs?</button><div class="answer" hidden><p>Yes, on a lead.</p></div></div>${paragraphs(2, 4)}
      <footer><p>Correction: the lock opens at six, and not at five.</p></footer></article>`;
    const page = site(body, { templates: 60, head: '<meta property="og:type" content="article">' });
    const output = await printed(page, '--format', 'text');
    for (const fact of [
      'Ann Keeper',
      'Ferry 08:10\n\nFerry 09:40',
      '~~$20~~ $15',
      'Small, $15 / Medium, $22 / Large, $40',
      'Can I bring dogs?\n\nYes, on a lead.',
      'Correction: the lock opens at six',
    ])
      expect(output).toContain(fact);
  });

  test("gives the address of an API viewer's specification", async () => {
    const output = await printed('<body><redoc spec-url="/openapi.json"></redoc><script src="/v.js"></script></body>');
    expect(output).toMatch(/needs JavaScript.*https:\/\/harbour.example\/openapi.json/s);
  });
});

describe('tabs', () => {
  test.each([radioTabs, roleTabs])('within tabs each label their own panel: %#', (tabs) => {
    const html = tabs(['pip', 'a'], ['conda', tabs(['Linux', 'b'], ['macOS', 'c'])], ['Docker', '<ul><li>d</ul>']);
    expect(render(html).split('\n\n').join(' ')).toBe('**pip** a **conda** **Linux** b **macOS** c **Docker** - d');
  });

  test('whose radio buttons stand in the row of labels', () => {
    const row = '<div class="tabs"><input type="radio"><label>npm</label><input type="radio"><label>yarn</label></div>';
    expect(render(`<div>${row}<div><div>a</div><div>b</div></div></div>`)).toBe('**npm**\n\na\n\n**yarn**\n\nb');
  });

  test('with only the open panel in the page give it the right label', () => {
    const row = '<div role="tablist"><p role="tab">npm</p><p role="tab" aria-selected="true">yarn</p></div>';
    expect(render(`${row}<div role="tabpanel">b</div>`)).toBe('npm\n\n**yarn**\n\nb');
  });
});

test.each([
  [
    '<pre><span class="line">a</span>\n<span class="line diff remove">b</span>\n<span class="line diff add">c</span></pre>',
    '```diff\n a\n-b\n+c\n```',
  ],
  ['<pre>a\n<del>b</del>\n<ins>c</ins></pre>', '```diff\n a\n-b\n+c\n```'],
  ['<pre>wait(<del>30</del><ins>60</ins>, <s>a</s>, <ins>b</ins>)</pre>', '```\nwait([-30-]{+60+}, [-a-], b)\n```'],
  [
    `<table><tr><th>A<th>B${['M1 2', 'M3 4', 'M1 2'].map((d, n) => `<tr><td>x${n}<td><svg aria-hidden="true"><path id="p${n}" d="${d}"/></svg>`).join('')}</table>`,
    '| A | B |\n| --- | --- |\n| x0 | (icon 1) |\n| x1 | (icon 2) |\n| x2 | (icon 1) |',
  ],
  [
    '<button aria-expanded="false">Returns</button><div hidden>Send it back within thirty days.</div>',
    'Returns\n\nSend it back within thirty days.',
  ],
  [
    '<h3><button>Returns</button></h3><div hidden>Send it back within thirty days.</div>',
    '### Returns\n\nSend it back within thirty days.',
  ],
  [
    '<button>Post</button><div hidden>It goes out on the morning boat.</div><button>Returns</button><div hidden>Send it back within thirty days.</div>',
    'Post\n\nIt goes out on the morning boat.\n\nReturns\n\nSend it back within thirty days.',
  ],
  [
    '<button aria-expanded="false">Harbours</button><div hidden><a href="/a">All the harbours of the north coast</a></div>',
    'Harbours',
  ],
  ['<button>Check the berth</button><div hidden>Sorry, this berth is taken for the night.</div>', 'Check the berth'],
  [
    '<pre>a = <del>1<br>b = 2</del><ins>3<br>b = 4</ins>; <ins>c</ins><del>d</del></pre>',
    '```\na = [-1\nb = 2-]{+3\nb = 4+}; {+c+}[-d-]\n```',
  ],
  ['<div class="deprecated"><h3>tide()</h3><p>Gives the level.</p></div>', '### tide()\n\nGives the level.'],
  ['<dl><dt><b>depth</b><span class="classifier">int</span><dd>In feet.</dl>', '**depth: int**\n: In feet.'],
  ['<div class="note"><h3>Note</h3><p>Mind the sill.</p></div>', '**Note**\n\nMind the sill.'],
  ['<div class="note"><h3>Locks in winter</h3><p>Mind the ice.</p></div>', '### Locks in winter\n\nMind the ice.'],
  ['<pre>a</pre><div class="line-numbers-wrapper" aria-hidden="true">1<br>2</div>', '```\na\n```'],
  [
    '<table class="highlighttable"><tr><th>a.py<tr><td class="linenos"><pre>1</pre><td><pre>b</pre></table>',
    'a.py\n\n```\nb\n```',
  ],
  ['<div><pre>curl</pre></div><div hidden><pre>wget</pre></div>', '```\ncurl\n```\n\n```\nwget\n```'],
  ['<div><pre>curl</pre></div><div hidden><pre>curl </pre></div>', '```\ncurl\n```'],
  ['<span class="line-through">$9</span> <span style="text-decoration: line-through">$8</span> $7', '~~$9~~ ~~$8~~ $7'],
  ['<span class="VPBadge">old</span><span class="VPBadge">^1.9</span>', 'old ^1.9'],
  ['<table><tr><th>A<th>B<tr><td>x<td><svg><path/></svg></table>', '| A | B |\n| --- | --- |\n| x | (icon) |'],
  ['<p><i><svg class="octicon-git-merge"></svg></i></p><p>Fix it</p>', '*Merged:*\n\nFix it'],
  ['<button>Is it free?</button><div style="display: none">For a month.</div>', 'Is it free?\n\nFor a month.'],
  ['<button class="accordion">Fees</button><div style="display: none">None.</div>', 'Fees\n\nNone.'],
  [
    '<div class="tab"><button>v1</button><button>v2</button></div><div class="a">80</div><div class="a" hidden>443</div>',
    '**v1**\n\n80\n\n**v2**\n\n443',
  ],
  [
    '<x-tab>A</x-tab><x-tab>B</x-tab><x-tab-panel>5</x-tab-panel><x-tab-panel>50</x-tab-panel>',
    '**A**\n\n5\n\n**B**\n\n50',
  ],
  ['<div class="tab" data-title="macOS">brew</div>', '**macOS**\n\nbrew'],
  [
    '<p role="tab">A<p role="tab">B</p><div role="tabpanel">a</div><div role="tabpanel" hidden></div>',
    '**A**\n\na\n\n(The tab “B” needs JavaScript, and was not read.)',
  ],
  ['10<span style="vertical-align:super">6</span> and 1<sup>1</sup>&frasl;<sub>2</sub>', '10^6 and 1 1⁄2'],
  [
    '<table><tr><th>A<th>B<tr><td><i class="material-icons">close</i><td><svg class="lucide lucide-x"></svg></table>',
    '| A | B |\n| --- | --- |\n| ✗ | ✗ |',
  ],
  [
    'open()<span class="badge">Old</span> <span class="tag">number</span><span class="tag">required</span>',
    'open() Old number required',
  ],
  ['<div class="grid"><span>10</span><span>20</span></div>', '10 20'],
  ['<ol start="5" reversed><li>a<li>b</ol>', '5. a\n4. b'],
  ['<p>a</p><script><!--\nwrite("<script></script>"); secret\n//--></script><p>b</p>', 'a\n\nb'],
  ['<p>a</p><script><!-- x</script><p>b</p><script><!--><script></script><p>c</p>', 'a\n\nb\n\nc'],
])('%s', (html, expected) => {
  expect(render(html)).toBe(expected);
});

test('a list of settings is navigation, and a long one says that it goes on', () => {
  const options = Array.from({ length: 30 }, (_, index) => `<option>Port ${'x'.repeat(index + 1)}`).join('');
  const html = site(manual(`<div><select>${options}</select></div>${paragraphs(1, 3)}`));
  expect(read(html)).toMatchObject({ content: expect.not.stringContaining('Port'), notes: [] });
  expect(render(html)).toMatch(/\(options: Port x \/ Port xx .* \/ and more\)/);
});

describe('no formula vanishes from its sentence', () => {
  const box = (className, inner) => `<span class="${className}">${inner}</span>`;
  const column = (kind, ...parts) =>
    box(kind, box('vlist-t', box('vlist-r', box('vlist', parts.map((part) => box('', part)).join('')))));
  const glyph = (code) => `<mjx-mi><mjx-c class="mjx-c${code} TEX-I"></mjx-c></mjx-mi>`;
  const drawn = `<mjx-math aria-hidden="true"><mjx-msup>${glyph('1D465')}<mjx-script>${glyph('32')}</mjx-script></mjx-msup></mjx-math>`;
  const path = (code) => `<g data-mml-node="mi"><use data-c="${code}"></use></g>`;
  const svg = `<svg role="img"><g data-mml-node="msup">${path('1D465')}${path('32')}</g></svg>`;
  const mathMl = '<mjx-assistive-mml><math><msup><mi>x</mi><mn>2</mn></msup></math></mjx-assistive-mml>';

  test.each([
    ['KaTeX without MathML', box('katex-html', `x${column('msupsub', '2')}`), '$x^2$'],
    ['a KaTeX fraction', box('katex-html', column('mfrac', '2', '', '1')), '$\\frac{1}{2}$'],
    ['MathJax glyphs', `<mjx-container class="MathJax">${drawn}</mjx-container>`, '$x^2$'],
    ['MathJax glyphs beside MathML', `<mjx-container class="MathJax">${drawn}${mathMl}</mjx-container>`, '$x^2$'],
    ['MathJax paths', `<mjx-container class="MathJax">${svg}</mjx-container>`, '$x^2$'],
    ['MathJax paths beside MathML', `<mjx-container class="MathJax">${svg}${mathMl}</mjx-container>`, '$x^2$'],
    ['a preview alone', box('MathJax_Preview', 'x2'), 'x2'],
    [
      'a preview, a drawing and a script',
      `${box('MathJax_Preview', 'x2')}${box('MathJax', 'x2')}<script type="math/tex">x^2</script>`,
      '$x^2$',
    ],
    ['a picture', '<img class="math" alt="$x^2$" src="/1.png" height="12">', '$x^2$'],
    ['a picture with no MathML', '<img class="mwe-math-fallback-image" alt="{\\displaystyle x^2}">', '$x^2$'],
    ['an attribute', '<span data-latex="x^2"></span>', '$x^2$'],
  ])('%s', (_name, formula, expected) => {
    expect(render(`<p>So ${formula} holds.</p>`, { format: 'text' })).toBe(`So ${expected} holds.`);
  });
});

describe('a part that is still loading', () => {
  const page = (part, count = 1) =>
    read(site(`<main><h1>Tide log</h1>${paragraphs(count)}${part}</main><script src="/a.js"></script>`));

  test.each([
    ['<h2>Open posts</h2><div><p>Loading jobs…</p></div>', 1],
    ['<h2>Open posts</h2><div aria-busy="true"></div>', 1],
    ['<div>Loading</div>', 1],
  ])('is noted: %s', (part, count) => {
    expect(page(part, count)).toMatchObject({
      content: expect.stringContaining(prose(0)),
      needsJavaScript: 'part',
      notes: expect.arrayContaining([expect.stringMatching(/^Part of this page needs JavaScript/)]),
    });
  });

  test.each([
    ['<h2>Loading</h2><p>Loading cargo</p>', 1],
    ['<div id="comments"><p>Loading comments…</p></div>', 1],
    ['<div>Loading…</div>', 7],
    ['<div hidden>Loading…</div>', 1],
  ])('is not %s', (part, count) => {
    expect(page(part, count).needsJavaScript).toBeUndefined();
  });
});

test.each([
  ['<svg fill="green"><circle/></svg>', '<svg fill="red"><circle/></svg>'],
  ['<svg><use href=#yes /></svg>', '<svg><use href=#no /></svg>'],
  ['<span class="green"><svg><circle/></svg></span>', '<span class="grey"><svg><circle/></svg></span>'],
  ['<svg><circle/></svg>', '<svg><circle/></svg><svg><circle/></svg>'],
  ['<svg><circle/></svg>', '<svg><line/></svg>'],
])('the icon %s does not read the same as %s', (one, other) => {
  expect(render(`<table><tr><th>A<th>B<tr><td>${one}<td>${other}</table>`)).toContain('| (icon 1) | (icon 2) |');
});
