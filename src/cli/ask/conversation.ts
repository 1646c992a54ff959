import { createInterface } from 'node:readline';
import { type AskOptions, ask } from '../../agent/ask.js';
import { toWebreachError } from '../../core/errors.js';
import { oneLine, stripControls } from '../../core/text.js';
import { resolveCredentials } from '../../models/credentials.js';
import type { Message } from '../../models/history/message.js';
import { planRoute } from '../../models/route.js';
import { resolveTarget } from '../../models/target.js';
import { printAnswer } from './print-answer.js';
import { painterFor } from './style.js';

const HELP = '/model NAME changes the model, /new starts afresh, and /exit or Ctrl-D leaves. Ctrl-C stops an answer.';

export interface ConversationStart {
  options: AskOptions;
  messages: Message[];
  json: boolean;
  /** Takes the conversation after each answer. */
  save(messages: Message[]): void;
}

/** Says who will answer. A wrong name or a missing key fails here, before a question has been typed. */
function introduce(options: AskOptions): string {
  const target = resolveTarget(options);
  const { route } = planRoute(target);
  resolveCredentials(target, route.wire);
  return oneLine(`${route.vendor}/${target.model}. ${route.reason}`);
}

/** Answers question after question from the terminal. A failed or stopped answer leaves the conversation as it was. */
export async function converse(start: ConversationStart): Promise<void> {
  let { options, messages } = start;
  let answering: AbortController | undefined;
  const paint = painterFor(process.stderr);
  const say = (line: string): boolean => process.stderr.write(`${paint('dim', line)}\n`);
  say(`${introduce(options)}\n${HELP}`);

  async function handle(line: string): Promise<void> {
    const [command, model] = line.split(/\s+/);
    if (command === '/new') {
      messages = [];
      say('A new conversation.');
    } else if (command === '/model') {
      // The wire and the address belonged to the earlier vendor.
      const sameVendor = !model || resolveTarget({ model }).vendor === resolveTarget(options).vendor;
      const next = {
        ...options,
        model: model ?? options.model,
        ...(!sameVendor && { wire: undefined, baseUrl: undefined }),
      };
      say(introduce(next));
      options = next;
    } else if (/^\/\w*$/.test(line)) say(HELP);
    else {
      answering = new AbortController();
      process.stderr.write('\n');
      ({ messages } = await printAnswer(
        ask({ ...options, messages, prompt: line, signal: answering.signal }),
        start.json,
      ));
      start.save(messages);
    }
  }

  const terminal = createInterface({ input: process.stdin, output: process.stderr, prompt: `${paint('bold', '>')} ` });
  let isOpen = true;
  terminal.on('close', () => {
    isOpen = false;
  });
  terminal.on('SIGINT', () => (answering ? answering.abort() : terminal.close()));
  const prompt = (): void => {
    process.stderr.write('\n');
    if (isOpen) terminal.prompt();
  };
  prompt();
  for await (const typed of terminal) {
    const line = typed.trim();
    if (line === '/exit' || line === '/quit') break;
    try {
      if (line) await handle(line);
    } catch (error) {
      const { code, message } = toWebreachError(error);
      process.stderr.write(
        `${code === 'cancelled' ? paint('dim', 'Stopped.') : paint('red', stripControls(message))}\n`,
      );
    }
    answering = undefined;
    prompt();
  }
  if (!isOpen) process.stderr.write('\n');
  terminal.close();
}
