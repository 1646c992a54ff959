import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeMarkdown } from '../../src/reader/markdown-document.js';
import { viewDocument } from '../../src/reader/view.js';

const search = (markdown, query, more) => viewDocument(describeMarkdown(markdown), { query, ...more });

/** A reference page of 200 sections. `special` replaces some of them, by their number. */
function reference(special) {
  const section = (n) => `## Option ${n}\n\nThis option tunes how the client treats a retry. Any delay is in seconds.`;
  return `# Client reference\n\n${Array.from({ length: 200 }, (_, n) => special[n] ?? section(n)).join('\n\n')}`;
}

describe('a query', () => {
  test('gives the passage word for word under its headings, and nothing weaker', () => {
    const section = '## Waiting\n\nSet `retryDelay` to wait between attempts. The default is 250 ms.';
    const page = reference({ 170: section });
    const offset = page.indexOf(section);
    const text = `# Client reference\n\n${section}`;
    expect(search(page, 'retryDelay')).toEqual({
      content: text,
      offset,
      nextOffset: null,
      totalCharacters: page.length,
      outline: [],
      passages: [{ offset, end: offset + section.length, text }],
      notes: [expect.stringContaining(`${offset}-${offset + section.length}`)],
    });
  });

  test.each([
    ['a heading', '## retryDelay\n\nHow long to wait.\n\nThe default is 250 ms.'],
    ['a heading with only subsections', '## retryDelay\n\n### Default\n\nIt is 250 ms.'],
    ['a term', '## Waiting\n\n`retryDelay`\n\nThe default is 250 ms.'],
    ['a line that ends in a colon', '## Waiting\n\nSet retryDelay like this:\n\n```\nwait = 250 ms\n```'],
  ])('that matches %s gives what follows it', (_, section) => {
    expect(search(reference({ 170: section }), 'retryDelay').content).toContain(section);
  });

  test.each([
    ['max_uses', 'max\\_uses'],
    ['max uses', 'maxUses'],
    ['maxuses', 'MAX_USES'],
    ['--dry-run', '--dry-run'],
    ['ERR_4172', 'ERR_4172'],
    ['fs.readFileSync', 'fs.readFileSync()'],
    ['4172', '٤١٧٢'],
    ['creme brulee', 'Crème brûlée'],
    ['STRASSE', 'Straße'],
    ['definition', 'deﬁ-\nnition'],
    ['installing', 'install'],
    ['readFileSync', 'fs.readFileSync()'],
    ['??=', 'a ??= b'],
    ['C++', 'C++'],
    ['𠮷野家', '𠮷野家'],
  ])('%s finds %j', (query, written) => {
    const page = reference({ 20: '## Near\n\nSee ERR_4173 and max, or C.', 170: `## Here\n\nUse ${written} now.` });
    expect(search(page, query, { maxCharacters: 70 }).content).toContain(written);
  });

  test.each([
    'zebra',
    'kubernetes ingress',
    'how to bake sourdough bread',
    'is this the zebra',
    'ERR_4172',
    '量子力学',
    '=>',
  ])('%s matches nothing, and says that the whole page was searched', (query) => {
    const page = reference({ 9: '## Odds\n\nAlgebra on the internet is how to make progress, says ERR_4173. 力' });
    expect(search(page, query)).toMatchObject({
      content: '',
      passages: [],
      notes: [expect.stringMatching(/No passage matches.*whole page was searched/)],
    });
  });

  test('names the words that a weak match lacks', () => {
    const { notes } = search(reference({ 9: '## Proxy\n\nA proxy is optional.' }), 'optional kerberos delegation');
    expect(notes).toContainEqual(expect.stringContaining('"kerberos", "delegation"'));
  });

  test('spends less on a weak match', () => {
    const { length } = search(reference({}), 'client kerberos delegation').content;
    expect(length).toBeGreaterThan(0);
    expect(length).toBeLessThanOrEqual(2000);
  });

  test('keeps to a few thousand characters, and points to what did not fit', () => {
    const { content, notes } = search(reference({}), 'client retry');
    expect(content.length).toBeGreaterThan(3000);
    expect(content.length).toBeLessThanOrEqual(4000);
    expect(notes).toContainEqual(expect.stringMatching(/More matches did not fit, at offsets \d+/));
  });

  test('keeps a code block whole', () => {
    const code = `\`\`\`py\n${'step(1). Next\n\n# comment\n'.repeat(30)}jitter = 3\n\`\`\``;
    expect(search(reference({ 50: code }), 'jitter', { maxCharacters: code.length }).content).toBe(code);
    expect(search(reference({ 50: code }), 'jitter', { maxCharacters: 200 }).content).toContain('jitter = 3');
  });

  test('gives a table row whole, under its header', () => {
    const rows = Array.from({ length: 300 }, (_, n) => `| region${n} | Calm. Rarely foggy. Limit ${n * 7}. |`);
    const header = '| Region | Note |\n| --- | --- |';
    expect(search(`${header}\n${rows.join('\n')}`, 'region212').content).toBe(`${header}\n\n${rows[212]}`);
  });

  test('finds a record in one long line of JSON', () => {
    const records = Array.from({ length: 80_000 }, (_, id) => ({ id, name: id === 61_234 ? 'lighthouse' : 'buoy' }));
    const { content } = search(JSON.stringify(records), 'lighthouse');
    expect(content).toContain('{"id":61234,"name":"lighthouse"}');
  });

  test('may be very long', () => {
    const page = reference({ 170: '## Here\n\nUse jitter now.' });
    expect(search(page, `${'and '.repeat(50_000)}jitter`).content).toContain('jitter');
    const { notes } = search(page, `jitter ${Array.from({ length: 50_000 }, (_, n) => `w${n}x`).join(' ')}`);
    expect(notes).toContainEqual(expect.stringContaining('first 2000 characters'));
  });

  test('searches the whole page whatever the offset, and says so', () => {
    const { content, notes } = search(reference({ 0: 'Use jitter now.' }), 'jitter', { offset: 5000 });
    expect(content).toContain('jitter');
    expect(notes).toContainEqual(expect.stringContaining('offset 5000'));
  });
});

// The answer, two other paragraphs, and a question that inflects or spells its words differently.
test.each([
  ['Thai', 'ประภาคารสร้างขึ้นเมื่อปี 2450 บนเกาะเล็ก', 'ตลาดปลาเปิดทุกเช้าที่ท่าเรือ', 'เรือข้ามฟากออกทุกชั่วโมง', 'ประภาคารสร้างเมื่อไหร่'],
  [
    'Arabic',
    'بُنِيَت المنارةُ عام 1907 على الجزيرة.',
    'يفتح سوق السمك كل صباح.',
    'تغادر العبارة كل ساعة.',
    'متى بنيت منارة',
  ],
  ['Hindi', 'प्रकाशस्तंभ 1907 में बनाया गया था।', 'मछली बाज़ार हर सुबह खुलता है।', 'नाव हर घंटे चलती है।', 'प्रकाशस्तंभ कब बना था?'],
  [
    'Russian',
    'Маяк построили в 1907 году.',
    'Рынок открыт каждое утро.',
    'Паром ходит каждый час.',
    'Год постройки маяка?',
  ],
  [
    'Greek',
    'Ο φάρος χτίστηκε το 1907.',
    'Η αγορά ανοίγει κάθε πρωί.',
    'Το πλοίο φεύγει κάθε ώρα.',
    'ΠΟΤΕ ΧΤΙΣΤΗΚΕ Ο ΦΑΡΟΣ',
  ],
  [
    'Turkish',
    'Işıklı fener 1907’de yapıldı.',
    'Pazar her sabah açılır.',
    'Vapur her saat kalkar.',
    'ışıklı fenerin yapılışı',
  ],
  [
    'Vietnamese',
    'Ngọn hải đăng được xây năm 1907.',
    'Chợ cá mở mỗi sáng.',
    'Hai chuyến phà đang chạy.',
    'hải đăng xây năm nào',
  ],
  [
    'Japanese',
    '灯台は1907年に建てられました。',
    '魚市場は毎朝開きます。',
    'フェリーは毎時出ます。',
    '灯台が建ったのはいつ',
  ],
  [
    'Korean',
    '등대는 1907년에 세워졌습니다.',
    '어시장은 매일 아침 열립니다.',
    '배는 매시간 떠납니다.',
    '등대가 언제 세워졌나요',
  ],
  ['Chinese', '灯塔建于1907年，位于小岛上。', '鱼市每天早上开门。', '渡轮每小时一班。', '灯塔是哪一年建的'],
])('a question in %s finds its answer', (_, answer, first, second, question) => {
  const others = `${first}\n\n${second}\n\n`.repeat(20);
  expect(search(`${others}${answer}\n\n${others}`, question, { maxCharacters: 60 }).content).toContain(answer);
});

test('passages are word for word, in page order and within the limit, on any text', () => {
  const pieces = [
    'tide ',
    'Tide. ',
    'log',
    '潮。',
    '😀',
    ' ',
    '\n',
    '\n\n',
    '\n# tide\n',
    '\n### h\n',
    '\n```\n',
    '\n- ',
  ];
  const table = '\n\n| a | b |\n|-|-|\n| tide | 1 |\n';
  const text = fc.string({ unit: fc.constantFrom(...pieces, table, ' '.repeat(30)), maxLength: 150, size: 'max' });
  const queries = fc.constantFrom('tide', '潮 log', '😀', '|');
  const property = fc.property(text, queries, fc.integer({ min: 2, max: 400 }), (page, query, maxCharacters) => {
    const { content, passages } = search(page, query, { maxCharacters });
    expect(content.length).toBeLessThanOrEqual(maxCharacters);
    expect(content.isWellFormed()).toBe(true);
    expect(content).toBe(passages.map(({ text }) => text).join('\n\n'));
    if (query === 'tide' && page.includes(' tide ')) expect(passages).not.toEqual([]);
    let previousEnd = 0;
    for (const { offset, end, text } of passages) {
      expect(offset).toBeGreaterThanOrEqual(previousEnd);
      expect(end).toBeGreaterThan(offset);
      expect(text.endsWith(page.slice(offset, end))).toBe(true);
      previousEnd = end;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each([
  ['کلید را بچرخانید.', 'كليد'],
  ['Đường này dài.', 'duong'],
  ['Łódź leży w Polsce.', 'lodz'],
  ['Byen Tromsø er kald.', 'tromso'],
])('%s holds %s, typed on another keyboard', (sentence, query) => {
  const { content, notes } = search(reference({ 9: sentence }), query);
  expect(content).toContain(sentence);
  expect(notes).toHaveLength(1);
});
