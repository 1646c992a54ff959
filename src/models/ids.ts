import { createHash, randomUUID } from 'node:crypto';

/** Nine letters or digits that depend only on `seed`. Mistral takes no other call id, and every vendor takes these. */
export function shortId(seed: string): string {
  return createHash('sha256').update(seed).digest('hex').slice(0, 9);
}

export function freshId(): string {
  return shortId(randomUUID());
}
