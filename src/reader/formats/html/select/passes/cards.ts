import type { BlockProfile } from '../layout.js';
import type { Region } from '../regions.js';
import type { Selection } from '../selection.js';
import { keepsAny, type Survey } from '../survey.js';

const FEWEST_CARDS = 4;
/** In blocks. Anything longer is a section. */
const LONGEST_CARD = 30;
/** A list with this share of its cards kept is content. */
const ENOUGH_CARDS = 0.3;
const LONGEST_PRICE = 40;
/** How many blocks after a name its price may stand. */
const PRICE_REACH = 12;

/** A reader cannot tell that a listing has holes. So once some cards are kept, all are, with the same fields. */
export function completeCards({ survey, kept }: Selection): void {
  listsOfCards(survey).forEach((cards) => {
    const keptCards = cards.filter((card) => keepsAny(kept, card));
    if (keptCards.length < cards.length * ENOUGH_CARDS) return;
    const fields = usualFields(survey, kept, keptCards);
    cards.forEach((card) => {
      for (let index = card.first; index < card.end; index++)
        kept[index] ||= fields.has(survey.families[index] as number);
      if (!keepsAny(kept, card)) return;
      keepTitle(survey, kept, card);
      keepPrice(survey, kept, card.first, card.end);
    });
  });
  // A product's own page is one card, under the headline.
  const { headline, layout } = survey;
  if (headline >= 0 && (layout.type.startsWith('product') || layout.linkedTypes.includes('Product')))
    keepPrice(survey, kept, headline, Math.min(kept.length, headline + PRICE_REACH));
}

function listsOfCards(survey: Survey): Map<string, Region[]> {
  const lists = new Map<string, Region[]>();
  survey.layout.regions.forEach((region) => {
    const { item, twins } = survey.settingOf(region);
    const isEntry = item === region || region.tag === 'dt';
    if (!isEntry || twins < FEWEST_CARDS || region.end - region.first > LONGEST_CARD) return;
    const key = `${region.parent?.index} ${region.shape}`;
    const list = lists.get(key) ?? [];
    list.push(region);
    lists.set(key, list);
  });
  return lists;
}

/** The families of which these cards keep more blocks than they drop. */
function usualFields({ families }: Survey, kept: boolean[], cards: Region[]): Set<number> {
  const balances = new Map<number, number>();
  for (const card of cards) {
    for (let index = card.first; index < card.end; index++) {
      const family = families[index] as number;
      balances.set(family, (balances.get(family) ?? 0) + (kept[index] ? 1 : -1));
    }
  }
  return new Set([...balances].flatMap(([family, balance]) => (balance > 0 ? family : [])));
}

/** A card's title is its first heading, or else the link that it opens with. */
function keepTitle(survey: Survey, kept: boolean[], card: Region): void {
  const blocks = survey.layout.blocks.slice(card.first, card.end);
  const heading = blocks.findIndex((block) => block.level > 0);
  const place = Math.max(heading, 0);
  const title = blocks[place] as BlockProfile;
  if ((heading >= 0 || title.linkSize === title.size) && !survey.isSetApart(title)) kept[card.first + place] = true;
}

function keepPrice({ layout }: Survey, kept: boolean[], first: number, end: number): void {
  const prices: number[] = [];
  for (let index = first; index < end; index++) {
    const { currencies, digits, size } = layout.blocks[index] as BlockProfile;
    if (currencies > 0 && digits > 0 && size <= LONGEST_PRICE) prices.push(index);
  }
  if (prices[0] !== undefined && !prices.some((index) => kept[index])) kept[prices[0]] = true;
}
