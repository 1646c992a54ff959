import { text } from 'node:stream/consumers';
import { ask } from '../../agent/ask.js';
import { WebreachError } from '../../core/errors.js';
import type { Message } from '../../models/history/message.js';
import { resolveTarget } from '../../models/target.js';
import { capBytes } from '../../net/response.js';
import { oneShotOptions } from '../one-shot.js';
import { converse } from './conversation.js';
import { type AskFlags, toAskOptions } from './flags.js';
import { loadHistory, saveHistory } from './history-file.js';
import { printAnswer } from './print-answer.js';

// About a million tokens, which is more than any model takes.
const QUESTION_BYTES = 4 * 1024 * 1024;

async function readPipedQuestion(): Promise<string> {
  const question = await text(capBytes(process.stdin, QUESTION_BYTES)).catch(() => {
    throw new WebreachError('invalid_argument', 'Standard input must be a question of at most 4 MiB.');
  });
  if (question.includes('\0')) throw new WebreachError('invalid_argument', 'Standard input must be UTF-8 text.');
  return question.replaceAll('\r\n', '\n');
}

export async function runAsk(words: string[], flags: AskFlags): Promise<void> {
  const { history, json = false } = flags;
  const options = { ...oneShotOptions(), ...toAskOptions(flags) };
  // Wrong usage is reported before anything waits on standard input.
  resolveTarget(options);
  const messages = history ? loadHistory(history) : [];
  const save = (all: Message[]): void => (history ? saveHistory(history, all) : undefined);
  if (words.length === 0 && process.stdin.isTTY) return converse({ options, messages, json, save });

  const prompt = (words.length === 0 || words.join() === '-' ? await readPipedQuestion() : words.join(' ')).trim();
  if (!prompt) throw new WebreachError('invalid_argument', 'Give a question, as an argument or on standard input.');
  const done = await printAnswer(ask({ ...options, messages, prompt }), json);
  save(done.messages);
}
