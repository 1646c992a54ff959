// The web for OpenAI's client. The same lines serve Chat Completions, and any server that the client points at.
//   OPENAI_API_KEY=... node examples/openai-sdk.js "When is the next spring tide?"
import OpenAI from 'openai';
import { webFor } from 'webreach/sdk';

const client = new OpenAI();
const params = { model: 'gpt-5.6-terra', input: process.argv[2] ?? 'When is the next spring tide?' };
const { text, sources } = await webFor(client).run(params, (request) => client.responses.create(request));

console.log(`${text}\n`);
for (const source of sources) console.log(source.url);
