import { InputError } from '../../input-error';
import type { SkeletonRequest } from '../runs';
import { builtIns } from './built-in';
import { parseSettings, setupOf } from './settings';
import { Simulation } from './simulation';

export function simulateBuiltIn({ skeleton, settings: texts, machine }: SkeletonRequest): Simulation {
  if (!Object.hasOwn(builtIns, skeleton)) throw new InputError(`There is no built-in skeleton named ${skeleton}.`);
  const settings = parseSettings(texts);
  return new Simulation(builtIns[skeleton].make(settings), setupOf(settings, machine));
}
