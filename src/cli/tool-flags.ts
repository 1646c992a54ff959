import { type Command, Option } from 'commander';
import type { JsonObject } from '../core/json.js';
import type { Field } from '../tools/arguments.js';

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
