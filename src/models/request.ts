import type { JsonObject } from '../core/json.js';
import { fitToWindow } from './context-window.js';
import { declareSearch, type SearchDeclaration } from './declaration.js';
import type { WarningEvent } from './events.js';
import { toolCharacters } from './history/fit.js';
import {
  currentReplies,
  type Message,
  type Origin,
  partsOf,
  type Refusals,
  type SearchPart,
} from './history/message.js';
import { type Destination, prepareHistory } from './history/prepare.js';
import { shortId } from './ids.js';
import { mergeJson } from './merge.js';
import type { Offer } from './offer.js';
import type { Target } from './target.js';
import { matches } from './vendors/record.js';
import { WIRES } from './wires/index.js';
import type { ReplyContext } from './wires/reply.js';
import type { Turn } from './wires/wire.js';

export interface RequestInput {
  messages: readonly Message[];
  system?: string;
  /** What the vendor has refused since its last reply. */
  refused?: Refusals;
  /** The most characters of tool results, learnt from an overflow. */
  budget?: number;
}

export interface PreparedRequest {
  body: JsonObject;
  /** For the message that the reply becomes. */
  origin: Origin;
  /** For the reader of the reply. */
  context: ReplyContext;
  warnings: WarningEvent[];
  declaresSearch: boolean;
  replaysPayloads: boolean;
  /** The characters of tool results that it holds. */
  resultCharacters: number;
}

// Vendors count uses for each request, so what earlier requests for this question used is taken off.
function declareWithinBudget(
  target: Target,
  { form }: Offer,
  messages: readonly Message[],
): SearchDeclaration | undefined {
  const { maxUses } = target.options;
  if (!form || maxUses === undefined) return form && declareSearch(form, target);
  const replies = currentReplies(messages);
  const searches = replies.flatMap((reply) => partsOf(reply, 'search'));
  const waiting = partsOf(replies.at(-1), 'search').filter((search) => search.pending).length;
  const left = maxUses - searches.length + waiting;
  // A reply that is to be resumed needs its tool, even with no use left.
  const resumes = waiting > 0 || replies.at(-1)?.paused;
  return left > 0 || resumes ? declareSearch(form, target, Math.max(1, left)) : undefined;
}

// Gemini holds a search's sources back for as long as its replies end in function calls.
function pendingSearches(messages: readonly Message[], { wire }: Origin): SearchPart[] {
  const replies = currentReplies(messages);
  const settled = replies.findLastIndex((reply) => reply.origin?.wire !== wire || partsOf(reply, 'source').length > 0);
  return replies.slice(settled + 1).flatMap((reply) => partsOf(reply, 'search').filter((part) => part.pending));
}

function callsToKeep(offer: Offer): Destination['keepCalls'] {
  if (!offer.functions) return 'none';
  return offer.offered.length > 0 ? 'all' : 'own';
}

// The Gemma models that cannot call functions refuse a system instruction too, so it opens the first turn.
function placeSystem(offer: Offer, system: string | undefined, turns: Turn[]): { system?: string; turns: Turn[] } {
  if (!system?.trim()) return { turns };
  if (offer.route.wire !== 'gemini' || offer.functions || offer.form) return { system, turns };
  const [first, ...rest] = turns;
  if (first?.role !== 'user') return { turns: [{ role: 'user', text: system }, ...turns] };
  return { turns: [{ role: 'user', text: `${system}\n\n${first.text}` }, ...rest] };
}

/** Builds one request from a route and a conversation. */
export function prepareRequest(target: Target, offer: Offer, input: RequestInput): PreparedRequest {
  const { vendor, record, model, options, policy } = target;
  const { maxOutputTokens } = options;
  const { offered: functions, route } = offer;
  const wire = WIRES[route.wire];
  const search = declareWithinBudget(target, offer, input.messages);
  const searchTools = search?.tools ?? [];
  const setup = JSON.stringify([input.system, searchTools, functions]);
  const origin: Origin = { vendor, wire: route.wire, model };
  if (matches(record.bindsReasoning, model)) origin.setup = shortId(setup);

  const { messages, warnings } = fitToWindow(target, input.messages, setup.length, input.budget);
  const history = prepareHistory(messages, {
    origin,
    wire,
    sharesPayloads: record.sharesPayloads,
    keepCalls: callsToKeep(offer),
    declaresSearch: search !== undefined,
    replayRefused: input.refused?.replay !== undefined,
  });
  const { system, turns } = placeSystem(offer, input.system, history);
  const base = wire.buildBody({
    record,
    model,
    system,
    turns,
    functions,
    searchTools,
    searchIsOff: !search,
    maxOutputTokens,
  });

  const pending = pendingSearches(input.messages, origin);
  const additions = [record.wires[route.wire], search?.body, options.extraBody];
  return {
    body: additions.reduce<JsonObject>((body, fields) => mergeJson(body, fields, 'join'), base),
    origin,
    context: { vendor, offered: functions.map((spec) => spec.name), pending, policy, maxOutputTokens },
    warnings: [...(search?.warnings ?? []), ...warnings],
    declaresSearch: search !== undefined,
    replaysPayloads: turns.some((turn) => turn.role === 'assistant' && turn.payload !== undefined),
    resultCharacters: toolCharacters(messages),
  };
}
