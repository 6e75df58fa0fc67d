import { Option } from 'commander';
import type { Setting } from '../../shared/text/settings';
import { optionParser } from './options';

export const flagOf = (name: string) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** Values stay text, but are checked at once. A list may be given in parts. */
export function settingOption(name: string, { takes, help, initial, parse }: Setting<unknown>): Option {
  const description = help + (initial && ` (default: ${initial})`);
  if (takes === null) return new Option(flagOf(name), description);
  return new Option(`${flagOf(name)} <${takes}>`, description).argParser((text, before?: string) =>
    Array.isArray(optionParser(parse)(text)) && before ? `${before},${text}` : text,
  );
}
