import { InputError } from '../../base/input-error';
import type { Machine } from '../machine';
import { builtIns } from './built-in';
import { skeletonOf } from './loop-program';
import type { SkeletonRequest } from './runs';
import { parseSettings, setupOf } from './settings';
import { Simulation } from './simulation';

export async function machineOf({ machine }: SkeletonRequest): Promise<Machine | undefined> {
  return machine && (await import('../machine-file')).parseMachine(machine.text, machine.name);
}

export async function simulateRequest(request: SkeletonRequest): Promise<Simulation> {
  const { skeleton, settings: texts } = request;
  const machine = await machineOf(request);
  if (typeof skeleton === 'string') {
    if (!Object.hasOwn(builtIns, skeleton)) throw new InputError(`There is no built-in skeleton named ${skeleton}.`);
    const settings = parseSettings(texts);
    return new Simulation(builtIns[skeleton].make(settings), setupOf(settings, machine));
  }
  const program = (await import('./skeleton-file')).parseSkeleton(skeleton);
  const settings = parseSettings({
    ...texts,
    ranks: texts.ranks ?? String(program.grid.ranks),
    iterations: texts.iterations ?? String(program.iterations),
  });
  return new Simulation(skeletonOf(program, settings.ranks), setupOf(settings, machine));
}
