// The client that OpenCLI's agent takes, driven here by a small loop of the same kind.
//   WEBREACH_MODEL=claude-sonnet-5-5 node examples/opencli.js "When is the next spring tide?"
import { createOpenCliClient } from 'webreach/opencli';

const client = createOpenCliClient();
const messages = [
  { role: 'user', parts: [{ type: 'text', text: process.argv[2] ?? 'When is the next spring tide?' }] },
];

async function run({ id, name, args }) {
  const outcome = await client.tools.find((tool) => tool.name === name)?.execute(args);
  return { type: 'function_result', id, name, result: outcome?.error ?? outcome?.output ?? 'No such tool.' };
}

for (let turn = 0; turn < 12; turn++) {
  const parts = [];
  for await (const event of client.stream(messages, 'Answer briefly.', client.tools)) {
    if (event.type === 'text') process.stdout.write(event.text);
    if (event.type === 'text' || event.type === 'function_call') parts.push(event);
  }
  const calls = parts.filter((part) => part.type === 'function_call');
  if (calls.length === 0) break;
  messages.push({ role: 'model', parts }, { role: 'user', parts: await Promise.all(calls.map(run)) });
}
console.log();
