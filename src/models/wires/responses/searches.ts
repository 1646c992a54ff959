import { asArray, asNumber, asObject, asString, type JsonObject } from '../../../core/json.js';
import { parseArguments, type Reply } from '../reply.js';

// Grok reports X searches as custom tool calls that it has run itself. Its other X tools only open a post.
const X_SEARCH = /^x_.*search$/;

function isSearch(item: JsonObject): boolean {
  if (item.type === 'custom_tool_call') return X_SEARCH.test(asString(item.name) ?? '');
  const kind = asObject(item.action).type ?? (item.name === 'browse_page' ? 'open_page' : 'search');
  return (item.type === 'web_search_call' || item.type === 'x_search_call') && kind === 'search';
}

function queriesOf(item: JsonObject): string[] {
  const action = asObject(item.action);
  // Grok's older items have arguments in place of an action.
  const single = action.query ?? parseArguments(item.arguments ?? item.input)?.query;
  const queries = asArray(action.queries).length > 0 ? asArray(action.queries) : [single];
  return queries.filter((query): query is string => typeof query === 'string' && !/^(ws_call_id=|$)/.test(query));
}

const idOf = (item: JsonObject, index: number): string => asString(item.id) ?? `search-${index}`;

/** Announces a search as it starts, where its query is known by then. Most vendors tell only at the end. */
export function openServerItem(reply: Reply, item: JsonObject, index: number): void {
  if (isSearch(item) && queriesOf(item).length > 0) reply.startSearch(idOf(item, index), queriesOf(item));
}

/** Reads an item that the vendor ran. A page that it opened is a source, but no search. */
export function closeServerItem(reply: Reply, item: JsonObject, index: number): void {
  const action = asObject(item.action);
  const failed = item.status === 'failed' || item.status === 'incomplete';
  if (isSearch(item)) {
    reply.startSearch(idOf(item, index), queriesOf(item));
    const found = [...asArray(action.sources), ...asArray(item.results)];
    reply.endSearch(idOf(item, index), found, failed ? `The vendor marked it ${item.status}.` : undefined);
  } else if (!failed && (item.type === 'web_search_call' || item.type === 'web_extractor_call')) {
    for (const url of [action.url, ...asArray(item.urls)]) reply.addSource({ url });
  }
}

/** OpenAI's or Qwen's own count. Grok's counters can disagree with its items, so they are not used. */
export function billedSearches(response: JsonObject): number | undefined {
  const openai = asObject(asObject(response.tool_usage).web_search).num_requests;
  const qwen = asObject(asObject(asObject(response.usage).x_tools).web_search).count;
  return asNumber(openai) ?? asNumber(qwen);
}
