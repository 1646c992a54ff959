import { WebreachError } from '../../core/errors.js';
import { asObject, isObject, type JsonObject } from '../../core/json.js';
import { oneLine } from '../../core/text.js';
import { callsOf, type Message } from './message.js';

type Kind = 'a string' | 'a string or absent' | 'an object' | 'a list';

const IS: Record<Kind, (value: unknown) => boolean> = {
  'a string': (value) => typeof value === 'string',
  'a string or absent': (value) => value == null || typeof value === 'string',
  'an object': isObject,
  'a list': Array.isArray,
};

const SOURCE_FIELDS: Record<string, Kind> = { url: 'a string', title: 'a string or absent' };

// A part of any other type comes from a later release. It is kept and otherwise ignored.
const PART_FIELDS = new Map<unknown, Record<string, Kind>>([
  ['text', { text: 'a string' }],
  ['search', { id: 'a string', queries: 'a list' }],
  ['source', SOURCE_FIELDS],
  ['tool-call', { id: 'a string', name: 'a string', arguments: 'an object' }],
]);

function invalid(path: string, problem: string): WebreachError {
  return new WebreachError('invalid_argument', `${path} ${problem}`);
}

function expectFields(value: unknown, path: string, fields: Record<string, Kind>): JsonObject {
  if (!isObject(value)) throw invalid(path, 'must be an object.');
  for (const [name, kind] of Object.entries(fields)) {
    if (!IS[kind](value[name])) throw invalid(`${path}.${name}`, `must be ${kind}.`);
  }
  return value;
}

function readContent(content: unknown, path: string): string {
  if (typeof content === 'string') return content;
  if (!Array.isArray(content)) throw invalid(path, 'must be a string.');
  const texts = content.map((block, index) => {
    const { type, text } = asObject(block);
    if (type === 'text' && typeof text === 'string') return text;
    throw invalid(`${path}[${index}]`, "must be { type: 'text', text }. No other content is supported.");
  });
  return texts.join('\n\n');
}

function readAssistant(message: JsonObject, path: string): JsonObject {
  if (message.tool_calls)
    throw invalid(`${path}.tool_calls`, "is OpenAI's format. Give each call as a tool-call part.");
  if (message.parts === undefined) {
    return { role: 'assistant', parts: [{ type: 'text', text: readContent(message.content, `${path}.content`) }] };
  }
  expectFields(message, path, { parts: 'a list' });
  for (const [index, part] of (message.parts as unknown[]).entries()) {
    expectFields(part, `${path}.parts[${index}]`, { type: 'a string', ...PART_FIELDS.get(asObject(part).type) });
  }
  if (message.origin != null) {
    expectFields(message.origin, `${path}.origin`, { vendor: 'a string', wire: 'a string', model: 'a string' });
  }
  return message;
}

function readTool(message: JsonObject, path: string): JsonObject {
  expectFields(message, path, { callId: 'a string', content: 'a string' });
  if (message.sources == null) return message;
  expectFields(message, path, { sources: 'a list' });
  for (const [index, source] of (message.sources as unknown[]).entries()) {
    expectFields(source, `${path}.sources[${index}]`, SOURCE_FIELDS);
  }
  return message;
}

function readMessage(value: unknown, path: string): unknown {
  const message = expectFields(value, path, { role: 'a string' });
  if (message.role === 'assistant') return readAssistant(message, path);
  if (message.role === 'tool') return readTool(message, path);
  if (message.role === 'user') {
    const content = readContent(message.content ?? message.parts, `${path}.content`);
    if (!content.trim()) throw invalid(`${path}.content`, 'is empty.');
    return { ...message, content };
  }
  const hint = /^(system|developer)$/.test(String(message.role)) ? ' Give a system prompt as the system option.' : '';
  throw invalid(`${path}.role`, `must be user, assistant or tool, not "${oneLine(String(message.role), 40)}".${hint}`);
}

/** Checks a conversation that comes from a caller or a file. The input is left as it is. */
export function readMessages(input: unknown): Message[] {
  if (!Array.isArray(input)) throw invalid('messages', 'must be a list, such as done.messages of an earlier call.');
  const messages = Array.from(input, (value, index) => readMessage(value, `messages[${index}]`) as Message);
  let unanswered = new Set<string>();
  for (const [index, message] of messages.entries()) {
    if (message.role !== 'tool') unanswered = new Set(callsOf(message).map((call) => call.id));
    else if (!unanswered.delete(message.callId)) {
      throw invalid(
        `messages[${index}]`,
        'is a tool result, but the reply before it has no open call with its callId.',
      );
    }
  }
  return messages;
}
