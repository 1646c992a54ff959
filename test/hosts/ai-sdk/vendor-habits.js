// The test server speaks each wire in its general form. The AI SDK's providers count on habits of their own vendor,
// which these `fetch` functions add to its replies.
import { frame } from '../../vendors/index.js';

const rewriting =
  ({ whole = (body) => body, chunks }) =>
  async (url, init) => {
    const response = await fetch(url, init);
    const isStream = response.headers.get('content-type') === 'text/event-stream';
    if (!response.ok || (isStream && !chunks)) return response;
    if (!isStream) return Response.json(whole(await response.json()));
    const events = [...(await response.text()).matchAll(/^data: (\{.*)$/gm)].map(([, data]) => JSON.parse(data));
    return new Response(chunks(events).map(frame).join(''), response);
  };

/** Grok gives every output item a status. */
export const likeGrok = rewriting({
  whole: (body) => ({ ...body, output: body.output.map((item) => ({ status: 'completed', ...item })) }),
});

/** Gemini puts no empty text after a function call in a whole reply. */
export const likeGemini = rewriting({
  whole(body) {
    const { content } = body.candidates[0];
    if (content.parts.some((part) => part.functionCall))
      content.parts = content.parts.filter(({ text }) => text !== '');
    return body;
  },
});

/** Mistral and Grok stream a call in one piece, and send no chunk without a choice. */
export const withWholeCalls = rewriting({
  chunks(events) {
    const calls = [];
    return events.filter(({ choices: [choice] }) => {
      const [fragment] = choice?.delta.tool_calls ?? [];
      if (!fragment) return choice;
      if (fragment.id) calls[fragment.index] = fragment;
      else calls[fragment.index].function.arguments += fragment.function.arguments;
      return fragment.id;
    });
  },
});
