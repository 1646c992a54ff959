// One question to any model, with sources.
//   WEBREACH_MODEL=ollama/qwen3 node examples/ask.js "When is the next spring tide?"
import { ask } from 'webreach';

for await (const event of ask({ prompt: process.argv[2] ?? 'When is the next spring tide?' })) {
  if (event.type === 'route') console.error(`Search: ${event.mode}`);
  if (event.type === 'text') process.stdout.write(event.text);
  if (event.type === 'done') console.log(`\n\n${event.sources.map((source) => source.url).join('\n')}`);
}
