import { asArray, asObject, type JsonObject } from '../../../core/json.js';
import { type AssistantTurn, type Turn, unlessEmpty, type Wire, type WireRequest } from '../wire.js';

// Google's documented stand-in for a call that Gemini did not make.
const FOREIGN_SIGNATURE = 'skip_thought_signature_validator';

function storedParts(turn: Turn): JsonObject[] {
  return turn.role === 'assistant' ? asArray(asObject(turn.payload).parts).map(asObject) : [];
}

function modelParts(turn: AssistantTurn): JsonObject[] {
  if (turn.payload !== undefined) return storedParts(turn);
  const calls = turn.calls.map(({ id, name, arguments: args }) => ({
    functionCall: { id, name, args },
    thoughtSignature: FOREIGN_SIGNATURE,
  }));
  return [...(turn.text.trim() ? [{ text: turn.text }] : []), ...calls];
}

function history({ turns }: WireRequest): JsonObject[] {
  const contents: { role: string; parts: JsonObject[] }[] = [];
  const partsOf = (turn: Turn): JsonObject[] => {
    if (turn.role === 'user') return [{ text: turn.text }];
    if (turn.role === 'assistant') return modelParts(turn);
    // Older models give their calls no id, and then the response has none either.
    const ids = contents.at(-1)?.parts.map((part) => asObject(part.functionCall).id) ?? [];
    return turn.outputs.map(({ id, name, text, isError }) => ({
      functionResponse: {
        ...(ids.includes(id) && { id }),
        name,
        response: isError ? { error: text } : { output: text },
      },
    }));
  };
  for (const turn of turns) {
    const role = turn.role === 'assistant' ? 'model' : 'user';
    const parts = partsOf(turn);
    const last = contents.at(-1);
    if (last?.role === role) last.parts.push(...parts);
    else if (parts.length > 0) contents.push({ role, parts });
  }
  return contents;
}

const declareFunction: Wire['declareFunction'] = ({ name, description, parameters }) => ({
  name,
  description,
  parametersJsonSchema: parameters,
});

export const geminiRequests: Omit<Wire, 'createReader'> = {
  path: (basePath, { model }) =>
    `${basePath.replace(/\/v1(beta)?$/, '')}/v1beta/models/${encodeURIComponent(model)}:streamGenerateContent`,
  query: { alt: 'sse' },
  history,
  declareFunction,
  buildBody(request) {
    const { system, turns, functions, searchTools, maxOutputTokens } = request;
    const declarations = functions.length > 0 ? [{ functionDeclarations: functions.map(declareFunction) }] : [];
    // Search parts in the history need the flag that produced them, even once search is off.
    const replaysSearch = turns.flatMap(storedParts).some((part) => part.toolCall);
    return {
      contents: history(request),
      systemInstruction: system ? { parts: [{ text: system }] } : undefined,
      tools: unlessEmpty([...searchTools, ...declarations]),
      toolConfig: replaysSearch ? { includeServerSideToolInvocations: true } : undefined,
      generationConfig: maxOutputTokens ? { maxOutputTokens } : undefined,
    };
  },
  isPayload: (payload) => Array.isArray(asObject(payload).parts),
};
