import { demand, demandOnly, demandPortable, demandUnique, pieces } from './ledger.js';

const MESSAGE_FIELDS = [
  'role',
  'content',
  'name',
  'tool_calls',
  'tool_call_id',
  'reasoning_content',
  'refusal',
  'annotations',
];
const hasKimiSearch = ({ tools = [] }) => tools.some((tool) => tool.function?.name === '$web_search');
const isMistral = ({ model }) => model.includes('stral');

function checkTools(body) {
  const { model, tools = [] } = body;
  demandUnique(
    tools.map((tool) => tool.function?.name ?? tool.type),
    'function name is duplicated',
  );
  demand(body.tools === undefined || tools.length > 0, "Invalid 'tools': empty array");
  demand(!tools.some((tool) => tool.type === 'web_search'), "Invalid value: 'web_search'");
  demandPortable(tools);
  demand(!body.web_search_options || model.includes('-search-'), 'Web search options not supported with this model.');
  demand(tools.length === 0 || !model.includes('-search-'), 'tools is not supported in this model');
  demand(
    tools.length === 0 || !/gemma3|no-tools/.test(model),
    `registry.ollama.ai/library/${model} does not support tools`,
  );
  demand(
    !hasKimiSearch(body) || body.thinking?.type === 'disabled',
    'thinking is enabled but reasoning_content is missing',
  );
  demand(!isMistral(body) || !body.stream_options, 'stream_options: Extra inputs are not permitted');
}

function checkAssistant(message, following, body) {
  const calls = message.tool_calls ?? [];
  demand(message.content || calls.length > 0, 'Assistant message must have either content or tool_calls');
  if (body.model.startsWith('kimi') && calls.length > 0 && body.thinking?.type !== 'disabled') {
    demand('reasoning_content' in message, 'thinking is enabled but reasoning_content is missing');
  }
  if (body.model.startsWith('deepseek') && body.tools) {
    demand(
      'reasoning_content' in message,
      'The `reasoning_content` in the thinking mode must be passed back to the API.',
    );
  }
  const end = following.findIndex((next) => next.role !== 'tool');
  const results = end < 0 ? following : following.slice(0, end);
  demand(results.length === calls.length, 'Not the same number of function calls and responses');
  for (const { id, function: called } of calls) {
    const result = results.find((next) => next.tool_call_id === id);
    demand(result, `tool_call_id ${id} did not have a response message`);
    demand(
      !isMistral(body) || /^[a-z\d]{9}$/i.test(id),
      `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`,
    );
    demand(JSON.parse(called.arguments), 'Failed to parse tool call arguments as JSON');
    if (called.name !== '$web_search') continue;
    demand(body.model.startsWith('kimi'), 'Invalid function name: $web_search');
    demand(result.content === called.arguments, 'The search was not echoed');
  }
}

function check(body) {
  const { messages } = body;
  checkTools(body);
  demand(['user', 'tool'].includes(messages.at(-1).role), 'Expected last role User or Tool');
  for (const [index, message] of messages.entries()) {
    const before = messages[index - 1]?.role;
    demandOnly(message, MESSAGE_FIELDS, 'Extra inputs are not permitted');
    demand(
      message.role !== 'tool' || before === 'assistant' || before === 'tool',
      'A tool message must follow tool_calls',
    );
    demand(message.role !== 'tool' || !/gemma3|no-tools/.test(body.model), 'Conversation roles must alternate');
    demand(
      message.role !== 'user' || (before !== 'tool' && before !== 'user'),
      `Unexpected role 'user' after role '${before}'`,
    );
    if (message.role === 'assistant') checkAssistant(message, messages.slice(index + 1), body);
  }
}

// Kimi's first round only calls `$web_search`. OpenAI's and OpenRouter's searches show as annotations.
function searchFields({ text = '', search }, body, ledger) {
  if (!search) return {};
  if (hasKimiSearch(body)) {
    const args = JSON.stringify({ search_result: { search_id: ledger.id() }, usage: { total_tokens: 7946 } });
    const call = {
      id: ledger.id('t-web_search-'),
      type: 'builtin_function',
      function: { name: '$web_search', arguments: args },
    };
    return { content: '', calls: [call] };
  }
  if (body.web_search_options) {
    const [{ url, title }] = search.results;
    const content = `${text} ([${title}](${url}))`;
    const span = { start_index: [...text].length + 1, end_index: [...content].length };
    return { content, annotations: [{ type: 'url_citation', url_citation: { url, title, ...span } }] };
  }
  demand(
    body.tools?.some((tool) => tool.type === 'openrouter:web_search'),
    'The test expected a request that declares search',
  );
  const annotations = search.results.map((page) => ({
    type: 'url_citation',
    url_citation: { ...page, start_index: 0, end_index: 0 },
  }));
  return { annotations };
}

// Mistral and Grok send a call whole.
function callFragments(call, index, body) {
  if (isMistral(body) || body.model.startsWith('grok')) return [{ ...call, index }];
  const { name, arguments: json } = call.function;
  const rest = pieces(json).map((piece) => ({ index, function: { arguments: piece } }));
  return [{ ...call, index, function: { name, arguments: '' } }, ...rest];
}

function answer(step, body, ledger) {
  const { content = step.text ?? '', annotations, calls: searches = [] } = searchFields(step, body, ledger);
  const calls = (step.calls ?? []).map(({ name, args }) => ({
    id: ledger.id(isMistral(body) ? '' : 'call_'),
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  }));
  calls.unshift(...searches);
  const head = { id: ledger.id('chatcmpl-'), created: 1, model: body.model };
  const finish = calls.length > 0 ? 'tool_calls' : 'stop';
  const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };
  const chunk = (delta, reason = null) => ({
    ...head,
    object: 'chat.completion.chunk',
    choices: [{ index: 0, delta, finish_reason: reason }],
  });
  const events = [
    chunk({ role: 'assistant', content: '' }),
    ...pieces(step.reasoning).map((piece) => chunk({ reasoning_content: piece })),
    ...pieces(content).map((piece) => chunk({ content: piece })),
    ...calls.flatMap((call, index) => callFragments(call, index, body)).map((part) => chunk({ tool_calls: [part] })),
    { ...chunk({ annotations }, finish), ...(isMistral(body) && { usage }) },
    ...(body.stream_options?.include_usage ? [{ ...chunk({}), choices: [], usage }] : []),
    'data: [DONE]\n\n',
  ];
  const message = {
    role: 'assistant',
    content,
    reasoning_content: step.reasoning,
    annotations,
    ...(calls.length > 0 && { tool_calls: calls }),
  };
  return {
    events,
    whole: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason: finish }], usage },
  };
}

export const chat = {
  route: /^(\/v1)?\/chat\/completions$/,
  error: (message) => ({ error: { message, type: 'invalid_request_error' } }),
  check,
  answer,
};
