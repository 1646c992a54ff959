import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { messageOf, WebreachError } from '../../core/errors.js';
import { asObject } from '../../core/json.js';
import { oneLine } from '../../core/text.js';
import type { Message } from '../../models/history/message.js';
import { readMessages } from '../../models/history/validate.js';

/** The conversation in a file. One that is missing or empty starts a new conversation. */
export function loadHistory(path: string): Message[] {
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
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, `${JSON.stringify(messages, undefined, 2)}\n`, { mode: 0o600 });
    renameSync(draft, path);
  } catch (error) {
    throw new WebreachError('invalid_config', `The conversation could not be saved: ${oneLine(messageOf(error))}`);
  }
}
