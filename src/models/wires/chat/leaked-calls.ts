// Small models sometimes write a function call as text, in the markup of their chat template. A call is recovered
// only if it is the whole text: a model that quotes a fetched page must not be able to run a tool by doing so.
import { asObject, asString, type JsonObject, parseJson } from '../../../core/json.js';
import { parseArguments } from '../reply.js';

export interface LeakedCall {
  name: string;
  arguments: JsonObject;
}

type Found = (LeakedCall | undefined)[] | undefined;

/** What Gemma writes when it is asked about tools that its template never showed it. */
export const TOOL_CODE_FENCE = '```tool_code';

const JSON_OPENINGS = ['name', 'arguments', 'parameters', 'type', 'function'].flatMap((key) => [
  `{"${key}"`,
  `[{"${key}"`,
]);
const OPENINGS = [
  ...['', '```', '```json'].flatMap((fence) => JSON_OPENINGS.map((opening) => fence + opening)),
  ...[
    '<tool_call>',
    '<function=',
    '<|tool_call>',
    '[TOOL_CALLS]',
    '<｜tool▁calls▁begin｜>',
    '<｜DSML｜',
    TOOL_CODE_FENCE,
  ],
];

/** Whether text that starts like this could turn out to be a call. */
export function mayBeCall(text: string): boolean {
  const start = text.trimStart().slice(0, 200).replace(/\s+/g, '');
  return OPENINGS.some((opening) => opening.startsWith(start) || start.startsWith(opening));
}

function toCall(name: unknown, raw: unknown): LeakedCall | undefined {
  const args = raw === undefined ? undefined : parseArguments(raw);
  return args && typeof name === 'string' ? { name: name.trim(), arguments: args } : undefined;
}

/** The matches of `pattern`, if there is nothing but white space around them. */
function wholly(text: string, pattern: RegExp): RegExpExecArray[] | undefined {
  return text.replace(pattern, '').trim() ? undefined : [...text.matchAll(pattern)];
}

function fromJson(text: string): Found {
  return [parseJson(text)].flat().map((value) => {
    const call = asObject(asObject(value).function ?? value);
    return toCall(call.name, call.arguments ?? call.parameters);
  });
}

// In the XML forms every value is text, so one that reads as JSON is taken as JSON.
function fromXml(text: string, callPattern: RegExp, parameterPattern: RegExp): Found {
  return wholly(text, callPattern)?.map(([, name, body = '']) => {
    const entries = wholly(body, parameterPattern)?.map(({ groups = {} }) => {
      const value = groups.value?.trim() ?? '';
      return [groups.key, groups.literal ? value : (parseJson(value) ?? value)];
    });
    return toCall(name, entries && Object.fromEntries(entries));
  });
}

function fromQwenCoder(text: string): Found {
  return fromXml(
    text,
    /<function=([^>]+)>(.*?)<\/function>/gs,
    /<parameter=(?<key>[^>]+)>(?<value>.*?)<\/parameter>/gs,
  );
}

function fromToolCallTags(text: string): Found {
  return wholly(text, /<tool_call>(.*?)(?:<\/tool_call>|$)/gs)?.flatMap(
    ([, body = '']) => (body.includes('<function=') ? fromQwenCoder(body) : fromJson(body)) ?? [undefined],
  );
}

// Gemma 4 leaves keys bare and quotes strings with a token of its own.
function fromGemma(text: string): Found {
  return wholly(text, /<\|tool_call>call:([^{]+)(\{.*?\})<tool_call\|>/gs)?.map(([, name, body = '']) => {
    const pieces = body.split('<|"|>');
    const json = pieces.map((piece, at) => (at % 2 ? JSON.stringify(piece) : piece.replace(/([\w-]+)\s*:/g, '"$1":')));
    return toCall(name, json.join(''));
  });
}

function fromMistral(text: string): Found {
  const [, ...calls] = text.split('[TOOL_CALLS]');
  return calls.flatMap((call) => {
    const named = /^([\w.\s-]+)\[ARGS\](.*)$/s.exec(call);
    return named ? [toCall(named[1], named[2])] : fromJson(call);
  });
}

function fromDeepSeek(text: string): Found {
  const inner = text.replace(/^<｜tool▁calls▁begin｜>|<｜tool▁calls▁end｜>$/g, '');
  return wholly(inner, /<｜tool▁call▁begin｜>(.*?)<｜tool▁sep｜>(.*?)<｜tool▁call▁end｜>/gs)?.map(
    ([, head, body = '']) => {
      // Before V3.1 the name came after the separator, and the arguments in a fence.
      const older = head === 'function' ? /^(\S+)\s+```json(.*)```\s*$/s.exec(body) : undefined;
      return older ? toCall(older[1], older[2]) : toCall(head, body);
    },
  );
}

function fromDsml(text: string): Found {
  return fromXml(
    text.replace(/^<｜DSML｜\w*calls>|<\/｜DSML｜\w*calls>$/g, ''),
    /<｜DSML｜invoke name="([^"]+)">(.*?)<\/｜DSML｜invoke>/gs,
    /<｜DSML｜parameter name="(?<key>[^"]+)"(?:(?<literal> string="true")|[^>]*)>(?<value>.*?)<\/｜DSML｜parameter>/gs,
  );
}

const PARSERS: [opening: string, parse: (text: string) => Found][] = [
  ['<tool_call>', fromToolCallTags],
  ['<function=', fromQwenCoder],
  ['<|tool_call>', fromGemma],
  ['[TOOL_CALLS]', fromMistral],
  ['<｜tool▁calls▁begin｜>', fromDeepSeek],
  ['<｜DSML｜', fromDsml],
  ['```', (text) => fromJson(asString(/^```(?:json)?(.*)```$/s.exec(text)?.[1]) ?? '')],
];

/** The calls that `text` wholly consists of, if every one names an offered function. */
export function recoverCalls(text: string, offered: readonly string[]): LeakedCall[] | undefined {
  const trimmed = text.trim();
  const parse = PARSERS.find(([opening]) => trimmed.startsWith(opening))?.[1] ?? fromJson;
  const calls = parse(trimmed) ?? [];
  const isOffered = (call: LeakedCall | undefined): call is LeakedCall => offered.some((name) => name === call?.name);
  return calls.length > 0 && calls.every(isOffered) ? calls : undefined;
}
