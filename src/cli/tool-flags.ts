import { type Command, Option } from 'commander';
import { messageOf, WebreachError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { type Field, type Fields, parseArguments } from '../tools/arguments.js';

function toOption(name: string, field: Field): Option {
  const flag = `--${name.replace(/[A-Z]|_/g, (letter) => (letter === '_' ? '-' : `-${letter.toLowerCase()}`))}`;
  switch (field.kind) {
    case 'boolean':
      return new Option(flag, field.description);
    case 'domains':
      return new Option(`${flag.replace(/s$/, '')} <domain>`, `${field.description} Repeat for more.`).argParser(
        (domain: string, earlier: string[] | undefined) => [...(earlier ?? []), domain],
      );
    case 'choice':
      return new Option(`${flag} <${field.choices.join('|')}>`, field.description);
    default:
      return new Option(`${flag} <${field.kind === 'integer' ? 'n' : 'text'}>`, field.description);
  }
}

/** Gives `command` a kebab-case flag for each optional field, and returns a reader of their values, still unchecked. */
export function addToolFlags(command: Command, fields: Readonly<Record<string, Field>>): () => JsonObject {
  const options = Object.entries(fields)
    .filter(([, field]) => !field.required)
    .map(([name, field]) => [name, toOption(name, field)] as const);
  for (const [, option] of options) command.addOption(option);
  return () =>
    Object.fromEntries(options.map(([name, option]) => [name, command.getOptionValue(option.attributeName())]));
}

/** Checks the flags' values as a tool would, and names the flag in any error. */
export function parseFlags<Arguments>(fields: Fields<Arguments>, values: JsonObject): Arguments {
  const withFlag = (text: string, name: string): string => {
    const field = fields[name as keyof Arguments];
    return field.required ? text : `${text} (${toOption(name, field).long})`;
  };
  try {
    return parseArguments(fields, values);
  } catch (error) {
    throw new WebreachError('invalid_argument', messageOf(error).replace(/^Argument '(\w+)'/, withFlag));
  }
}
