// A request may declare a vendor's search already: the builder wrote it, or the request was prepared before.
import { isDeepStrictEqual } from 'node:util';
import type { DomainPolicy } from '../../core/domains.js';
import { WebreachError } from '../../core/errors.js';
import { asArray, asObject, isObject, type JsonObject } from '../../core/json.js';
import { mergeJson } from '../../models/merge.js';
import { hasPolicy } from '../../models/route.js';
import type { Target } from '../../models/target.js';

function hasOwnDomains(declaration: JsonObject, policy: DomainPolicy): boolean {
  return Object.entries(declaration).some(([key, value]) => {
    if (isObject(value)) return hasOwnDomains(value, policy);
    if (!/domains$/i.test(key) || asArray(value).length === 0) return false;
    return !isDeepStrictEqual(value, key.startsWith('allowed') ? policy.allowed : policy.blocked);
  });
}

/**
 * The search tools to send: `ours`, with the settings of one that the request has already. A domain policy beats
 * those settings. A domain list in them that would be lost is an error.
 */
export function reconcileSearch(
  declared: readonly JsonObject[],
  [ours, ...further]: readonly JsonObject[],
  { policy, options }: Target,
): JsonObject[] {
  const [theirs] = declared;
  const theirsWins = ours !== undefined && !hasPolicy(policy);
  const overruled = options.search === 'off' ? [] : declared.slice(theirsWins ? 1 : 0);
  if (overruled.some((declaration) => hasOwnDomains(declaration, policy))) {
    throw new WebreachError(
      'invalid_argument',
      "The request's own search tool has a domain list that could not be kept. Give it to webFor as allowedDomains or blockedDomains, which hold on every route.",
    );
  }
  if (!ours) return [];
  const [under, over] = theirsWins ? [ours, theirs] : [theirs, ours];
  return [mergeJson(under ?? {}, over, 'replace'), ...further];
}

/** Adds a search's request fields. Lists are joined, the builder's values stay, and other fields are not copied. */
export function withSearchFields(settings: JsonObject, fields: JsonObject): JsonObject {
  const given = Object.keys(fields).map((key) => [key, settings[key] ?? undefined]);
  return { ...settings, ...mergeJson(fields, Object.fromEntries(given), 'join') };
}

/** Takes out the fields that switch a search on without a tool, and says whether one did. */
export function takeOutSearchFields(settings: JsonObject): { rest: JsonObject; wasOn: boolean } {
  const { enable_search: qwen, search_options: _qwenOptions, web_search_options: openai, ...rest } = settings;
  return { rest, wasOn: Boolean(qwen || openai) };
}

/** Gemini refuses its own search parts in the history without the flag that produced them. */
export function fieldsForReplay(history: readonly unknown[]): JsonObject {
  const parts = history.flatMap((content) => asArray(asObject(content).parts));
  return parts.some((part) => asObject(part).toolCall)
    ? { toolConfig: { includeServerSideToolInvocations: true } }
    : {};
}
