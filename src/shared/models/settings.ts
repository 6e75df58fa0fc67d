import { InputError } from '../input-error';
import { parseNamed } from '../simulation/quantities';
import type { Setting } from '../simulation/skeleton/settings';
import { plainNumber } from './inputs/collector';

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

export function amount(text: string): number {
  const value = plainNumber(text.normalize('NFKC').trim());
  if (value > 0) return value;
  throw new InputError('Give a number above 0, with a decimal point if any, such as 0.3 or 8e9.');
}

export function setting<Value>(
  label: string,
  takes: string,
  initial: string,
  parse: (text: string) => Value,
  help: string,
): Setting<Value> {
  return { label, takes, initial, parse, help };
}

export const optional = <Value>(label: string, takes: string, parse: (text: string) => Value, help: string) =>
  setting(label, takes, '', (text) => (text.trim() ? parse(text) : undefined), help);
