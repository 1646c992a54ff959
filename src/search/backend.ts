import type { DomainPolicy } from '../core/domains.js';
import type { HttpResponse } from '../net/response.js';
import type { SearchRequest } from './types.js';

/** A search as a backend gets it: `domains` is the operator's policy and the call's filters together. */
export interface BackendQuery extends Omit<SearchRequest, 'includeDomains' | 'excludeDomains'> {
  domains: DomainPolicy;
}

export interface Access {
  /** A fresh copy, which `request` may change. */
  url: URL;
  key?: string;
}

export interface BackendRequest {
  url: URL;
  /** Lower-case names. */
  headers?: Record<string, string | undefined>;
  /** Sent by POST. A request without it is a GET. */
  json?: unknown;
}

export interface BackendReply extends Pick<HttpResponse, 'status' | 'headers'> {
  /** The parsed JSON or JSON-RPC answer, or `undefined` if the body holds none. */
  body: unknown;
}

/** A result's fields as they arrived. They are checked and cleaned in one place, for all backends. */
export interface RawHit {
  title: unknown;
  url: unknown;
  published?: unknown;
  author?: unknown;
  site?: unknown;
  updated?: unknown;
  highlights: unknown[];
}

export interface BackendAnswer {
  hits: RawHit[];
  notes?: string[];
  warnings?: unknown[];
}

/** The arguments that not every backend has a counterpart for. */
export type Feature = 'recency' | 'fast' | 'deep' | 'livecrawl';

/** All that is particular to one search service. It does no I/O. */
export interface Backend {
  label: string;
  /** Absent where the operator must name an instance. */
  endpoint?: string;
  /** Crystal Code's variable for the endpoint. */
  crystalVariable?: string;
  key?: { variable: string; required: boolean };
  /** A hosted MCP server, which may answer with an event stream. */
  mcp?: boolean;
  honours: readonly Feature[];
  /** The start of a query that is too long for the service. */
  fitQuery?(query: string): string;
  request(query: BackendQuery, access: Access): BackendRequest;
  /** Throws a `BackendFailure` for anything but results or a true "nothing found". */
  read(reply: BackendReply): BackendAnswer | Promise<BackendAnswer>;
}
