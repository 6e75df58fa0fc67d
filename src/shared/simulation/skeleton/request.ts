import { InputError } from '../../base/input-error';
import { builtIns } from './built-in';
import type { SkeletonRequest } from './runs';
import { parseSettings, setupOf } from './settings';
import { Simulation } from './simulation';

export function simulateBuiltIn({ skeleton, settings: texts, machine }: SkeletonRequest): Simulation {
  if (!Object.hasOwn(builtIns, skeleton)) throw new InputError(`There is no built-in skeleton named ${skeleton}.`);
  const settings = parseSettings(texts);
  return new Simulation(builtIns[skeleton].make(settings), setupOf(settings, machine));
}
