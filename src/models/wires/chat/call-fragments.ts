import { asNumber, asObject, asString, isObject, type JsonObject } from '../../../core/json.js';
import { parseArguments } from '../reply.js';

/** A function call put together from its fragments. */
export interface CallDraft {
  index?: number;
  id?: string;
  type?: string;
  name: string;
  json: string;
  /** Gemini behind a gateway keeps its thought signature here. */
  extra?: unknown;
}

// Local servers leave out or repeat `id` and `index`, and Qwen sends an empty id after the first fragment.
function draftFor(drafts: readonly CallDraft[], fragment: JsonObject): CallDraft | undefined {
  const index = asNumber(fragment.index);
  const id = asString(fragment.id);
  const { name, arguments: json } = asObject(fragment.function);
  const candidates = drafts.filter((draft) => index === undefined || draft.index === index);
  const draft = candidates.findLast((candidate) => id && candidate.id === id) ?? candidates.at(-1);
  if (!draft || !name || !draft.name) return draft;
  const isOtherCall = name !== draft.name || (id && draft.id && id !== draft.id);
  const startsAfresh = json && draft.json && parseArguments(draft.json);
  return isOtherCall || startsAfresh ? undefined : draft;
}

export function addFragment(drafts: CallDraft[], fragment: JsonObject): void {
  let draft = draftFor(drafts, fragment);
  if (!draft) {
    draft = { index: asNumber(fragment.index), name: '', json: '' };
    drafts.push(draft);
  }
  const { name, arguments: json } = asObject(fragment.function);
  draft.id ||= asString(fragment.id);
  draft.type ||= asString(fragment.type);
  draft.name ||= asString(name) ?? '';
  draft.extra ??= fragment.extra_content;
  draft.json += isObject(json) ? JSON.stringify(json) : (asString(json) ?? '');
}
