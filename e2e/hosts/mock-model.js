// A model on four wires. It calls our `websearch` once if it is offered, and then ends its turn.
const QUERY = { query: 'tide tables' };
const ARGUMENTS = JSON.stringify(QUERY);

/** Each wire lists a request's functions, and gives the events of a turn that makes `call` or, without one, ends. */
const WIRES = {
  '/messages': {
    functions: (body) => body.tools ?? [],
    events: (call) => [
      {
        type: 'message_start',
        message: {
          id: crypto.randomUUID(),
          role: 'assistant',
          content: [],
          usage: { input_tokens: 1, output_tokens: 1 },
        },
      },
      {
        type: 'content_block_start',
        index: 0,
        content_block: call
          ? { type: 'tool_use', id: 'toolu_1', name: call.name, input: {} }
          : { type: 'text', text: '' },
      },
      {
        type: 'content_block_delta',
        index: 0,
        delta: call ? { type: 'input_json_delta', partial_json: ARGUMENTS } : { type: 'text_delta', text: 'Done.' },
      },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 1 } },
      { type: 'message_stop' },
    ],
  },
  '/responses': {
    functions: (body) =>
      (body.tools ?? []).flatMap((tool) => tool.tools?.map(({ name }) => ({ name, namespace: tool.name })) ?? tool),
    events: (call) => [
      {
        type: 'response.output_item.done',
        item: call
          ? {
              type: 'function_call',
              call_id: 'call_1',
              name: call.name,
              namespace: call.namespace,
              arguments: ARGUMENTS,
            }
          : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] },
      },
      { type: 'response.completed', response: { id: 'resp_1' } },
    ],
  },
  '/chat/completions': {
    functions: (body) => (body.tools ?? []).map((tool) => tool.function),
    events(call) {
      const delta = call
        ? { tool_calls: [{ index: 0, id: 'call_1', function: { name: call.name, arguments: ARGUMENTS } }] }
        : { content: 'Done.' };
      return [{ choices: [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }] }];
    },
  },
  ':streamGenerateContent': {
    functions: (body) => (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []),
    events(call) {
      const part = call ? { functionCall: { name: call.name, args: QUERY } } : { text: 'Done.' };
      return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
    },
  },
};

const fullName = ({ namespace, name = '' }) => (namespace ? `${namespace}.${name}` : name);

/** A handler for `startServer`. It adds the name of every function that it is offered to the set `offered`. */
export function mockModel(offered) {
  let hasCalled = false;
  return (_request, response, { url, json }) => {
    const wire = Object.entries(WIRES).find(([ending]) => url.split('?')[0].endsWith(ending))?.[1];
    if (!wire || !json) return response.writeHead(404).end();

    const functions = wire.functions(json);
    for (const each of functions) offered.add(fullName(each));
    const call = hasCalled ? undefined : functions.find((each) => /web[_.]+websearch$/.test(fullName(each)));
    hasCalled ||= call !== undefined;

    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of wire.events(call)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  };
}
