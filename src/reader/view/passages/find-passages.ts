// The passages of one page that answer a query.
import { characterBoundary, counted } from '../../../core/text.js';
import type { Span } from '../../document.js';
import { withoutEscapes } from '../json/walk.js';
import type { Reading } from '../layout.js';
import { findPhrases, type Occurrences } from './exact.js';
import { jsonPassages, jsonUnits } from './json.js';
import { describeCut, describeMissing, describePassages, quoted } from './notes.js';
import { liesWithin, locate, type Passage } from './offsets.js';
import { favourMainContent, unitsOfPage } from './outside.js';
import { parseQuery, weighTerms } from './query.js';
import { GAP, PASSAGE_SEPARATOR, quoteUnits } from './quote.js';
import { type Match, Ranker, scoreOf } from './rank.js';
import { bestFirst, chooseSteps, firstOfEach, headsFirst } from './select.js';
import { cutToSize, trimSpan } from './sentences.js';
import { textOf, type Unit } from './units.js';
import { judgeMatch, MATCHES_CHECKED, type Verdict } from './verdict.js';

export interface PassageRequest {
  query: string;
  maxCharacters: number;
  /** Confines the query to this stretch of the shown text. Notes call it by `name`. */
  section?: Span & { name: string };
}

export interface FoundPassages {
  passages: Passage[];
  notes: string[];
  /** Nothing matches, or the page lacks much of the query, so the answer may be on another page. */
  foundLittle: boolean;
}

/** A match with this share of the best score is pointed out if it is not shown. */
const WORTH_NAMING = 0.7;
/** A weak match is probably not the answer, so it is not worth more of a model's context than this. */
const WEAK_MATCH_CHARACTERS = 2000;

const lengthOf = (passages: Passage[]): number =>
  passages.reduce((sum, { text }) => sum + text.length + PASSAGE_SEPARATOR.length, -PASSAGE_SEPARATOR.length);

/** One query on one page. */
class PageSearch {
  readonly #reading: Reading;
  readonly #request: PassageRequest;
  readonly #isJson: boolean;
  readonly #ranker: Ranker;
  readonly #weights: number[];
  readonly #occurrences: Occurrences[];
  /** The units that hold a phrase of the query, if any do. */
  readonly #exact: Map<Unit, Unit[]> | undefined;

  constructor(reading: Reading, request: PassageRequest) {
    this.#reading = reading;
    this.#request = request;
    const { document, shown } = reading;
    this.#isJson = document.syntax === 'json';
    const units = this.#isJson ? jsonUnits(shown.text, request.maxCharacters) : unitsOfPage(document, shown);
    const query = parseQuery(request.query);
    this.#ranker = new Ranker(units, query, this.#searched);
    this.#weights = weighTerms(query, this.#ranker.frequencies());
    this.#occurrences = findPhrases(units, query.phrases, this.#searched);
    const places = this.#occurrences.flatMap(({ places }) => places);
    const isExact = places.length > 0 || (query.phrases.length > 0 && !query.hasLooseWords);
    this.#exact = isExact ? new Map(places.map((place) => [place[0] as Unit, place])) : undefined;
  }

  readonly #searched = (unit: Unit): string => (this.#isJson ? withoutEscapes(textOf(unit)) : textOf(unit));

  readonly #isInScope = (unit: Unit): boolean => {
    const { section } = this.#request;
    if (!section) return true;
    if (this.#isJson) return unit.start < section.end && unit.end > section.start;
    return liesWithin(unit, this.#reading.shown, section);
  };

  run(): FoundPassages {
    const { query } = this.#ranker;
    const { section, maxCharacters } = this.#request;
    const everywhere = this.#rank();
    const matches = section ? everywhere.filter(({ unit }) => this.#isInScope(unit)) : everywhere;
    const verdict = this.#judge(matches);
    const closing = [...this.#describeElsewhere(everywhere), ...describeCut(query)];
    if (verdict.strength === 'none') {
      return { passages: [], notes: [this.#describeNoMatch(), ...closing], foundLittle: true };
    }
    const budget = verdict.strength === 'weak' ? Math.min(maxCharacters, WEAK_MATCH_CHARACTERS) : maxCharacters;
    const { passages, chosen } = this.#fit(matches, budget);
    const least = this.#exact ? 0 : WORTH_NAMING * (matches[0] as Match).score;
    const leftOut = (this.#exact ? matches : firstOfEach(matches, 'paragraph')).filter(
      ({ unit, score }) => score >= least && !chosen.has(unit),
    );
    const missing = describeMissing(verdict, this.#where);
    const notes = [
      ...this.#describePhrases(chosen),
      ...missing,
      ...describePassages(passages, this.#reading.shown.text.length, leftOut, ({ unit }) => this.#locate(unit)),
    ];
    return { passages, notes: [...notes, ...closing], foundLittle: missing.length > 0 };
  }

  get #where(): string {
    const { section } = this.#request;
    if (section) return `in ${section.name}`;
    return this.#reading.document.isPartial ? 'in the part that was read' : 'on the page';
  }

  /** The matches of the whole page, best first. */
  #rank(): Match[] {
    const [ranker, weights, exact] = [this.#ranker, this.#weights, this.#exact];
    if (!exact) return favourMainContent(ranker, weights, headsFirst(bestFirst(ranker.matches(weights))));
    const matches = ranker.matches(weights, (unit) => exact.has(unit));
    // With nothing else to rank by, the page's order lets a model go on from the first match that did not fit.
    return ranker.query.hasLooseWords ? matches.sort((a, b) => b.score - a.score) : matches;
  }

  #judge(matches: Match[]): Verdict {
    if (this.#exact) return { strength: matches.length > 0 ? 'good' : 'none', missing: [] };
    const best = matches.slice(0, MATCHES_CHECKED).map(({ unit }) => this.#searched(unit));
    const frequencies = this.#ranker.frequencies(this.#request.section && this.#isInScope);
    return judgeMatch(this.#ranker.query, frequencies, best);
  }

  #locate(first: Unit, last?: Unit): Omit<Passage, 'text'> {
    return this.#isJson ? { offset: first.start, end: first.end } : locate(this.#reading, first, last);
  }

  #write(chosen: Set<Unit>, isMarked = true): Passage[] {
    const { shown, style } = this.#reading;
    if (this.#isJson) return jsonPassages(shown.text, chosen);
    return quoteUnits(this.#ranker.units, chosen, style, isMarked).map(({ first, last, text }) => ({
      ...this.#locate(first, last),
      text,
    }));
  }

  /** Costs are only estimates, so this writes the passages, and drops the last steps until they fit. */
  #fit(matches: Match[], budget: number): { passages: Passage[]; chosen: Set<Unit> } {
    const { units } = this.#ranker;
    const choice = { units, matches, budget, style: this.#reading.style, isInScope: this.#isInScope };
    const steps = chooseSteps({ ...choice, exact: this.#exact });
    for (let count = steps.length; count > 0; ) {
      const chosen = new Set(steps.slice(0, count).flat());
      const passages = this.#write(chosen);
      const length = lengthOf(passages);
      if (length <= budget) return { passages, chosen };
      count = Math.min(count - 1, Math.ceil((count * budget) / length));
    }
    return this.#squeeze((matches[0] as Match).unit, budget);
  }

  /** As much of the best match as fits, when it does not fit with what belongs to it. */
  #squeeze(unit: Unit, budget: number): { passages: Passage[]; chosen: Set<Unit> } {
    const { units } = this.#ranker;
    const block = unit.block.text.length <= budget ? units.filter((other) => other.block === unit.block) : [unit];
    for (const chosen of [new Set(block), new Set([unit])]) {
      const passages = [true, false].map((isMarked) => this.#write(chosen, isMarked));
      const fitting = passages.find((some) => lengthOf(some) <= budget);
      if (fitting) return { passages: fitting, chosen };
    }
    const { text } = unit.block;
    const mark = budget > 8 * GAP.length && !this.#isJson ? ` ${GAP}` : '';
    const room = Math.max(2, budget - 2 * mark.length);
    const parts = cutToSize(text, unit, room).map((span) => trimSpan(text, span));
    const scores = parts.map(({ start, end }) =>
      scoreOf(this.#ranker.evidenceInText(text.slice(start, end)), this.#weights),
    );
    const part = parts[scores.indexOf(Math.max(...scores))] as Span;
    const end = Math.min(part.end, Math.max(characterBoundary(text, part.start + budget), part.start + 1));
    const [passage] = this.#write(new Set([unit]));
    const lead = part.start > 0 && mark ? `${GAP} ` : '';
    const cut = {
      ...this.#locate({ ...unit, start: part.start, end }),
      text: lead + text.slice(part.start, end) + mark,
    };
    return { passages: [{ ...passage, ...cut }], chosen: new Set([unit]) };
  }

  #describeNoMatch(): string {
    const { query, section } = this.#request;
    const searched = section
      ? `Only ${section.name} was searched.`
      : `${this.#reading.document.isPartial ? 'Only the part that was read' : 'The whole page'} was searched (${this.#reading.whole().text.length} characters).`;
    if (!this.#exact)
      return `No passage matches ${quoted(query)}. ${searched} Try other words, or read it with no query.`;
    const phrases = this.#occurrences.map(({ phrase }) => quoted(phrase.text)).join(' or ');
    return `No passage matches ${phrases} exactly. ${searched} Without the quotes, similar words match too.`;
  }

  #describePhrases(chosen: Set<Unit>): string[] {
    return this.#occurrences.map(({ phrase, places }) => {
      const inScope = places.map(([first]) => first as Unit).filter(this.#isInScope);
      const shown = inScope.filter((unit) => chosen.has(unit)).length;
      const count = `${quoted(phrase.text)} has ${counted(inScope.length, 'exact match', 'exact matches')} ${this.#where}`;
      if (inScope.length === 0) return `${count}${this.#exact ? '' : ', so these passages only have similar words'}.`;
      if (shown === inScope.length) return `${count}${shown > 1 ? ', all shown' : ''}.`;
      return `${count}, of which ${shown} ${shown === 1 ? 'is' : 'are'} shown. For more, raise maxCharacters.`;
    });
  }

  #describeElsewhere(everywhere: Match[]): string[] {
    const { section } = this.#request;
    if (!section) return [];
    const others = everywhere.filter(({ unit }) => !this.#isInScope(unit));
    const least = WORTH_NAMING * (everywhere[0]?.score ?? 0);
    const texts = others.slice(0, MATCHES_CHECKED).map(({ unit }) => this.#searched(unit));
    const outside = this.#ranker.frequencies((unit) => !this.#isInScope(unit));
    let count = this.#occurrences
      .flatMap(({ places }) => places)
      .filter(([unit]) => !this.#isInScope(unit as Unit)).length;
    if (!this.#exact && judgeMatch(this.#ranker.query, outside, texts).strength !== 'none') {
      count = firstOfEach(others, 'section').filter(({ score }) => score >= least).length;
    }
    const confined = `The query was confined to ${section.name}.`;
    if (count === 0) return [`${confined} To search the whole page, leave out the fragment.`];
    return [
      `${confined} There ${count === 1 ? 'is' : 'are'} ${counted(count, 'match', 'matches')} elsewhere on the page: leave out the fragment to get them.`,
    ];
  }
}

/** The passages of a page that best match a query, main content first. Joined, they fit in `maxCharacters`. */
export function findPassages(reading: Reading, request: PassageRequest): FoundPassages {
  return new PageSearch(reading, request).run();
}
