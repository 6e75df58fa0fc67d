import { type Machine, MOST_MACHINE_BYTES } from '../../shared/simulation/machine';
import { readTextFile } from './text-file';

export async function readMachine(path: string): Promise<Machine> {
  const { parseMachine } = await import('../../shared/simulation/machine-file');
  const { name, text } = readTextFile(path, MOST_MACHINE_BYTES);
  return parseMachine(text, name);
}
