import { Tokenizer } from 'htmlparser2';
import { expect, test } from 'vitest';
import { SkippingTokenizer } from '../../../src/reader/html/parse/skipping-tokenizer.js';

const PAGE = `<!doctype html><p class="a > b" id='' lang=en>One – two < three<!-- a - b --></p ><?x y?>
<xmp>a <b> c</xmp><textarea><i></textarea><br/>end`;

function eventsOf(Kind, read) {
  const events = [];
  const record = (_, name) => (start, end) => void events.push([name, start, end]);
  const tokenizer = new Kind({ decodeEntities: false }, new Proxy({}, { get: record }));
  read(tokenizer);
  tokenizer.end();
  return events;
}

test("gives the events of htmlparser2's own tokenizer, wherever the page is cut off", () => {
  for (let length = 0; length <= PAGE.length; length++) {
    const html = PAGE.slice(0, length);
    const expected = eventsOf(Tokenizer, (tokenizer) => tokenizer.write(html));
    expect(eventsOf(SkippingTokenizer, (tokenizer) => tokenizer.readFrom(html, 0))).toEqual(expected);
  }
});

test('starts in the middle of a page, and counts from its beginning', () => {
  const events = eventsOf(SkippingTokenizer, (tokenizer) => tokenizer.readFrom('<b>skipped text</b>', 11));
  expect(events.slice(0, 2)).toEqual([
    ['ontext', 11, 15],
    ['onclosetag', 17, 18],
  ]);
});

test('replaces a method that htmlparser2 still has', () => {
  expect(Tokenizer.prototype.fastForwardTo).toBeTypeOf('function');
});
