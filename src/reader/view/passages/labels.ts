// What the links to a page say about it. A crawl chooses pages by this, before it has read them.
import { type Frequencies, type Query, weighTerms } from './query.js';
import { type Evidence, type Field, scoreOf, Tally } from './rank.js';

/** A page that a link or an index names. */
export interface Mention {
  /** Without a fragment. */
  url: string;
  /** The text of its first link that names the whole page, if there is one. */
  title: string;
  /** How many links lead to it. */
  count: number;
  /** The evidence in its best label, and in all its labels together, if any holds a term of the query. */
  best?: Evidence;
  all?: Evidence;
}

export interface Mentions {
  pages: Mention[];
  /** Each label counts as a paragraph. */
  frequencies: Frequencies;
}

const LABEL: Field = { share: 1, size: 40, lengthPenalty: 0.8 };
/** The paragraph around a link, or a section's text from an index that holds the whole text. */
const TEXT: Field = { share: 1, size: 300, lengthPenalty: 0.4 };
const ALL_LABELS: Field = { share: 1, size: 1000, lengthPenalty: 0.2, saturation: 8 };
const LONGEST_TITLE = 200;
const MOST_PAGES = 20_000;

interface Label {
  from: number;
  to: number;
  length: number;
  field: Field;
}

function withoutFragment(address: string): string {
  const hash = address.indexOf('#');
  return hash < 0 ? address : address.slice(0, hash);
}

export class LabelList {
  readonly #query: Query;
  readonly #tally: Tally;
  readonly #pages = new Map<string, { mention: Mention; labels: Label[]; size: number }>();
  readonly #frequencies: Frequencies;

  constructor(query: Query) {
    this.#query = query;
    this.#tally = new Tally(query);
    this.#frequencies = { ofTerm: query.weights.map(() => 0), paragraphs: 0 };
  }

  get pageCount(): number {
    return this.#pages.size;
  }

  /** A link, with the words that stand before it. Its fragment often spells out a name that its text shortens. */
  addLink(address: string, text: string, lead = ''): void {
    const url = withoutFragment(address);
    const fragment = address.slice(url.length + 1);
    const page = this.#add(
      url,
      [lead, text, fragment].join(' '),
      LABEL,
      lead.length + text.length + fragment.length / 2,
    );
    if (page && !fragment && !lead) page.title ||= text.slice(0, LONGEST_TITLE);
  }

  addText(address: string, text: string): void {
    this.#add(withoutFragment(address), text, TEXT, text.length);
  }

  #add(url: string, text: string, field: Field, length: number): Mention | undefined {
    let page = this.#pages.get(url);
    if (!page && this.#pages.size >= MOST_PAGES) return undefined;
    if (!page) {
      page = { mention: { url, title: '', count: 0 }, labels: [], size: 0 };
      this.#pages.set(url, page);
    }
    page.mention.count++;
    page.size += length;
    const from = this.#tally.hits.length;
    const to = this.#tally.hits.add(text);
    this.#frequencies.paragraphs++;
    if (to > from) {
      page.labels.push({ from, to, length, field });
      this.#tally.count(from, to);
      this.#tally.take(field, length, (id) => void (this.#frequencies.ofTerm[id] as number)++);
    }
    return page.mention;
  }

  mentions(): Mentions {
    const weights = weighTerms(this.#query, this.#frequencies);
    const tally = this.#tally;
    const pages = Array.from(this.#pages.values(), ({ mention, labels, size }) => {
      let best: Evidence | undefined;
      let bestScore = Number.NEGATIVE_INFINITY;
      for (const { from, to, length, field } of labels) {
        tally.count(from, to);
        const evidence = tally.evidence(field, length);
        const score = scoreOf(evidence, weights);
        if (score > bestScore) [best, bestScore] = [evidence, score];
      }
      for (const { from, to } of labels) tally.count(from, to);
      return best ? { ...mention, best, all: tally.evidence(ALL_LABELS, size) } : mention;
    });
    return { pages, frequencies: this.#frequencies };
  }
}
