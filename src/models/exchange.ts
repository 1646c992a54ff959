import { sleep, throwIfAborted } from '../core/deadline.js';
import { WebreachError } from '../core/errors.js';
import { parseJson } from '../core/json.js';
import { formatDuration } from '../core/text.js';
import type { HttpClient } from '../net/http-client.js';
import { capBytes, type HttpResponse, readText } from '../net/response.js';
import { requireKey, resolveCredentials } from './credentials.js';
import { type ModelEvent, warning } from './events.js';
import { classifyFailure, type Failure } from './failure-kinds.js';
import type { PreparedRequest } from './request.js';
import type { Target } from './target.js';
import { VendorError } from './vendor-error.js';
import { startWatchdog } from './watchdog.js';
import { WIRES } from './wires/index.js';
import { readReply, streamCut } from './wires/read-reply.js';
import { Reply } from './wires/reply.js';
import { ReportedFailure } from './wires/reply-errors.js';

const REPLY_BYTES = 64 * 1024 * 1024;
const ERROR_BYTES = 256 * 1024;
const RETRIES = 2;
const FIRST_BACKOFF_MS = 500;
// Limits per minute clear within this. A longer wait is the caller's to decide on.
const LONGEST_WAIT_MS = 60_000;

export interface Exchange {
  target: Target;
  http: HttpClient;
  request: PreparedRequest;
  signal?: AbortSignal;
  /** Set once any of the reply has been passed on. From then on, repeating the request would repeat output. */
  emitted?: boolean;
}

function requireBaseUrl({ baseUrl, record }: Target): URL {
  if (baseUrl) return baseUrl;
  const variable = record.baseUrlVariables?.[0] ?? 'the baseUrl option';
  throw new WebreachError(
    'invalid_config',
    `${record.label} needs an address. Set ${variable}, such as http://localhost:8080/v1.`,
  );
}

/** Fails as a request would, if the address or the key is missing. */
export function checkAccess(target: Target): void {
  requireBaseUrl(target);
  requireKey(target);
}

function endpointOf({ target, request }: Exchange): URL {
  const baseUrl = requireBaseUrl(target);
  const wire = WIRES[request.origin.wire];
  const url = new URL(baseUrl);
  url.pathname = wire.path(baseUrl.pathname.replace(/\/$/, ''), target);
  for (const [name, value] of Object.entries(wire.query ?? {})) url.searchParams.set(name, value);
  return url;
}

function unreachable(cause: WebreachError, { record, baseUrlVariable, options }: Target): WebreachError {
  const setting = options.baseUrl ? 'the base URL' : (baseUrlVariable ?? record.baseUrlVariables?.[0]);
  const advice = record.local ? ` Start the server, or check ${setting}.` : '';
  return new WebreachError('network', `${record.label} could not be reached: ${cause.message}${advice}`, { cause });
}

async function* attempt(exchange: Exchange): AsyncGenerator<ModelEvent, Reply> {
  const { target, http, request, signal } = exchange;
  const wire = WIRES[request.origin.wire];
  const url = endpointOf(exchange);
  const credentials = resolveCredentials(target, request.origin.wire);
  const refusal = (failure: Failure): VendorError => {
    const context = { ...request, record: target.record, viaGateway: target.host !== 'vendor' };
    return new VendorError(classifyFailure(failure, context), failure, target, credentials);
  };
  const watchdog = startWatchdog(target, signal);
  let response: HttpResponse | undefined;
  try {
    const headers = { 'content-type': 'application/json', ...wire.headers, ...credentials.headers };
    const body = JSON.stringify(request.body);
    response = await watchdog.wait(http.request({ url, method: 'POST', headers, body, signal: watchdog.signal }));
    if (response.status >= 300) {
      const text = await watchdog.wait(readText(response, ERROR_BYTES)).catch(() => '');
      throwIfAborted(signal);
      throw refusal({ status: response.status, headers: response.headers, body: parseJson(text) ?? text });
    }
    const reply = new Reply(request.context);
    for await (const event of readReply(wire, capBytes(watchdog.watch(response.body), REPLY_BYTES), reply)) {
      throwIfAborted(signal);
      exchange.emitted = true;
      yield event;
    }
    return reply;
  } catch (error) {
    if (error instanceof ReportedFailure) throw refusal({ headers: {}, body: error.body });
    if (!(error instanceof WebreachError) || error.code !== 'network') throw error;
    throw response ? streamCut() : unreachable(error, target);
  } finally {
    watchdog.stop();
    response?.discard();
  }
}

function isPassing(error: WebreachError): boolean {
  if (error instanceof VendorError) return error.kind === 'passing';
  // A kept-alive connection that the server has dropped meanwhile fails like this.
  return error.code === 'network' && error.message.includes('was closed');
}

/** Sends a request and yields its reply as events. A passing failure is retried, unless output has been passed on. */
export async function* send(exchange: Exchange): AsyncGenerator<ModelEvent, Reply> {
  const retries = exchange.target.options.maxRetries ?? RETRIES;
  for (let tried = 0; ; tried++) {
    try {
      return yield* attempt(exchange);
    } catch (error) {
      if (!(error instanceof WebreachError) || !isPassing(error) || exchange.emitted || tried >= retries) throw error;
      const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** tried, LONGEST_WAIT_MS) * (1 - Math.random() / 4);
      const wait = error.retryAfterMs ?? backoff;
      if (wait > LONGEST_WAIT_MS) throw error;
      const cause = error instanceof VendorError ? `${exchange.target.record.label}: ${error.quoted}.` : error.message;
      yield warning('retry', `${cause} Trying again in ${formatDuration(wait)}.`);
      await sleep(wait, exchange.signal);
    }
  }
}
