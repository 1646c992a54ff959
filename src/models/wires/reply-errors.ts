import { WebreachError } from '../../core/errors.js';
import { asArray, asObject, asString, isObject } from '../../core/json.js';
import { oneLine } from '../../core/text.js';

/** The message in an error body. Vendors nest it in half a dozen ways, and it is not always a string. */
export function errorText(body: unknown, depth = 0): string {
  if (typeof body === 'string') return body;
  if (depth > 5) return '';
  if (Array.isArray(body)) return body.map((item) => errorText(item, depth + 1)).join('; ');
  if (!isObject(body)) return '';
  const text = errorText(body.error ?? body.message ?? body.detail ?? body.msg, depth + 1);
  const place = asArray(body.loc).filter((step) => typeof step === 'string');
  // OpenRouter words every upstream failure alike, and keeps the real one here.
  const upstream = asString(asObject(body.metadata).raw);
  return [place.join('.'), text, upstream].filter(Boolean).join(': ');
}

/** A failure that the vendor reported inside an HTTP 200. */
export class ReportedFailure extends WebreachError {
  // Private, so that logging the error cannot print a key that the vendor echoed.
  readonly #body: unknown;

  constructor(body: unknown) {
    super('model_error', oneLine(errorText(body), 400) || 'The vendor reported a failure and gave no reason.');
    this.#body = body;
  }

  get body(): unknown {
    return this.#body;
  }
}

/** The server took the functions and did not show them to the model. */
export class FunctionsDropped extends WebreachError {
  readonly kind = 'functions';
  readonly quoted = 'a tool_code block in place of a call';

  constructor() {
    super('model_error', 'The server did not pass the tools to the model.');
  }
}
