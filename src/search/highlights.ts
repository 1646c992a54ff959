import { cutText } from '../core/text.js';
import type { SearchHit } from './types.js';

/** The first `share` characters of `highlights`. */
function firstHighlights(highlights: string[], share: number): string[] {
  const kept: string[] = [];
  let left = share;
  for (const highlight of highlights) {
    const text = cutText(highlight, left);
    if (text === highlight || text.length > 1) kept.push(text);
    if (text !== highlight) break;
    left -= text.length;
  }
  return kept;
}

/**
 * Cuts highlights to `budget` characters in all. Each hit has an equal share, and what a short one does not need goes
 * to the longer ones. A highlight that is cut ends in an ellipsis.
 */
export function shareHighlights(hits: SearchHit[], budget: number): SearchHit[] {
  const claims = hits.map((hit) => ({ hit, share: hit.highlights.reduce((sum, text) => sum + text.length, 0) }));
  let left = budget;
  for (const [index, claim] of claims.toSorted((first, second) => first.share - second.share).entries()) {
    claim.share = Math.min(claim.share, Math.ceil(left / (claims.length - index)));
    left -= claim.share;
  }
  return claims.map(({ hit, share }) => ({ ...hit, highlights: firstHighlights(hit.highlights, share) }));
}
