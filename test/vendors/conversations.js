import { demand, demandOnly, demandPortable, demandUnique, pieces } from './ledger.js';

const FIELDS = ['model', 'instructions', 'inputs', 'tools', 'completion_args', 'store', 'stream'];
// Only these forms are known to be accepted without a stored conversation.
const ENTRY_FIELDS = {
  'message.input': ['type', 'role', 'content'],
  'message.output': ['type', 'role', 'content', 'model'],
  'function.call': ['type', 'tool_call_id', 'name', 'arguments'],
  'function.result': ['type', 'tool_call_id', 'result'],
};
const hasSearch = ({ tools = [] }) => tools.some((tool) => tool.type === 'web_search');

function check(body) {
  const { inputs, tools = [] } = body;
  demandOnly(body, FIELDS, 'Extra inputs are not permitted');
  demand(body.store === false, 'The conversation would be stored');
  demand(
    tools.every((tool) => tool.type !== 'function' || tool.function?.name),
    'tools.function: Field required',
  );
  const hosted = hasSearch(body) ? ['open_url'] : [];
  demandUnique([...hosted, ...tools.map((tool) => tool.function?.name ?? tool.type)], 'Duplicate tool names');
  demandPortable(tools);
  for (const entry of inputs) {
    demand(ENTRY_FIELDS[entry.type], `Input tag '${entry.type}' does not match any of the expected tags`);
    demandOnly(entry, ENTRY_FIELDS[entry.type], 'Extra inputs are not permitted');
    if (entry.tool_call_id) demand(/^[a-z\d]{9}$/i.test(entry.tool_call_id), 'Tool call id must have a length of 9');
    if (entry.type === 'function.result')
      demand(typeof entry.result === 'string', 'result: Input should be a valid string');
    if (Array.isArray(entry.content))
      demand(
        entry.content.every(({ type }) => type !== 'tool_reference'),
        'Invalid chunk',
      );
  }
  const ids = (type) => inputs.filter((entry) => entry.type === type).map((entry) => entry.tool_call_id);
  demandUnique(ids('function.call'), 'Duplicate tool call id');
  demand(
    ids('function.call').join() === ids('function.result').join(),
    'Not the same number of function calls and responses',
  );
  demand(['message.input', 'function.result'].includes(inputs.at(-1).type), 'Expected last role User or Tool');
}

function entryEvents(entry, index) {
  const { type, info, content, arguments: args, object: _object, ...rest } = entry;
  const event = (phase, fields) => ({ type: `${type}.${phase}`, output_index: index, ...rest, ...fields });
  const fragments = pieces(args).map((piece) => event('delta', { arguments: piece }));
  if (type === 'function.call') return fragments;
  if (type === 'tool.execution') return [event('started', { arguments: '' }), ...fragments, event('done', { info })];
  return content.flatMap((chunk, at) =>
    (chunk.type === 'text' ? pieces(chunk.text) : [chunk]).map((piece) =>
      event('delta', { content_index: at, content: piece }),
    ),
  );
}

function answer({ text, reasoning, search, calls = [] }, body, ledger) {
  demand(!search || hasSearch(body), 'The test expected a request that declares search');
  const entry = (type, fields) => ({ object: 'entry', type, id: ledger.id('entry_'), model: body.model, ...fields });
  const results = Object.fromEntries(
    (search?.results ?? []).map((page) => [ledger.id(), { ...page, source: 'brave' }]),
  );
  const content = [
    reasoning && { type: 'thinking', thinking: [{ type: 'text', text: reasoning }] },
    text && { type: 'text', text },
    text && search?.results[0] && { type: 'tool_reference', tool: 'web_search', ...search.results[0] },
  ].filter(Boolean);
  const outputs = [
    search &&
      entry('tool.execution', {
        name: 'web_search',
        function: 'web_search',
        arguments: JSON.stringify({ query: search.query }),
        info: { result: JSON.stringify(results) },
      }),
    content.length > 0 && entry('message.output', { role: 'assistant', content }),
    ...calls.map(({ name, args }) =>
      entry('function.call', { tool_call_id: ledger.id(), name, arguments: JSON.stringify(args) }),
    ),
  ].filter(Boolean);
  const counts = search
    ? { prompt_tokens: 40, connector_tokens: 60, connectors: { web_search: 1 } }
    : { prompt_tokens: 100 };
  const usage = { ...counts, completion_tokens: 20, total_tokens: 120 };
  const id = { conversation_id: ledger.id('conv_') };
  return {
    events: [
      { type: 'conversation.response.started', ...id },
      ...outputs.flatMap(entryEvents),
      { type: 'conversation.response.done', usage },
    ],
    whole: { object: 'conversation.response', ...id, outputs, usage },
  };
}

export const conversations = {
  route: /^\/v1\/conversations$/,
  error: (message) => ({ object: 'Error', message, code: 3000 }),
  check,
  answer,
};
