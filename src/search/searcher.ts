import { throwIfAborted } from '../core/deadline.js';
import { type DomainPolicy, narrowPolicy } from '../core/domains.js';
import { WebreachError } from '../core/errors.js';
import { resolveDomainPolicy } from '../core/settings.js';
import { createHttpClient } from '../net/http-client.js';
import type { Store } from '../store/store.js';
import type { BackendQuery } from './backend.js';
import { type SearchContext, searchInOrder } from './failover.js';
import { isSearchOff, resolveRoutes } from './settings.js';
import type { SearchCall, SearchOptions, SearchRequest, SearchResult } from './types.js';

export type { SearchOptions };

export interface Searcher {
  /** False only when search is turned off. A faulty setting leaves it true, so that `search` can explain. */
  enabled: boolean;
  search(request: SearchRequest, call?: SearchCall): Promise<SearchResult>;
  /** Cancels the searches under way and drops the connections. The store stays open: it is the caller's. */
  close(): Promise<void>;
}

function toBackendQuery(request: SearchRequest, policy: DomainPolicy): BackendQuery {
  const { includeDomains = [], excludeDomains = [], ...query } = request;
  const filters = { allowed: includeDomains, blocked: excludeDomains };
  if (!narrowPolicy({ allowed: [], blocked: [] }, filters)) {
    throw new WebreachError('invalid_argument', 'excludeDomains covers all of includeDomains, so no site is left.');
  }
  const domains = narrowPolicy(policy, filters);
  if (domains) return { ...query, domains };
  throw new WebreachError(
    'blocked_domain',
    "No site is left to search: the operator's domain policy (WEBREACH_ALLOWED_DOMAINS, WEBREACH_BLOCKED_DOMAINS) permits none that this search asks for.",
  );
}

/** Searches through the configured backends. Settings are checked at the first search, before any request. */
export function createSearcher(options: SearchOptions, store: Store): Searcher {
  let context: (SearchContext & { policy: DomainPolicy }) | undefined;
  // A search that only lost its connection would take that for a fault, and send the query to the next backend.
  const running = new Set<AbortController>();
  return {
    enabled: !isSearchOff(options),
    async search(request, call = {}) {
      throwIfAborted(call.signal);
      context ??= {
        routes: resolveRoutes(options),
        policy: resolveDomainPolicy(options),
        // No address guard: the operator chose these endpoints, and a self-hosted one is usually private.
        http: createHttpClient(options),
        store,
      };
      const query = toBackendQuery(request, context.policy);
      const controller = new AbortController();
      const forward = (): void => controller.abort(call.signal?.reason);
      call.signal?.addEventListener('abort', forward);
      running.add(controller);
      try {
        return await searchInOrder(context, query, { ...call, signal: controller.signal });
      } finally {
        running.delete(controller);
        call.signal?.removeEventListener('abort', forward);
      }
    },
    async close() {
      for (const controller of running) controller.abort();
      await context?.http.close();
    },
  };
}
