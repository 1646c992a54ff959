// Replays every recorded model reply, whole and split at random bytes, and compares what the caller gets.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { FAILURES, MODELS, NOT_USED, REPLIES } from './wires/recordings.mjs';
import { factsOf, readRecording, withReplay } from './wires/replay.mjs';

const SEEDS = [0, 1, 20_261_225, 987_654_321];
const REQUEST = { prompt: 'What is new?' };

function checkShape({ events, done }) {
  const ofType = (type) => events.filter((event) => event.type === type);
  assert.equal(
    ofType('text')
      .map((event) => event.text)
      .join(''),
    done.text,
  );
  assert.deepEqual(
    ofType('citation').map(({ type: _type, ...citation }) => citation),
    done.citations,
  );
  const urls = done.sources.map((source) => source.url);
  assert.equal(new Set(urls).size, urls.length, 'sources are distinct');
  for (const { url, start, end } of done.citations) {
    assert.ok(urls.includes(url), `${url} is a source`);
    assert.ok(start >= 0 && start < end && end <= done.text.length, 'the span lies in the text');
  }
  assert.deepEqual(JSON.parse(JSON.stringify(done.messages)), done.messages);
}

/** Holds each span against what the recording itself says that it covers. */
function checkSpans(file, recording, done) {
  for (const { url, start, end } of done.citations) {
    const covered = done.text.slice(start, end);
    if (/^(openai|xai)/.test(file)) assert.ok(/^\(?\[.*\)$/.test(covered) && covered.includes(url), covered);
    if (file.startsWith('gemini')) {
      const quoted = [...recording.matchAll(/"text": ?("(?:[^"\\]|\\.)*")/g)].map(([, text]) => JSON.parse(text));
      assert.ok(quoted.includes(covered), covered);
    }
    if (file.startsWith('anthropic')) {
      assert.ok(
        done.messages.at(-1).payload.content.some((block) => block.citations && block.text === covered),
        covered,
      );
    }
  }
}

export default async function run({ shared, check }) {
  await check('every recording is listed', () => {
    const listed = new Set([...REPLIES, ...FAILURES].map(([file]) => file).concat(NOT_USED));
    const files = readdirSync(join(shared, 'recordings'), { recursive: true }).map((file) =>
      file.replaceAll('\\', '/'),
    );
    const replies = files.filter((file) => /^(?!search\/).*(?<!request|messages)\.(json|sse)$/.test(file));
    assert.deepEqual(
      replies.filter((file) => !listed.has(file)),
      [],
    );
  });
  for (const seed of SEEDS) {
    const how = seed === 0 ? 'whole' : `split with seed ${seed}`;
    const replay = (file, model) =>
      withReplay({ shared, files: [file], seed, options: MODELS[model] }, (turn) => turn(REQUEST));
    for (const [file, model, expected] of REPLIES) {
      await check(`${file}, ${how}`, async () => {
        const result = await replay(file, model);
        const facts = factsOf(result);
        assert.deepEqual(Object.fromEntries(Object.keys(expected).map((name) => [name, facts[name]])), expected);
        checkShape(result);
        checkSpans(file, readRecording(shared, file).toString(), result.done);
      });
    }
    for (const [file, model, expected] of FAILURES) {
      await check(`${file}, ${how}`, () => assert.rejects(replay(file, model), expected));
    }
  }
}
