import { InputError } from '../base/input-error';
import { parseCount, parseNamed } from './quantities';

/** One flag of the command, and one field of the form. */
export interface Setting<Value> {
  label: string;
  help: string;
  /** As a user would type it. */
  initial: string;
  parse(text: string): Value;
  /** What the flag takes, or null for a switch. */
  takes: string | null;
  choices?: readonly string[];
}

export type SettingList = Record<string, Setting<unknown>>;
/** As typed. A missing one has its initial value. */
export type Texts<List extends SettingList> = Partial<Record<keyof List, string>>;
export type Values<List extends SettingList> = { [Name in keyof List]: ReturnType<List[Name]['parse']> };

export function valuesOf<List extends SettingList>(list: List, texts: Texts<List> = {}): Values<List> {
  const entries = Object.entries(list).map(([name, { label, initial, parse }]) => [
    name,
    parseNamed(label, texts[name] ?? initial, parse),
  ]);
  return Object.fromEntries(entries);
}

export const setting = <Value>(
  label: string,
  takes: string,
  initial: string,
  parse: (text: string) => Value,
  help: string,
): Setting<Value> => ({
  label,
  takes,
  initial,
  parse,
  help,
});
export const count = (label: string, initial: number, least: number, most: number | undefined, help: string) =>
  setting(label, 'N', String(initial), (text) => parseCount(text, least, most), help);
export const optional = <Value>(label: string, takes: string, parse: (text: string) => Value, help: string) =>
  setting(label, takes, '', (text) => (text.trim() ? parse(text) : undefined), help);
export const list = <Value>(label: string, takes: string, parse: (text: string) => Value, help: string) =>
  setting(
    label,
    takes,
    '',
    (text) =>
      text
        .split(/[,;]/)
        .filter((part) => part.trim())
        .map(parse),
    help,
  );
export const toggle = (label: string, help: string): Setting<boolean> => ({
  label,
  takes: null,
  initial: '',
  parse: Boolean,
  help,
});

export function choice<Choice extends string>(
  label: string,
  choices: readonly Choice[],
  help: string,
): Setting<Choice> {
  const parse = (text: string) => {
    const chosen = choices.find((each) => each === text.trim().toLowerCase());
    if (!chosen) throw new InputError(`Choose from ${choices.join(', ')}.`);
    return chosen;
  };
  return { ...setting(label, choices.join('|'), choices[0], parse, help), choices };
}
