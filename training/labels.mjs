// Turns a page's expected text, or its snippets, into a label from 0 to 1 and a weight for each block.

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
const squash = (text) => text.replace(/\s+/g, ' ').trim();

const RUN = 3;
/** Below 1, so that headings and bylines count for more than their few words. */
const SIZE_EXPONENT = 0.85;
/** What one snippet weighs, where a fully labelled page's content weighs 1. */
const SNIPPET_WEIGHT = 0.06;
/** Texts that are scored by runs of words were marked to the word, and there are few of them. */
const EXACT_TEXT_WEIGHT = 2.5;

export function labelBlocks(texts, truth, survey) {
  if (truth.text === null) return labelBySnippets(texts, truth);
  const labelled = labelByText(texts, truth.text, truth.metric === 'shingles' ? EXACT_TEXT_WEIGHT : 1);
  ignoreCutOffTail(labelled, survey);
  return labelled;
}

/** Some expected texts stop partway through an article or a thread. Learning from the rest would cut long pages short. */
function ignoreCutOffTail({ labels, weights }, { families, layout }) {
  const last = labels.findLastIndex((label, index) => label > 0.5 && layout.blocks[index].words > 6);
  const content = new Map();
  let total = 0;
  for (let index = 0; index <= last; index++) {
    const size = layout.blocks[index].size * labels[index];
    content.set(families[index], (content.get(families[index]) ?? 0) + size);
    total += size;
  }
  const tail = [...labels.keys()].filter((index) => index > last && content.get(families[index]) > total * 0.2);
  const tailSize = tail.reduce((sum, index) => sum + layout.blocks[index].size, 0);
  if (tailSize > total * 0.25) weights.fill(0, last + 1, tail.at(-1) + 1);
}

function labelByText(texts, expectedText, pageWeight) {
  const blocks = texts.map(wordsOf);
  const expected = new ExpectedText(wordsOf(expectedText));
  const copies = new Map();
  for (const words of blocks) copies.set(words.join(' '), (copies.get(words.join(' ')) ?? 0) + 1);

  // A short or repeated block could match by chance. Those go last, nearest to the content first, and take what is left.
  const isDistinct = (words) => words.length > 6 && copies.get(words.join(' ')) === 1;
  const labels = Float32Array.from(blocks, (words) => (isDistinct(words) ? expected.claim(words, true) : 0));
  const distances = distancesToContent(labels);
  const doubtful = [...blocks.keys()].filter((index) => !isDistinct(blocks[index]));
  for (const index of doubtful.sort((a, b) => distances[a] - distances[b]))
    labels[index] = expected.claim(blocks[index], false);

  const sizes = blocks.map((words) => Math.max(words.length, 0.3) ** SIZE_EXPONENT);
  const found = blocks.reduce((sum, words, index) => sum + words.length * labels[index], 0);
  // Where the expected text is mostly not in the markup, the labels say little about the blocks that are.
  if (found < expected.words.length * 0.3 || found === 0) return { labels, weights: new Float32Array(blocks.length) };
  const content = sizes.reduce((sum, size, index) => sum + size * labels[index], 0);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  return { labels, weights: Float32Array.from(sizes, (size) => (pageWeight * size) / Math.max(content, total / 4)) };
}

class ExpectedText {
  constructor(words) {
    this.words = words;
    this.claimed = new Uint8Array(words.length);
    this.places = new Map();
    for (let length = 1; length <= RUN; length++) {
      for (let start = 0; start + length <= words.length; start++) {
        const key = words.slice(start, start + length).join(' ');
        if (!this.places.has(key)) this.places.set(key, []);
        this.places.get(key).push(start);
      }
    }
  }

  /** The share of `words` that lie in runs of the expected text, which a good match then uses up. */
  claim(words, mayShare) {
    const length = Math.min(RUN, words.length);
    if (length === 0) return 0;
    const matches = [];
    for (let start = 0; start + length <= words.length; start++) {
      const places = this.places.get(words.slice(start, start + length).join(' ')) ?? [];
      const free = places.filter((place) => mayShare || !this.claimed[place + (length >> 1)]);
      if (free.length > 0) matches.push(free.find((place) => place === matches.at(-1) + 1) ?? free[0]);
    }
    const share = matches.length / (words.length - length + 1);
    if (share > 0.5) for (const place of matches) this.claimed.fill(1, place, place + length);
    // Common phrases match anywhere, and labellers mend a word here and there.
    return Math.min(1, Math.max(0, (share - 0.15) / 0.7));
  }
}

function distancesToContent(labels) {
  const distances = Array.from(labels, (label) => (label > 0.5 ? 0 : labels.length));
  for (let index = 1; index < labels.length; index++)
    distances[index] = Math.min(distances[index], distances[index - 1] + 1);
  for (let index = labels.length - 2; index >= 0; index--)
    distances[index] = Math.min(distances[index], distances[index + 1] + 1);
  return distances;
}

function labelBySnippets(texts, truth) {
  const blocks = texts.map(squash);
  const labels = new Float32Array(blocks.length);
  const weights = new Float32Array(blocks.length);
  const holding = (snippet) => [...blocks.keys()].filter((index) => blocks[index].includes(squash(snippet)));
  for (const found of truth.without.map(holding))
    for (const index of found) weights[index] = SNIPPET_WEIGHT / found.length;
  for (const found of truth.with.map(holding)) {
    if (found.length !== 1) continue;
    labels[found[0]] = 1;
    weights[found[0]] = SNIPPET_WEIGHT * 1.5;
  }
  return { labels, weights };
}
