// The forms of an argument that several backends share.
import type { DomainPolicy } from '../core/domains.js';
import { characterBoundary } from '../core/text.js';
import type { BackendQuery } from './backend.js';
import type { Recency } from './types.js';

export function bearer(key: string | undefined): { authorization: string | undefined } {
  return { authorization: key && `Bearer ${key}` };
}

/** At most `limit` characters, ending at a word where the text has a space to end at. */
export function firstCharacters(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const space = text.lastIndexOf(' ', limit);
  return text.slice(0, space > limit / 2 ? space : characterBoundary(text, limit));
}

/** Google's `tbs` value, which Jina and Firecrawl take. */
export function timeBasedSearch(recency: Recency | undefined): string | undefined {
  return recency && `qdr:${recency[0]}`;
}

/** Each result's even part of the character budget. */
export function charactersPerResult({ contextMaxCharacters, numResults }: BackendQuery): number {
  return Math.ceil(contextMaxCharacters / numResults);
}

export interface DomainLists {
  include?: readonly string[];
  exclude?: readonly string[];
}

/**
 * The lists to send, within a service's limits; an empty one is absent. Part of an allow list would hide sites that
 * were asked for, so one that is too long is left to the check that every result passes on our side.
 */
export function domainLists(
  { allowed, blocked }: DomainPolicy,
  mostIncluded: number = Number.POSITIVE_INFINITY,
  mostExcluded: number = mostIncluded,
): DomainLists {
  return {
    include: allowed.length > 0 && allowed.length <= mostIncluded ? allowed : undefined,
    exclude: blocked.length > 0 ? blocked.slice(0, mostExcluded) : undefined,
  };
}

const MOST_OPERATORS = 20;

/** The query with as many `site:` operators as `fits` allows, for a service that has no domain argument. */
export function withSiteOperators(
  query: string,
  domains: DomainPolicy,
  fits: (query: string) => boolean = () => true,
): string {
  const { include = [], exclude = [] } = domainLists(domains, MOST_OPERATORS);
  const operators = [
    include.map((domain) => `site:${domain}`).join(' OR '),
    ...exclude.map((domain) => `-site:${domain}`),
  ];
  return operators
    .filter(Boolean)
    .reduce((text, operator) => (fits(`${text} ${operator}`) ? `${text} ${operator}` : text), query);
}

/** Sets each parameter that has a value, and keeps those that the operator put in the endpoint. */
export function withParameters(url: URL, parameters: Record<string, string | undefined>): URL {
  for (const [name, value] of Object.entries(parameters)) if (value !== undefined) url.searchParams.set(name, value);
  return url;
}
