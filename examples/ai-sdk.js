// The web for a model of the AI SDK. Swap the provider, and nothing else changes.
//   ANTHROPIC_API_KEY=... node examples/ai-sdk.js "When is the next spring tide?"
import { anthropic } from '@ai-sdk/anthropic';
import { generateText, stepCountIs } from 'ai';
import { webSources, webTools } from 'webreach/ai-sdk';

const prompt = process.argv[2] ?? 'When is the next spring tide?';
const model = anthropic('claude-sonnet-5-5');
const { text, steps } = await generateText({ model, tools: webTools(model), stopWhen: stepCountIs(8), prompt });

console.log(`${text}\n`);
for (const source of webSources(steps)) console.log(source.url);
