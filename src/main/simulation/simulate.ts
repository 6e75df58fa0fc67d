import { machineOf, simulateRequest } from '../../shared/simulation/skeleton/request';
import type { SkeletonRequest } from '../../shared/simulation/skeleton/runs';
import { parseSettings, setupOf } from '../../shared/simulation/skeleton/settings';
import type { Simulation } from '../../shared/simulation/skeleton/simulation';

export interface SkeletonOrder {
  request: SkeletonRequest;
  /** A user's own code, instead of a built-in skeleton. It is no part of a request, so no viewer can have code run. */
  module?: { path: string; parameters: Record<string, string> };
}

export async function simulate({ request, module }: SkeletonOrder): Promise<Simulation> {
  if (!module) return simulateRequest(request);
  const setup = setupOf(parseSettings(request.settings), await machineOf(request), module.parameters);
  return (await import('./skeleton-module')).simulateModule(module.path, setup);
}
