import { InputError } from '../../shared/input-error';
import type { SkeletonRequest } from '../../shared/simulation/runs';
import { builtIns } from '../../shared/simulation/skeleton/built-in';
import { parseSettings, setupOf } from '../../shared/simulation/skeleton/settings';
import { Simulation } from '../../shared/simulation/skeleton/simulation';

export interface SkeletonOrder {
  request: SkeletonRequest;
  /** A user's own code, instead of a built-in skeleton. It is no part of a request, so no viewer can have code run. */
  module?: { path: string; parameters: Record<string, string> };
}

export async function simulate({ request, module }: SkeletonOrder): Promise<Simulation> {
  const settings = parseSettings(request.settings);
  const setup = setupOf(settings, request.machine, module?.parameters);
  if (module) return (await import('./skeleton-module')).simulateModule(module.path, setup);
  if (!Object.hasOwn(builtIns, request.skeleton))
    throw new InputError(`There is no built-in skeleton named ${request.skeleton}.`);
  return new Simulation(builtIns[request.skeleton].make(settings), setup);
}
