import type { HttpClient } from '../net/http-client.js';
import type { Answer } from './answer.js';
import { type ModelEvent, type StopReason, type WarningEvent, warning } from './events.js';
import { type Exchange, send } from './exchange.js';
import type { Refusals } from './history/message.js';
import { type Offer, planOffer } from './offer.js';
import { earlierRefusals, planRecovery } from './recovery.js';
import { prepareRequest } from './request.js';
import type { Target } from './target.js';
import type { Reply } from './wires/reply.js';
import type { FunctionSpec } from './wires/wire.js';

export const CONTINUATIONS = 5;

export interface TurnInput {
  target: Target;
  http: HttpClient;
  /** Holds the conversation, and takes the replies. */
  answer: Answer;
  tools: readonly FunctionSpec[];
  /** The system prompt for a route. */
  system(offer: Offer): string | undefined;
  /** Runs before each request. With it, a model that refuses functions is asked again without them. */
  prepare?(offer: Offer): AsyncIterable<ModelEvent>;
  signal?: AbortSignal;
}

export interface TurnResult {
  offer: Offer;
  /** The last reply of the turn. */
  reply: Reply;
  stop: StopReason;
}

async function* relay(exchange: Exchange, answer: Answer): AsyncGenerator<ModelEvent, Reply> {
  const events = send(exchange);
  try {
    for (let next = await events.next(); ; next = await events.next()) {
      if (next.done) return next.value;
      yield* answer.pass(next.value);
    }
  } finally {
    // Closes the connection if the caller has stopped listening.
    await events.return(undefined as never);
  }
}

/** Gets one reply, changing the request for as long as the vendor refuses a part that can be done without. */
async function* requestReply(input: TurnInput): AsyncGenerator<ModelEvent, { offer: Offer; reply: Reply }> {
  const { target, http, answer, signal } = input;
  const canSearchFirst = input.prepare !== undefined;
  let refused: Refusals = {};
  for (;;) {
    const offer = planOffer(target, input.tools, { ...earlierRefusals(answer.messages, target), ...refused });
    yield* answer.announce(offer.route);
    yield* input.prepare?.(offer) ?? [];
    const { messages, budget } = answer;
    const request = prepareRequest(target, offer, { messages, system: input.system(offer), refused, budget });
    request.context.detectDroppedFunctions = canSearchFirst;
    yield* [...offer.warnings, ...request.warnings].flatMap((event) => answer.pass(event));
    const exchange: Exchange = { target, http, request, signal };
    try {
      const reply = yield* relay(exchange, answer);
      answer.add(reply, { ...reply.toMessage(request.origin), ...(Object.keys(refused).length > 0 && { refused }) });
      return { offer, reply };
    } catch (error) {
      const recovery =
        !exchange.emitted && planRecovery(error, { target, offer, request, refused, budget, canSearchFirst });
      if (!recovery) throw error;
      refused = { ...refused, ...recovery.refused };
      answer.budget = recovery.budget ?? budget;
      yield recovery.warning;
    }
  }
}

/** A warning, if `stop` leaves the answer unfinished. */
export function describeStop(stop: StopReason, reply: Reply, continuations: number): WarningEvent[] {
  const said = reply.vendorStop ? ` (${reply.vendorStop})` : '';
  const reasons: Partial<Record<StopReason, string>> = {
    length: `the model reached its token limit${said}`,
    refusal: `the model or its vendor declined${said}`,
    paused: `the vendor was still searching after ${continuations + 1} requests`,
    other: `the model stopped early${said}`,
  };
  return reasons[stop] ? [warning('unfinished', `The answer is unfinished: ${reasons[stop]}.`)] : [];
}

/** One turn of a model: a reply, resumed for as long as the vendor pauses it, up to a cap. */
export async function* streamTurn(input: TurnInput): AsyncGenerator<ModelEvent, TurnResult> {
  const limit = input.target.options.maxContinuations ?? CONTINUATIONS;
  for (let continuations = 0; ; continuations++) {
    const { offer, reply } = yield* requestReply(input);
    const stop = reply.stop ?? 'other';
    if (stop === 'paused' && continuations < limit) continue;
    yield* describeStop(stop, reply, continuations);
    return { offer, reply, stop };
  }
}
