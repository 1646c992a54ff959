import { asObject, asString } from '../core/json.js';
import { oneLine } from '../core/text.js';
import type { Source } from './events.js';

const TITLE_CHARACTERS = 300;

// OpenAI tags the URLs that it cites but not the ones it lists, and DeepSeek leaves a call id in the fragment.
function withoutVendorTags(url: string): string {
  return url
    .replace(/#ws_call_id=.*$/, '')
    .replace(/([?&])utm_source=openai&/, '$1')
    .replace(/[?&]utm_source=openai(?=#|$)/, '');
}

/** Reads `{ url, title }` from outside. Anything without a web address, such as a data feed, is no source. */
export function toSource(value: unknown): Source | undefined {
  const url = withoutVendorTags(asString(asObject(value).url)?.trim() ?? '');
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return undefined;
  const title = oneLine(asString(asObject(value).title) ?? '', TITLE_CHARACTERS);
  return title ? { url, title } : { url };
}

/** One entry for each URL, in order of first appearance, with the first title that any of its entries has. */
export function distinctSources(sources: Iterable<Source>): Source[] {
  const byUrl = new Map<string, Source>();
  for (const { url, title } of sources) {
    if (!byUrl.get(url)?.title) byUrl.set(url, title ? { url, title } : { url });
  }
  return [...byUrl.values()];
}
