import { accessSync, constants, existsSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, WebreachError } from '../../core/errors.js';
import { asObject } from '../../core/json.js';
import { oneLine } from '../../core/text.js';
import type { Message } from '../../models/history/message.js';
import { readMessages } from '../../models/history/validate.js';

/** Runs `work` on the file that `path` stands for, so that a symbolic link stays one. */
function whileSaving(path: string, work: (file: string) => void): void {
  try {
    work(existsSync(path) ? realpathSync(path) : path);
  } catch (error) {
    const problem = oneLine(messageOf(error));
    throw new WebreachError('invalid_config', `The conversation cannot be saved in ${oneLine(path)}: ${problem}`);
  }
}

/** The conversation in a file. One that is missing or empty starts a new conversation. */
export function loadHistory(path: string): Message[] {
  // Found out now, this costs no answer.
  whileSaving(path, (file) => accessSync(dirname(file), constants.W_OK));
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    return text.trim() ? readMessages(JSON.parse(text)) : [];
  } catch (error) {
    if (asObject(error).code === 'ENOENT') return [];
    const problem = oneLine(messageOf(error), 300);
    throw new WebreachError(
      'unreadable_file',
      `${oneLine(path)} is not a saved conversation in UTF-8 JSON: ${problem}`,
    );
  }
}

/** Replaces the file in one step, so that a crash cannot leave half a conversation. */
export function saveHistory(path: string, messages: readonly Message[]): void {
  whileSaving(path, (file) => {
    const draft = `${file}.${process.pid}.tmp`;
    writeFileSync(draft, `${JSON.stringify(messages, undefined, 2)}\n`, { mode: 0o600 });
    renameSync(draft, file);
  });
}
