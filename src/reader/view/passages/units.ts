// A document's blocks as units, each of which knows what it cannot be understood without.
import type { Block, Container, Span } from '../../document.js';
import { cutToSize, splitParagraphs, splitRecords, splitSentences, trimSpan } from './sentences.js';

/** The smallest thing that a reply holds or leaves out: a sentence, a heading, a table row or some lines of code. */
export interface Unit extends Span {
  /** Its place among the page's units. */
  index: number;
  /** `start` and `end` count in this block's text. */
  block: Block;
  /** The block's number in the document. */
  blockIndex: number;
  paragraph: Range;
  /** A heading or an entry with its own text, which ends at the next heading or entry. */
  section: Section;
  /** What must be shown before it: a table's header, a line that leads in, the opening of what it lies in, a heading. */
  parent: Unit | undefined;
  /** In a PDF, the line that names its page. */
  page?: Unit | undefined;
  /** Unless it is in the main content: `outside` it, or a repeat of it that is the `context` of something outside. */
  place: 'outside' | 'context' | undefined;
}

/** The units from `first` up to `next`, and their length in characters. */
export interface Range {
  first: number;
  next: number;
  size: number;
}

export interface Section extends Range {
  /** Its heading or first term. Text that follows a nested entry goes on under the outer one's. */
  head: Unit | undefined;
}

const SHORTEST_SENTENCE = 24;
const LONGEST_UNIT = 500;
/** A longer block, such as a log, is scored as several paragraphs. */
const LONGEST_PARAGRAPH = 1500;
/** Units grow with a page beyond this many, so that millions of tiny lines cost no more than prose. */
const MOST_UNITS = 100_000;
const OPENING_WITHIN = 80;
const LONGEST_LABEL = 100;
/** Containers further out than this give no context. */
const DEEPEST = 24;

export const textOf = ({ block, start, end }: Unit): string => block.text.slice(start, end);

export const isTerm = (block: Block): boolean => block.kind === 'term' || block.isSignature === true;

export const isHead = ({ block }: Unit): boolean => block.kind === 'heading' || isTerm(block);

/** The containers around a block, from the inside out. */
export function containersOf({ parent }: Block): Container[] {
  const containers: Container[] = [];
  for (let next = parent; next && containers.length < DEEPEST; next = next.parent) containers.push(next);
  return containers;
}

export function liesIn({ parent }: Block, container: Container): boolean {
  for (let next = parent, depth = 0; next && depth < DEEPEST; next = next.parent, depth++) {
    if (next === container) return true;
  }
  return false;
}

/** A line that ends in a colon promises what comes next. So does a short label above a list, a table or code. */
function leadsIn(unit: Unit, next: Block): boolean {
  if (unit.block.kind !== 'paragraph') return false;
  const text = textOf(unit);
  const opensGroup = next.kind === 'code' || next.parent !== unit.block.parent;
  if (/[:：]$/.test(text)) return opensGroup || !/[:：]$/.test(next.text);
  return opensGroup && unit.start === 0 && text.length < LONGEST_LABEL && !/\p{Sentence_Terminal}\S{0,3}$/u.test(text);
}

/** A header may be a few rows deep. */
function continuesHeader(last: Unit, next: Unit): boolean {
  return last.blockIndex === next.blockIndex - 1 && !last.parent?.parent?.parent?.block.isHeader;
}

/** A heading or an entry that is open. */
interface Frame {
  head: Unit;
  level: number;
  /** What it cannot outlast. */
  within: Container | undefined;
}

export class UnitList {
  readonly units: Unit[] = [];
  readonly #shortest: number;
  #frames: Frame[] = [];
  /** For each container, what its later blocks stand under. */
  #openers = new Map<Container, Unit>();
  #section: Section | undefined;
  #page: Unit | undefined;

  /** `size` is about how many characters will be added. */
  constructor(size: number) {
    this.#shortest = Math.max(SHORTEST_SENTENCE, Math.floor(size / MOST_UNITS));
  }

  /** What is added next has nothing to do with what came before. */
  startOver(): void {
    this.#frames = [];
    this.#openers = new Map();
    this.#section = undefined;
    this.#page = undefined;
  }

  add(block: Block, blockIndex: number, place?: Unit['place']): void {
    if (!/\S/.test(block.text)) return;
    const { units } = this;
    const previous = this.#section && units.at(-1);
    const containers = containersOf(block);
    const followsTerm = previous && isTerm(previous.block) && previous.block.parent === block.parent;
    const opens = block.kind === 'heading' || (isTerm(block) && !(followsTerm && block.parent?.kind === 'entry'));
    this.#closeFrames(block, containers, opens);
    const above = this.#frames.at(-1)?.head;
    if (opens || !this.#section || this.#section.head !== above) {
      this.#section = { first: units.length, next: units.length, size: 0, head: above };
    }
    const section = this.#section;
    let parent = this.#parentOf(block, containers, previous?.section === section ? previous : undefined);
    const first = units.length;
    const namesPage = block.anchors?.some(({ id }) => id.startsWith('page='));
    const page = namesPage ? undefined : this.#page;
    const records = block.kind === 'source' ? splitRecords(block.text, this.#shortest) : undefined;
    for (const spans of this.#split(block, records)) {
      const paragraph: Range = { first: units.length, next: units.length, size: 0 };
      for (const span of spans) {
        const { start, end } = trimSpan(block.text, span);
        if (start >= end) continue;
        const unit = { index: units.length, block, blockIndex, start, end, paragraph, section, parent, page, place };
        paragraph.next = section.next = units.push(unit);
        paragraph.size += end - start;
        section.size += end - start;
        if (unit.index === first && (this.#open(unit, containers, opens) || records)) parent = unit;
      }
    }
    if (namesPage) this.#page = units[first];
  }

  #closeFrames(block: Block, containers: Container[], opens: boolean): void {
    const frames = this.#frames;
    const ended = frames.findIndex(({ within }) => within && !containers.includes(within));
    if (ended >= 0) frames.length = ended;
    if (!opens) return;
    const level = block.level ?? Number.POSITIVE_INFINITY;
    const isEndedBy = ({ head, level: own, within }: Frame): boolean =>
      isTerm(head.block) && within ? within === block.parent && isTerm(block) : own >= level;
    while (frames.length > 0 && (isEndedBy(frames.at(-1) as Frame) || frames.length >= DEEPEST / 2)) frames.pop();
  }

  #parentOf(block: Block, containers: Container[], previous: Unit | undefined): Unit | undefined {
    if (previous && leadsIn(previous, block)) {
      const { parent } = previous.block;
      const opened = containers.slice(0, parent ? Math.max(0, containers.indexOf(parent)) : undefined).at(-1);
      if (opened) this.#openers.set(opened, previous);
      else if (block.parent === parent) return previous;
    }
    const head = this.#frames.at(-1)?.head;
    for (const container of containers) {
      const opener = this.#openers.get(container);
      if (opener) return opener.index > (head?.index ?? -1) ? opener : head;
    }
    return head;
  }

  /** Records a block's first unit as the start of what it opens, and says whether it opens anything. */
  #open(unit: Unit, containers: Container[], opensSection: boolean): boolean {
    const { block, section } = unit;
    const box = containers.find(({ kind }) => kind === 'entry' || kind === 'callout');
    if (opensSection) {
      section.head = unit;
      const level = block.level ?? Number.POSITIVE_INFINITY;
      this.#frames.push({ head: unit, level, within: box });
    }
    const { parent } = block;
    if (!parent) return opensSection;
    const opener = this.#openers.get(parent);
    const opens =
      parent.kind === 'entry'
        ? !opener || !liesIn(opener.block, parent) || (isTerm(opener.block) && !isHead(unit))
        : (parent.kind === 'item' && !opener) ||
          ((parent.kind === 'callout' || parent.kind === 'quote') && !(opener && liesIn(opener.block, parent))) ||
          (block.isHeader && (!opener?.block.isHeader || continuesHeader(opener, unit)));
    if (opens) this.#openers.set(parent, unit);
    return Boolean(opens) || opensSection;
  }

  /** A block's paragraphs, each as its units. */
  #split({ kind, text, isSignature }: Block, records: Span[] | undefined): Span[][] {
    const shortest = this.#shortest;
    const longest = Math.max(LONGEST_UNIT, 2 * shortest);
    if (records) return records.map((record) => cutToSize(text, record, longest));
    const whole = { start: 0, end: text.length };
    const isProse = (kind === 'paragraph' && !isSignature) || kind === 'source';
    if (!isProse && text.length <= longest) return [[whole]];
    const paragraphs: Span[][] = [];
    for (const stretch of kind === 'source' ? splitParagraphs(text, shortest) : [whole]) {
      let spans: Span[] = [];
      paragraphs.push(spans);
      for (const sentence of isProse || kind === 'row' ? splitSentences(text, stretch, shortest) : [stretch]) {
        for (const span of cutToSize(text, sentence, longest)) {
          if (spans[0] && span.start - spans[0].start > LONGEST_PARAGRAPH) {
            spans = [];
            paragraphs.push(spans);
          }
          spans.push(span);
        }
      }
    }
    return paragraphs;
  }
}

/**
 * The first sentence of prose under a heading or a term, which mostly says what the section is about. Lines such as
 * "Added in v2" and lists of parameters may come before it.
 */
export function openingOf(units: readonly Unit[], { head }: Section): Unit | undefined {
  if (!head) return undefined;
  let first: Unit | undefined;
  for (let index = head.index + 1; index < Math.min(units.length, head.index + OPENING_WITHIN); index++) {
    const unit = units[index] as Unit;
    const { block, section, parent } = unit;
    if (section.head !== head) {
      if (block.kind === 'heading' || (parent?.index ?? -1) < head.index) break;
    } else if (!isHead(unit)) {
      first ??= unit;
      const isProse = block.kind === 'paragraph' && block.parent === head.block.parent;
      if (isProse && /[.:!?。]\W{0,2}$/.test(textOf(unit))) return unit;
    }
  }
  return first;
}

/** How much of a block's text is links, from 0 to 1. */
export function linkShareOf({ text, marks }: Block): number {
  let linked = 0;
  for (const { kind, start, end } of marks ?? []) if (kind === 'link') linked += end - start;
  return linked / Math.max(1, text.length);
}
