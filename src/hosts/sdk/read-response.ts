import { asObject, asString, isObject } from '../../core/json.js';
import { readWholeReply, streamCut } from '../../models/wires/read-reply.js';
import type { Reply } from '../../models/wires/reply.js';
import type { Wire } from '../../models/wires/wire.js';

function isStream(value: unknown): value is AsyncIterable<unknown> | unknown[] {
  return Array.isArray(value) || (isObject(value) && Symbol.asyncIterator in value);
}

/** Fills `reply` from an SDK's response, its stream, or the chunks of one. It gives the response's id. */
export async function readResponse(wire: Wire, response: unknown, reply: Reply): Promise<string | undefined> {
  if (!isStream(response)) {
    readWholeReply(wire, response, reply);
    return asString(asObject(response).id);
  }
  const reader = wire.createReader(reply);
  let id: string | undefined;
  for await (const chunk of response) {
    reader.event(asObject(chunk));
    id ??= asString(asObject(asObject(chunk).response).id);
  }
  reader.end?.(false);
  if (!reply.stop) throw streamCut();
  return id;
}
