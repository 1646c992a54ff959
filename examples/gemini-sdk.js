// The web for Google's client.
//   GEMINI_API_KEY=... node examples/gemini-sdk.js "When is the next spring tide?"
import { GoogleGenAI } from '@google/genai';
import { webFor } from 'webreach/sdk';

const client = new GoogleGenAI({});
const params = { model: 'gemini-flash-latest', contents: process.argv[2] ?? 'When is the next spring tide?' };
const answer = await webFor(client).run(params, (request) => client.models.generateContent(request));

// An application must also show answer.searchSuggestions, which is HTML: Google's terms require it.
console.log(`${answer.text}\n`);
for (const source of answer.sources) console.log(source.title ?? source.url);
