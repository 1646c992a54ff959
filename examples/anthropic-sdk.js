// The web in a loop of your own, around Anthropic's client, streamed.
//   ANTHROPIC_API_KEY=... node examples/anthropic-sdk.js "When is the next spring tide?"
import Anthropic from '@anthropic-ai/sdk';
import { webFor } from 'webreach/sdk';

const client = new Anthropic();
const web = webFor(client);
const messages = [{ role: 'user', content: process.argv[2] ?? 'When is the next spring tide?' }];

let turn;
do {
  const request = web.prepare({ model: 'claude-sonnet-5-5', max_tokens: 4096, messages });
  const stream = client.messages.stream(request).on('text', (text) => process.stdout.write(text));
  turn = await web.read(request, await stream.finalMessage());
  messages.push(...turn.messages);
} while (turn.next);

console.log('\n');
for (const source of turn.sources) console.log(source.url);
