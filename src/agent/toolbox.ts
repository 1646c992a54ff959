import { abortable, throwIfAborted } from '../core/deadline.js';
import { messageOf } from '../core/errors.js';
import { isObject, type JsonObject } from '../core/json.js';
import { cutText } from '../core/text.js';
import { resultLimit } from '../models/context-window.js';
import type { ToolCall } from '../models/events.js';
import { readTools, webToolNames } from '../models/offer.js';
import { invalidOption } from '../models/options.js';
import type { Target } from '../models/target.js';
import type { FunctionSpec } from '../models/wires/wire.js';
import type { ToolResult } from '../tools/tool.js';

/** A function of the caller's that `ask` offers and runs. */
export interface AskTool extends FunctionSpec {
  /** It changes nothing, so plan mode keeps it. */
  readOnly?: boolean;
  /**
   * Gives text, `{ text, isError }`, or any other value, which the model gets as JSON. If it throws, the model gets
   * the error's message.
   */
  execute(args: JsonObject, options: { signal: AbortSignal }): unknown;
}

/** The tools of one question, and the rules for running them. */
export interface Toolbox {
  /** What may be offered. Plan mode leaves out the rest. */
  tools: AskTool[];
  /** The name of `websearch`, unless no backend is on. */
  searchName?: string;
  /** Why the call must not run, if so. Asking counts a search toward `maxUses`. */
  admit(call: ToolCall, offered: readonly string[]): string | undefined;
  /** Rejects only on cancellation. */
  execute(call: ToolCall, signal: AbortSignal): Promise<ToolResult>;
}

// An object with further fields is data, all of which the model should see. Only a web tool's result has more.
function isResult(value: unknown): value is Partial<ToolResult> {
  if (!isObject(value) || typeof value.text !== 'string') return false;
  const { text: _text, isError, ...rest } = value;
  const isWebField = ([name, field]: [string, unknown]): boolean =>
    name === 'code' ? isError === true && typeof field === 'string' : /^(search|page)$/.test(name) && isObject(field);
  return Object.entries(rest).every((entry) => isError !== undefined && isWebField(entry));
}

function toResult(value: unknown): ToolResult {
  if (isResult(value)) return { ...value, text: value.text || '(no output)', isError: value.isError === true };
  return { text: (typeof value === 'string' ? value : JSON.stringify(value)) || '(no output)', isError: false };
}

export function createToolbox(
  target: Target,
  given: readonly AskTool[],
  webTools: readonly AskTool[],
  readOnly: boolean,
): Toolbox {
  const own = readTools(given);
  for (const { name, execute } of own) {
    if (typeof execute !== 'function') throw invalidOption(`The execute of the tool ${name}`, 'a function', execute);
  }
  const tools = readTools([...own.filter((tool) => !readOnly || tool.readOnly === true), ...webTools]);
  const { websearch, webfetch } = webToolNames(target);
  const { maxUses = Number.POSITIVE_INFINITY, recency } = target.options;
  let searches = 0;

  function argumentsFor({ name, arguments: args }: ToolCall): JsonObject {
    const copy = structuredClone(args);
    if (name === websearch && recency) copy.recency = recency;
    const tooLarge = Number(copy.maxCharacters) > (resultLimit(target) ?? Number.POSITIVE_INFINITY);
    if ((name === websearch || name === webfetch) && tooLarge) delete copy.maxCharacters;
    return copy;
  }

  return {
    tools,
    searchName: tools.find(({ name }) => name === websearch)?.name,
    admit({ name, malformed }, offered) {
      if (!offered.includes(name)) {
        const isWithheld = own.some((tool) => tool.name === name) && !tools.some((tool) => tool.name === name);
        if (isWithheld) return `${name} was not run: in plan mode only read-only tools are available.`;
        return `There is no tool named ${cutText(name, 80)}. The tools are: ${offered.join(', ') || 'none'}.`;
      }
      if (malformed !== undefined) {
        return `${name} was not run: its arguments must be a JSON object, but were ${cutText(malformed, 200)}`;
      }
      if (name !== websearch || ++searches <= maxUses) return undefined;
      return `The limit of ${maxUses} searches is reached. Answer with what you have found.`;
    },
    async execute(call, signal) {
      const tool = tools.find(({ name }) => name === call.name) as AskTool;
      try {
        throwIfAborted(signal);
        return toResult(await abortable(Promise.resolve(tool.execute(argumentsFor(call), { signal })), signal));
      } catch (error) {
        throwIfAborted(signal);
        return { text: `${call.name} failed: ${messageOf(error)}`, isError: true };
      }
    },
  };
}
