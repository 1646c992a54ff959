// The expected facts of each recording. `found` counts the distinct URLs in search results, `searches` the billed
// searches, and for Gemini `citations` counts span-source pairs and `distinctSpans` its supports.
const native = (model, more) => ({ model, search: 'native', ...more });
const client = (model, more) => ({ model, search: 'client', ...more });

export const MODELS = {
  // A pause is left standing, so that each file is measured alone.
  claude: native('claude-haiku-4-5', { maxContinuations: 0 }),
  gemini: native('gemini-3.5-flash'),
  gpt: native('gpt-5.5'),
  gptSearch: native('gpt-4o-mini-search-preview'),
  grok: native('grok-4.3'),
  qwen: native('qwen3.8-max'),
  qwenChat: native('qwen3.8-max', { wire: 'chat' }),
  kimi: native('kimi-k3'),
  kimiOlder: native('kimi-k2.5', { maxContinuations: 0 }),
  mistral: native('mistral-small-latest'),
  mistralChat: client('mistral-small-latest', { wire: 'chat' }),
  deepseek: client('deepseek-flash'),
  deepseekResponses: client('deepseek-v4-flash', { wire: 'responses' }),
  ollama: client('ollama/qwen3'),
  llamacpp: client('compatible/local'),
  openrouter: native('openrouter/deepseek/deepseek-chat'),
};

const NO_SEARCH = { searchCalls: 0, sources: 0, citations: 0, searches: 0, grounded: false };
const BERLIN = ['weather', { latitude: '52.5200', longitude: '13.4050' }];
const SAN_FRANCISCO = ['weather', { location: 'San Francisco' }];

// biome-ignore format: a table reads best with one row a line
export const REPLIES = [
  ['anthropic/search-replay.1.sse', 'claude', { searchCalls: 1, found: 10, citations: 2, text: 73, results: 1, searches: 1, stop: 'end' }],
  ['anthropic/search-replay.2.json', 'claude', { ...NO_SEARCH, text: 3, stop: 'end' }],
  ['anthropic/search-thinking.sse', 'claude', { searchCalls: 2, found: 20, citations: 7, text: 1335, results: 2, searches: 2, stop: 'end' }],
  ['anthropic/pause-turn.1.sse', 'claude', { searchCalls: 11, found: 90, citations: 0, text: 166, results: 10, searches: 10, calls: 0, stop: 'paused' }],
  ['anthropic/pause-turn.2.sse', 'claude', { searchCalls: 4, found: 44, citations: 19, text: 3064, results: 5, searches: 5, stop: 'end' }],
  ['anthropic/mixed-deferred-search.json', 'claude', { searchCalls: 0, found: 9, citations: 2, text: 437, results: 1, searches: 1, stop: 'end' }],
  ['anthropic/nested-call.sse', 'claude', { ...NO_SEARCH, text: 194, calls: 0, stop: 'end' }],
  ['anthropic/function-call.1.sse', 'claude', { ...NO_SEARCH, text: 0, calls: 2, stop: 'tool_calls' }],
  ['anthropic/function-call.2.sse', 'claude', { ...NO_SEARCH, text: 28, stop: 'end' }],

  ['gemini/search-replay.1.sse', 'gemini', { queries: 1, searches: 1, sources: 5, distinctSpans: 8, citations: 9, text: 926, suggestions: true, stop: 'end' }],
  ['gemini/search-replay.2.json', 'gemini', { queries: 1, searches: 1, sources: 4, distinctSpans: 7, citations: 14, text: 873, stop: 'end' }],
  ['gemini/search-tool-parts.sse', 'gemini', { queries: 1, searches: 1, sources: 4, distinctSpans: 1, citations: 4, text: 51, stop: 'end' }],
  ['gemini/search-no-sources.sse', 'gemini', { queries: 1, searches: 1, sources: 0, citations: 0, text: 11, grounded: true, stop: 'end' }],
  ['gemini/search-multibyte.json', 'gemini', { queries: 3, searches: 3, sources: 5, distinctSpans: 7, citations: 10, text: 746, stop: 'end' }],
  ['gemini/search-and-function.1.json', 'gemini', { queries: 1, searches: 1, sources: 0, citations: 0, text: 0, calls: 1, stop: 'tool_calls' }],
  ['gemini/search-and-function.2.json', 'gemini', { queries: 1, sources: 1, citations: 1, text: 216, stop: 'end' }],
  ['gemini/function-call.1.sse', 'gemini', { ...NO_SEARCH, text: 0, calls: 1, stop: 'tool_calls' }],
  ['gemini/function-call.2.sse', 'gemini', { ...NO_SEARCH, text: 0, calls: 1, stop: 'tool_calls' }],

  ['openai/search-agentic.sse', 'gpt', { searchCalls: 2, searches: 2, found: 21, citations: 12, citedUrls: 7, text: 3645, stop: 'end' }],
  ['openai/search-sources.sse', 'gpt', { searchCalls: 1, searches: 1, found: 31, sources: 31, citations: 0, text: 11, stop: 'end' }],
  ['openai/search-replay.1.sse', 'gpt', { searchCalls: 1, searches: 1, sources: 0, citations: 0, text: 212, stop: 'end' }],
  ['openai/search-replay.2.json', 'gpt', { searchCalls: 1, searches: 1, sources: 0, citations: 0, text: 146, stop: 'end' }],
  ['openai/search-stateless.1.json', 'gpt', { searchCalls: 1, queries: 2, searches: 1, found: 0, sources: 1, spans: [[62, 138]], text: 138 }],
  ['openai/search-stateless.2.json', 'gpt', { ...NO_SEARCH, text: 2, stop: 'end' }],
  ['openai/function-call.1.sse', 'gpt', { ...NO_SEARCH, text: 52, calls: 1, stop: 'tool_calls' }],
  ['openai/function-call.2.sse', 'gpt', { ...NO_SEARCH, text: 45, stop: 'end' }],
  ['openai/chat-search.json', 'gptSearch', { citations: 3, citedUrls: 2, sources: 2, text: 676, grounded: true }],

  ['xai/web-search.json', 'grok', { searches: 2, found: 12, citedUrls: 2, spans: [[44, 90], [317, 363], [437, 481]], text: 808 }],
  ['xai/web-search-replay.json', 'grok', { ...NO_SEARCH, text: 2 }],
  ['xai/x-and-web-search.sse', 'grok', { searchCalls: 5, searches: 5, calls: 0, found: 0, sources: 20, citations: 0, text: 6304 }],
  ['xai/function-call.sse', 'grok', { calls: 1, call: BERLIN, text: 0 }],

  ['qwen/responses-web-search.sse', 'qwen', { searches: 1, queries: 2, found: 14, sources: 14, citations: 0, calls: 0, text: 1587, tokens: [4869, 557] }],
  ['qwen/chat-enable-search-ignored.sse', 'qwenChat', { ...NO_SEARCH, text: 11, reasoning: 805 }],
  ['qwen/chat-function-call.sse', 'qwenChat', { calls: 1, callId: 'call_eee11723464a4b9eb8cee71d', call: SAN_FRANCISCO, text: 0 }],

  ['kimi/older-builtin-round1.json', 'kimiOlder', { searches: 1, calls: 0, sources: 0, text: 0, tokens: [178, 1], stop: 'paused' }],
  ['kimi/older-builtin-round2.json', 'kimiOlder', { sources: 0, citations: 0, text: 1220, tokens: [8182, 1971], stop: 'end' }],

  ['mistral/conversation-web-search.abridged.json', 'mistral', { searches: 1, firstQuery: 'Ruby 3.4.0 official release announcement', sources: 3, citationEnds: [229], text: 229, tokens: [798 + 5475, 114] }],
  ['mistral/conversation-hosted-tool.sse', 'mistral', { ...NO_SEARCH, calls: 0, text: 46 }],
  ['mistral/conversation-replay.json', 'mistral', { ...NO_SEARCH, text: 46 }],
  ['mistral/chat-function-call.sse', 'mistralChat', { calls: 1, callId: 'g6fVbXS8K', call: BERLIN, text: 0 }],

  ['deepseek/chat-function-call.sse', 'deepseek', { reasoning: 191, calls: 1, call: SAN_FRANCISCO, text: 0 }],
  ['deepseek/responses-function-call.sse', 'deepseekResponses', { calls: 1, call: ['get_temperature', { city: 'Tokyo' }], text: 0 }],
  ['deepseek/responses-function-result.sse', 'deepseekResponses', { calls: 0, text: 47 }],

  ['local/ollama-function-call.sse', 'ollama', { reasoning: 439, calls: 1, call: BERLIN, text: 0, tokens: [195, 140] }],
  ['local/llamacpp-gemma4-function-call.sse', 'llamacpp', { reasoning: 423, calls: 1, call: ['square_root', { number: 132413 }], text: 0 }],
  ['local/llamacpp-gemma3-tools-dropped.json', 'llamacpp', { calls: 0, text: 29, stop: 'end' }],
  ['local/llamacpp-cut-arguments.sse', 'llamacpp', { calls: 0, stop: 'length' }],
  ['local/openrouter-web-search.sse', 'openrouter', { searches: 1, sources: 5, citations: 0, text: 90 }],
];

// biome-ignore format: a table reads best with one row a line
export const FAILURES = [
  ['anthropic/error-401.json', 'claude', { code: 'unauthorized', status: 401 }],
  ['gemini/error-400-key.json', 'gemini', { code: 'unauthorized', status: 400 }],
  ['gemini/error-429-quota.json', 'gemini', { code: 'rate_limited', retryAfterMs: 48_000 }],
  ['openai/error-quota-in-stream.sse', 'gpt', { code: 'model_error', message: /out of credit/ }],
  ['openai/error-400-chat-unsupported.json', 'gptSearch', { code: 'native_search_unavailable' }],
  ['openai/error-400-orphan-reasoning.json', 'gpt', { code: 'model_error', message: /required following item/ }],
  ['xai/bad-key.400.json', 'grok', { code: 'unauthorized', status: 400 }],
  ['kimi/responses-tool-choice.400.json', 'kimi', { code: 'model_error', message: /tool_choice/ }],
  ['local/llamacpp-context-overflow.400.json', 'llamacpp', { code: 'model_error', message: /context window/ }],
  ['local/llamacpp-no-jinja.500.json', 'llamacpp', { code: 'model_error', message: /--jinja/ }],
];

/** Recordings of APIs that webreach does not use. */
export const NOT_USED = ['gemini/interactions-search.sse', 'deepseek/responses-web-search.json'];
