import { basename } from 'node:path';
import { type Machine, MOST_MACHINE_BYTES } from '../../shared/simulation/machine';
import { readText } from './text-file';

export async function readMachine(path: string): Promise<Machine> {
  const { parseMachine } = await import('../../shared/simulation/machine-file');
  return parseMachine(readText(path, MOST_MACHINE_BYTES), basename(path));
}
