import { expect, test } from 'vitest';
import { createWordWrap } from '../../src/cli/ask/word-wrap.js';

function wrapped(pieces) {
  const wrap = createWordWrap(() => 24);
  return pieces.map(wrap.push).join('') + wrap.flush('');
}

const CODE = '```\nconst tide = table.find(isHigh) ?? none;\n```\n';
const LINK = 'https://tides.example/a/very/long/path/to/the/table';

test.each([
  ['High tide in the harbour is at six, then at noon.', 'High tide in the\nharbour is at six,\nthen at noon.'],
  ['- High tide in the harbour is at six\n\nLow.', '- High tide in the\n  harbour is at six\n\nLow.'],
  [`${CODE}High tide in the harbour`, `${CODE}High tide in the\nharbour`],
  [`See ${LINK}`, `See\n${LINK}`],
  ['東京は晴れ。'.repeat(10), '東京は晴れ。'.repeat(10)],
])('%j is wrapped alike however it arrives', (text, expected) => {
  expect([wrapped([text]), wrapped([...text])]).toEqual([expected, expected]);
});
