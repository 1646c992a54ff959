// Which units a reply holds. A match comes with what it needs to be understood alone.
import type { Style } from '../layout.js';
import { deprecationOf } from './deprecation.js';
import { costOf } from './quote.js';
import type { Match } from './rank.js';
import { isHead, isTerm, openingOf, type Range, textOf, type Unit } from './units.js';

/** How much text comes with a match, in characters. */
export interface Reach {
  /** A section of this size comes whole. */
  section: number;
  /** So does a block, and what a heading or a lead-in introduces. */
  block: number;
}

/** The best match may take this share of the budget before others get their turn. */
const FIRST_SHARE = 0.25;
const USUAL_REACH: Reach = { section: 350, block: 350 };
const EXACT_REACH: Reach = { section: 0, block: 300 };
/** With less than this share of the best score, a match waits until the best sections are whole. */
const STRONG_SHARE = 0.55;
/** With less than this, it would only pad the reply. */
const WEAK_SHARE = 0.33;
const HEAD_SHARE = 0.85;
const FILLED_SECTIONS = 3;
/** What a passage's marks and separator add. */
const MATCH_COST = 8;
const MOST_MISSES = 30;

const unitsIn = (units: readonly Unit[], { first, next }: Pick<Range, 'first' | 'next'>): Unit[] =>
  units.slice(first, next);

/** The units from `from` on that pass `belongs`, as far as they fit in `size` characters. */
function following(units: readonly Unit[], from: number, size: number, belongs: (unit: Unit) => boolean): Unit[] {
  const taken: Unit[] = [];
  for (let index = from, room = size; index < units.length; index++) {
    const unit = units[index] as Unit;
    room -= unit.end - unit.start;
    if (!belongs(unit) || room < 0) break;
    taken.push(unit);
  }
  return taken;
}

function isBelow(unit: Unit, above: Unit): boolean {
  return (
    unit.parent === above ||
    (unit.parent !== undefined && unit.parent.index > above.index && isBelow(unit.parent, above))
  );
}

/** A sentence with the rest of its block, or else with the opening and the sentence before, which hold its conditions. */
function inBlock(units: readonly Unit[], unit: Unit, size: number): Unit[] {
  const { block, paragraph, index } = unit;
  if (block.text.length <= size) {
    let first = index;
    while (units[first - 1]?.block === block) first--;
    return following(units, first, size, (other) => other.block === block);
  }
  if (paragraph.size <= size) return unitsIn(units, paragraph);
  if (block.kind === 'code') return [unit];
  const around = [...new Set([index, Math.max(paragraph.first, index - 1), paragraph.first])].map(
    (at) => units[at] as Unit,
  );
  return around.reduce((sum, { start, end }) => sum + end - start, 0) <= 1.5 * size ? around : around.slice(0, 2);
}

/** What a heading, a term, a table's header or a lead-in promises. */
function introduced(units: readonly Unit[], unit: Unit, size: number): Unit[] {
  let first = unit.index + 1;
  if (isHead(unit)) while (units[first]?.section === unit.section && isHead(units[first] as Unit)) first++;
  const opening = units[first];
  // Overloads are often headings in a row, with one description after the last.
  const isOverload =
    isHead(unit) && opening && isHead(opening) && opening.block.text.split('(')[0] === unit.block.text.split('(')[0];
  if (isOverload && size > 0) return [opening, ...introduced(units, opening, size - opening.end)];
  if (!opening || !isBelow(opening, unit.section.head && isTerm(unit.block) ? unit.section.head : unit)) return [];
  if (!isHead(unit)) {
    const promised = following(units, first, size, (other) => isBelow(other, unit));
    return promised.length === 0 && /:$/.test(textOf(unit)) ? [opening] : promised;
  }
  const summary = openingOf(units, unit.section);
  if (!summary) return [opening, ...(isHead(opening) ? introduced(units, opening, size) : [])];
  return [summary, ...following(units, summary.index, size, (other) => other.section === summary.section)];
}

export function withParents(units: Iterable<Unit>): Set<Unit> {
  const all = new Set(units);
  for (const { parent, page } of all) {
    if (parent) all.add(parent);
    if (page) all.add(page);
  }
  return all;
}

/** A match and all that must be shown with it. */
export function excerptOf(units: readonly Unit[], unit: Unit, reach: Reach): Set<Unit> {
  const { section } = unit;
  // The other lines of a menu say nothing about this one.
  if (unit.place && unit.block.place === 'navigation') return withParents(inBlock(units, unit, reach.block));
  const around = section.size <= reach.section ? unitsIn(units, section) : inBlock(units, unit, reach.block);
  const chosen = withParents([unit, ...around, ...introduced(units, unit, reach.block)]);
  return withParents([...chosen, ...[...chosen].filter(isHead).flatMap((head) => deprecationOf(units, head))]);
}

/** Where a heading or a term matches nearly as well as the text under it, it stands for its section. */
export function headsFirst(matches: readonly Match[]): Match[] {
  const best = new Map<Range, number>();
  const raised = matches.map((match) => {
    const { unit, score } = match;
    const most = best.get(unit.section) ?? score;
    best.set(unit.section, most);
    return unit === unit.section.head && score >= HEAD_SHARE * most ? { unit, score: most * 1.001 } : match;
  });
  return bestFirst(raised);
}

export const bestFirst = (matches: readonly Match[]): Match[] =>
  matches.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);

/** The first match in each paragraph or section. */
export function firstOfEach(matches: readonly Match[], part: 'paragraph' | 'section'): Match[] {
  const seen = new Set<Range>();
  return matches.filter(({ unit }) => !seen.has(unit[part]) && seen.add(unit[part]));
}

export interface Choice {
  units: readonly Unit[];
  /** Best first. */
  matches: readonly Match[];
  budget: number;
  style: Style;
  /** For a phrase in quotes, the units that each match runs through. All are wanted, with little around them. */
  exact: ReadonlyMap<Unit, Unit[]> | undefined;
  /** Whether a unit lies in the part of the page that was asked for. */
  isInScope(unit: Unit): boolean;
}

/** What to show, as steps in order of worth that together about fill the budget. The first holds the best match. */
export function chooseSteps({ units, matches, budget, style, exact, isInScope }: Choice): Unit[][] {
  const steps: Unit[][] = [];
  const chosen = new Set<Unit>();
  let room = budget;
  const take = (wanted: Iterable<Unit>): boolean => {
    const step = [...withParents([...wanted].filter(isInScope))].filter((unit) => !chosen.has(unit));
    if (step.length === 0) return true;
    const cost = step.reduce((sum, unit) => sum + costOf(unit, style), MATCH_COST);
    if (cost > room) return false;
    room -= cost;
    steps.push(step);
    for (const unit of step) chosen.add(unit);
    return true;
  };
  const takeMatch = (unit: Unit, reach: Reach): boolean =>
    take([...excerptOf(units, unit, reach), ...(exact?.get(unit) ?? [])]);
  const takeEach = (some: readonly Match[], reach: Reach): void => {
    let misses = 0;
    for (const { unit } of some) if (!takeMatch(unit, reach) && ++misses > MOST_MISSES) return;
  };
  const fillAround = (unit: Unit): void => {
    const { section, block } = unit;
    if (unit.place && block.place === 'navigation') return;
    if (section.size <= budget && take(unitsIn(units, section))) return;
    take(inBlock(units, unit, room));
    take(following(units, unit.index + 1, room / 2, (other) => other.section === section && isBelow(other, unit)));
    if (block.kind === 'row') return;
    for (const beside of [units[unit.paragraph.next], units[unit.paragraph.first - 1]]) {
      if (beside?.section === section) take(excerptOf(units, beside, USUAL_REACH));
    }
  };

  const [best] = matches;
  if (!best) return [];
  const widest = Math.max(FIRST_SHARE * budget, USUAL_REACH.section);
  const narrowest = { section: 0, block: 0 };
  const reaches = exact ? [EXACT_REACH, narrowest] : [{ section: widest, block: widest }, USUAL_REACH, narrowest];
  // Code is of little use in part, so it comes whole even if nothing else then fits.
  const { kind, text } = best.unit.block;
  const tried =
    kind === 'code' && text.length <= budget ? reaches.map(({ section }) => ({ section, block: budget })) : reaches;
  if (!tried.some((reach) => takeMatch(best.unit, reach))) return [];
  if (exact) {
    takeEach(matches, EXACT_REACH);
    for (const { unit } of matches.slice(0, FILLED_SECTIONS)) if (isHead(unit)) fillAround(unit);
    return steps;
  }
  const ranked = matches.filter(({ score }) => score >= WEAK_SHARE * best.score);
  const strong = ranked.filter(({ score }) => score >= STRONG_SHARE * best.score);
  takeEach(strong, USUAL_REACH);
  for (const { unit } of firstOfEach(strong, 'section').slice(0, FILLED_SECTIONS)) fillAround(unit);
  takeEach(ranked.slice(strong.length), USUAL_REACH);
  // An entry that is shown in part comes whole if there is still room.
  for (const { unit } of firstOfEach(ranked, 'section').slice(0, MOST_MISSES)) {
    const { head, size } = unit.section;
    if (chosen.has(unit) && head && isTerm(head.block) && size <= budget) take(unitsIn(units, unit.section));
  }
  return steps;
}
