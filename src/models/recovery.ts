import { type WarningEvent, warning } from './events.js';
import type { Message, Refusals } from './history/message.js';
import type { Offer } from './offer.js';
import type { PreparedRequest } from './request.js';
import type { Target } from './target.js';
import { VendorError } from './vendor-error.js';
import { FunctionsDropped } from './wires/reply-errors.js';

const SMALLEST_BUDGET = 500;

/** How to change a refused request. Each change can be made once, or shrinks toward a floor, so repeats end. */
export interface Recovery {
  refused?: Refusals;
  budget?: number;
  warning: WarningEvent;
}

export interface Setback {
  target: Target;
  offer: Offer;
  request: PreparedRequest;
  /** What has been refused since the last reply. */
  refused: Refusals;
  budget?: number;
  canSearchFirst: boolean;
}

/** The search and function refusals that this model has made in the conversation. */
export function earlierRefusals(messages: readonly Message[], { vendor, model }: Target): Refusals {
  const refusals = messages.flatMap((message) =>
    message.role === 'assistant' && message.origin?.vendor === vendor && message.origin.model === model
      ? [message.refused ?? {}]
      : [],
  );
  const first = (name: keyof Refusals): string | undefined => refusals.find((refusal) => refusal[name])?.[name];
  return { search: first('search'), functions: first('functions') };
}

/** The way round a failure, if there is one. */
export function planRecovery(error: unknown, setback: Setback): Recovery | undefined {
  if (!(error instanceof VendorError || error instanceof FunctionsDropped)) return undefined;
  const { target, offer, request, refused } = setback;
  const { label } = target.record;
  const { kind, quoted } = error;
  if (kind === 'search' && target.options.search !== 'native' && offer.hasClientSearch && !offer.form?.alwaysOn) {
    const message = `${label} refused its own search ("${quoted}"), so the client tools are used instead.`;
    return { refused: { search: quoted }, warning: warning('fallback', message) };
  }
  if (kind === 'functions' && offer.functions && setback.canSearchFirst) {
    const message = `${target.model} cannot call tools here ("${quoted}"), so it is asked again without them.`;
    return { refused: { functions: quoted }, warning: warning('fallback', message) };
  }
  if (kind === 'replay' && refused.replay === undefined) {
    const message = `${label} refused its own earlier replies ("${quoted}"), so they are sent in a plainer form.`;
    return { refused: { replay: quoted }, warning: warning('history_reduced', message) };
  }
  if (error instanceof VendorError && kind === 'overflow' && request.resultCharacters > SMALLEST_BUDGET * 1.5) {
    const share = Math.min(0.5, (error.fittingShare ?? 1) * 0.6);
    const budget = Math.max(SMALLEST_BUDGET, Math.floor(request.resultCharacters * share));
    const message = `The request did not fit the window of ${target.model}, so tool results are cut to ${budget} characters.`;
    return budget < (setback.budget ?? Number.POSITIVE_INFINITY)
      ? { budget, warning: warning('history_reduced', message) }
      : undefined;
  }
  return undefined;
}
