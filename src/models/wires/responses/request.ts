import { asArray, asObject, type JsonObject } from '../../../core/json.js';
import { type Turn, unlessEmpty, type Wire, type WireRequest } from '../wire.js';

function toItems(turn: Turn): JsonObject[] {
  if (turn.role === 'user') return [{ role: 'user', content: turn.text }];
  if (turn.role === 'tool') {
    return turn.outputs.map(({ id, text }) => ({ type: 'function_call_output', call_id: id, output: text }));
  }
  if (turn.payload !== undefined) {
    const items = asArray(asObject(turn.payload).output).map(asObject);
    // A reply that ran out of tokens can end in reasoning, which is refused without the item that it led to.
    return items.slice(0, items.findLastIndex((item) => item.type !== 'reasoning') + 1);
  }
  const calls = turn.calls.map((call) => ({
    type: 'function_call',
    call_id: call.id,
    name: call.name,
    arguments: JSON.stringify(call.arguments),
  }));
  return [...(turn.text.trim() ? [{ role: 'assistant', content: turn.text }] : []), ...calls];
}

const history = ({ turns }: WireRequest): JsonObject[] => turns.flatMap(toItems);

// Strict mode, the default here, would make every optional argument required.
const declareFunction: Wire['declareFunction'] = ({ name, description, parameters }) => ({
  type: 'function',
  name,
  description,
  parameters,
  strict: false,
});

export const responsesRequests: Omit<Wire, 'createReader'> = {
  path: (basePath) => `${basePath}/responses`,
  history,
  declareFunction,
  buildBody: (request) => ({
    model: request.model,
    instructions: request.system,
    input: history(request),
    tools: unlessEmpty([...request.searchTools, ...request.functions.map(declareFunction)]),
    max_output_tokens: request.maxOutputTokens,
    stream: true,
  }),
  isPayload: (payload) => Array.isArray(asObject(payload).output),
};
