import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import { MOST_PROCESSOR_BYTES, type Processor } from '../../../shared/models/counters/processors';
import type { Hardware } from '../../../shared/models/hardware/figures';
import type { SettingList } from '../../../shared/text/settings';
import { readMachine } from '../../simulation/machine-file';
import { readText } from '../../simulation/text-file';
import { settingOption } from '../setting-option';

export function takeSettings(command: Command, list: SettingList): Command {
  for (const [name, setting] of Object.entries(list)) command.addOption(settingOption(name, setting));
  return command;
}

export function givenSettings(list: SettingList, options: object): Record<string, string> {
  const given = Object.entries(options).filter(([name]) => Object.hasOwn(list, name));
  return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
}

export interface HardwareOptions {
  machine?: string;
  processor?: string;
  json?: boolean;
}

export const machineOption = () => new Option('--machine <FILE>', 'a machine in YAML, as for "simulate"');
export const processorOption = () => new Option('--processor <FILE>', 'counter formulas of your own, in YAML');

export async function readProcessor(path: string | undefined): Promise<Processor | null> {
  if (path === undefined) return null;
  const { parseProcessor } = await import('../../../shared/models/counters/processor-file');
  return parseProcessor(readText(path, MOST_PROCESSOR_BYTES), basename(path));
}

export async function hardwareOf(options: HardwareOptions, figures: SettingList = {}): Promise<Hardware> {
  return {
    machine: options.machine === undefined ? null : await readMachine(options.machine),
    processor: await readProcessor(options.processor),
    figures: givenSettings(figures, options),
  };
}
