import { formatPage, type PrintablePage } from '../tools/page-text.js';
import { printJson, printText } from './output.js';

export interface OutputFlags {
  json?: boolean;
  plain?: boolean;
}

export function printPage(
  page: PrintablePage,
  maxCharacters: number | undefined,
  { json, plain = false }: OutputFlags,
): void {
  const askFor = (offset: number): string => `run the same command with --offset ${offset}`;
  if (json) printJson(page);
  else printText(formatPage(page, { maxCharacters, plain, askFor }));
}
