import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { searchFile as search } from '../support/passages.js';

/** A reference page of 200 sections. `special` replaces some of them, by their number. */
function reference(special) {
  const section = (n) => `## Option ${n}\n\nThis option tunes how the client treats a retry. Any delay is in seconds.`;
  return `# Client reference\n\n${Array.from({ length: 200 }, (_, n) => special[n] ?? section(n)).join('\n\n')}`;
}

describe('a query', async () => {
  test('gives the passage word for word under its headings, and nothing weaker', async () => {
    const section = '## Waiting\n\nSet `retryDelay` to wait between attempts. The default is 250 ms.';
    const page = reference({ 170: section });
    const offset = page.indexOf(section);
    const text = `# Client reference\n\n${section}`;
    expect(await search(page, 'retryDelay')).toEqual({
      content: text,
      offset,
      nextOffset: null,
      totalCharacters: page.length,
      outline: [],
      passages: [{ offset, end: offset + section.length, text }],
      notes: [expect.stringContaining('Only the passages that match')],
    });
  });

  test.each([
    ['a heading', '## retryDelay\n\nHow long to wait.\n\nThe default is 250 ms.'],
    ['a heading with only subsections', '## retryDelay\n\n### Default\n\nIt is 250 ms.'],
    ['a term', '## Waiting\n\n`retryDelay`\n\nThe default is 250 ms.'],
    ['a line that ends in a colon', '## Waiting\n\nSet retryDelay like this:\n\n```\nwait = 250 ms\n```'],
  ])('that matches %s gives what follows it', async (_, section) => {
    expect((await search(reference({ 170: section }), 'retryDelay')).content).toContain(section);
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
  ])('%s finds %j', async (query, written) => {
    const page = reference({ 20: '## Near\n\nSee ERR_4173 and max, or C.', 170: `## Here\n\nUse ${written} now.` });
    expect((await search(page, query, { maxCharacters: 70 })).content).toContain(written);
  });

  test.each([
    'zebra',
    'kubernetes ingress',
    'how to bake sourdough bread',
    'is this the zebra',
    'ERR_4172',
    '量子力学',
    '=>',
  ])('%s matches nothing, and says that the whole page was searched', async (query) => {
    const page = reference({ 9: '## Odds\n\nAlgebra on the internet is how to make progress, says ERR_4173. 力' });
    expect(await search(page, query)).toMatchObject({
      content: '',
      passages: [],
      notes: [expect.stringMatching(/No passage matches.*whole page was searched/)],
    });
  });

  test('names the words that a weak match lacks', async () => {
    const { notes } = await search(
      reference({ 9: '## Proxy\n\nA proxy is optional.' }),
      'optional kerberos delegation',
    );
    expect(notes).toContainEqual(expect.stringContaining('"kerberos", "delegation"'));
  });

  test('spends less on a weak match', async () => {
    const { length } = (await search(reference({}), 'client kerberos delegation')).content;
    expect(length).toBeGreaterThan(0);
    expect(length).toBeLessThanOrEqual(2000);
  });

  test('keeps to a few thousand characters, and points to what did not fit', async () => {
    const { content, notes } = await search(reference({}), 'client retry');
    expect(content.length).toBeGreaterThan(3000);
    expect(content.length).toBeLessThanOrEqual(4000);
    expect(notes).toContainEqual(expect.stringMatching(/More matches did not fit, at offsets \d+/));
  });

  test('keeps a code block whole', async () => {
    const code = `\`\`\`py\n${'step(1). Next\n\n# comment\n'.repeat(30)}jitter = 3\n\`\`\``;
    expect((await search(reference({ 50: code }), 'jitter', { maxCharacters: code.length })).content).toBe(code);
    expect((await search(reference({ 50: code }), 'jitter', { maxCharacters: 200 })).content).toContain('jitter = 3');
  });

  test('gives a table row whole, under its header', async () => {
    const rows = Array.from({ length: 300 }, (_, n) => `| region${n} | Calm. Rarely foggy. Limit ${n * 7}. |`);
    const header = '| Region | Note |\n| --- | --- |';
    expect((await search(`${header}\n${rows.join('\n')}`, 'region212')).content).toBe(
      `${header}\n(212 more rows)\n${rows[212]}\n(87 more rows)`,
    );
  });

  test("gives a CSV file's row under its header", async () => {
    const rows = Array.from({ length: 3000 }, (_, n) => `${n},${n === 2500 ? 'lighthouse' : 'buoy'},12.50`);
    const { content } = await search(`id,name,price\n${rows.join('\n')}\n`, 'lighthouse', {}, 'text/csv');
    expect(content).toMatch(/^id,name,price\n.*2500,lighthouse/s);
    expect(content.length).toBeLessThan(300);
  });

  test('finds a record in one long line of JSON', async () => {
    const records = Array.from({ length: 80_000 }, (_, id) => ({ id, name: id === 61_234 ? 'lighthouse' : 'buoy' }));
    const { content } = await search(JSON.stringify(records), 'lighthouse', {}, 'application/json');
    expect(content).toContain('{"id":61234,"name":"lighthouse"}');
  });

  test('may be very long', async () => {
    const page = reference({ 170: '## Here\n\nUse jitter now.' });
    expect((await search(page, `${'and '.repeat(50_000)}jitter`)).content).toContain('jitter');
    const { notes } = await search(page, `jitter ${Array.from({ length: 50_000 }, (_, n) => `w${n}x`).join(' ')}`);
    expect(notes).toContainEqual(expect.stringContaining('first 2000 characters'));
  });

  test('searches the whole page whatever the offset, and says so', async () => {
    const { content, notes } = await search(reference({ 0: 'Use jitter now.' }), 'jitter', { offset: 5000 });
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
])('a question in %s finds its answer', async (_, answer, first, second, question) => {
  const others = `${first}\n\n${second}\n\n`.repeat(20);
  expect((await search(`${others}${answer}\n\n${others}`, question, { maxCharacters: 60 })).content).toContain(answer);
});

test('passages are word for word, in page order and within the limit, on any text', async () => {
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
  const property = fc.asyncProperty(
    text,
    queries,
    fc.integer({ min: 2, max: 400 }),
    async (page, query, maxCharacters) => {
      const { content, passages } = await search(page, query, { maxCharacters });
      expect(content.length).toBeLessThanOrEqual(maxCharacters);
      expect(content.isWellFormed()).toBe(true);
      expect(content).toBe(passages.map(({ text }) => text).join('\n\n'));
      if (query === 'tide' && page.includes(' tide ')) expect(passages).not.toEqual([]);
      let previousEnd = 0;
      for (const { offset, end, text } of passages) {
        expect(offset).toBeGreaterThanOrEqual(previousEnd);
        expect(end).toBeGreaterThan(offset);
        const words = (some) => some.match(/\p{L}+/gu)?.join(' ') ?? '';
        if (maxCharacters > 40)
          expect(words(text.replace(/\(\d+ more \w+\)/g, ''))).toContain(words(page.slice(offset, end)));
        previousEnd = end;
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['کلید را بچرخانید.', 'كليد'],
  ['Đường này dài.', 'duong'],
  ['Łódź leży w Polsce.', 'lodz'],
  ['Byen Tromsø er kald.', 'tromso'],
])('%s holds %s, typed on another keyboard', async (sentence, query) => {
  const { content, notes } = await search(reference({ 9: sentence }), query);
  expect(content).toContain(sentence);
  expect(notes).toHaveLength(1);
});
