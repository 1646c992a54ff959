// A passage about something deprecated would pass for good advice without the line that says so.
import type { Block } from '../../document.js';
import { isTerm, liesIn, textOf, type Unit } from './units.js';

const DEPRECATED = /^\W{0,4}(?:Stability: \d - )?Deprecated(?:$|[.:]| since| in )/;
/** In units: how much of an entry is searched, and how much of the notice is given. */
const LONGEST_ENTRY = 400;
const LONGEST_NOTICE = 3;
/** Further into a section of prose than this many paragraphs, the line may be about just the one before it. */
const OPENING_PARAGRAPHS = 2;

/** What a block lies in, apart from the box that sets it off. */
const containerOf = ({ parent }: Block): Block['parent'] =>
  parent?.kind === 'callout' || parent?.kind === 'quote' ? parent.parent : parent;

/** The notice that deprecates a heading's or a term's subject. One in a list or a table is about a parameter. */
export function deprecationOf(units: readonly Unit[], head: Unit): Unit[] {
  if (head.section.head !== head) return [];
  const entry = isTerm(head.block) ? head.block.parent : undefined;
  let paragraphs = entry || /\w\(/.test(head.block.text) ? LONGEST_ENTRY : OPENING_PARAGRAPHS + 1;
  for (let index = head.index + 1; index < Math.min(units.length, head.index + LONGEST_ENTRY); index++) {
    const unit = units[index] as Unit;
    const { block, start } = unit;
    if (entry ? !liesIn(block, entry) : block.kind === 'heading') break;
    if (start > 0 || block.kind !== 'paragraph' || containerOf(block) !== head.block.parent) continue;
    if (paragraphs-- === 0) break;
    if (DEPRECATED.test(textOf(unit)))
      return units
        .slice(index, index + LONGEST_NOTICE)
        .filter((other) => other.block === block || other.parent === unit);
  }
  return [];
}
