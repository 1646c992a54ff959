import { pageEnd } from '../paging.js';
import type { Unit } from './units.js';

/** A stretch of the page that matches a query. */
export interface Passage {
  /** Where the stretch starts in the page's text. */
  offset: number;
  /** Where it ends. */
  end: number;
  /** The stretch word for word, after any headings above it that no earlier passage shows. */
  text: string;
}

export const PASSAGE_SEPARATOR = '\n\n';

/** Units with more space than this between them are not one stretch. */
const WIDEST_GAP = 16;

/** The unit and what must stand before it, less what is already chosen. */
function withParents(unit: Unit, chosen: Set<Unit>): Unit[] {
  const needed: Unit[] = [];
  for (let next: Unit | undefined = unit; next && !chosen.has(next); next = next.parent) needed.push(next);
  return needed;
}

/** Takes the best units that fit in `budget` with their headings. The very best is always taken. */
export function chooseUnits(units: Unit[], ranked: Unit[], budget: number): Set<Unit> {
  const gaps = new Map(units.map((unit, index) => [unit, (units[index + 1]?.start ?? unit.end) - unit.end]));
  const costOf = (unit: Unit): number => {
    const gap = gaps.get(unit) as number;
    return unit.end - unit.start + Math.max(PASSAGE_SEPARATOR.length, gap > WIDEST_GAP ? 0 : gap);
  };
  const totalCost = (needed: Unit[]): number => needed.reduce((sum, unit) => sum + costOf(unit), 0);

  const chosen = new Set<Unit>();
  let room = budget;
  for (const unit of ranked) {
    const needed = withParents(unit, chosen);
    if (chosen.size === 0) while (needed.length > 1 && totalCost(needed) > room) needed.pop();
    else if (totalCost(needed) > room) continue;
    room -= totalCost(needed);
    for (const taken of needed) chosen.add(taken);
  }
  return chosen;
}

/** Joins chosen units that follow each other. A stretch of headings alone goes in front of the next one. */
export function joinPassages(content: string, units: Unit[], chosen: Set<Unit>, budget: number): Passage[] {
  const passages: Passage[] = [];
  let headings = '';
  let stretch: Unit[] = [];
  let remaining = chosen.size;
  units.forEach((unit, index) => {
    if (!chosen.has(unit)) return;
    stretch.push(unit);
    remaining--;
    const next = units[index + 1];
    if (next && chosen.has(next) && next.start - unit.end <= WIDEST_GAP) return;
    const offset = (stretch[0] as Unit).start;
    const end = Math.min(unit.end, pageEnd(content, offset, budget));
    const text = headings + content.slice(offset, end);
    const leadsOn = remaining > 0 && stretch.every(({ isHeading }) => isHeading);
    if (!leadsOn) passages.push({ offset, end, text });
    headings = leadsOn ? text + PASSAGE_SEPARATOR : '';
    stretch = [];
  });
  return passages;
}
