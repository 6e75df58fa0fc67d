import { criticalPathLayer } from '../critical-path/critical-path-layer';
import { phasesLayer } from '../efficiency/phases';
import { measureNeeds } from '../iterations/measures';
import type { Input } from '../layer';
import { partnersLayer } from '../waves/partners-layer';
import { wavesLayer } from '../waves/waves-layer';

export const runNeeds = {
  ...measureNeeds,
  phases: phasesLayer,
  found: wavesLayer,
  path: criticalPathLayer,
  partners: partnersLayer,
};

/** One of the two runs, with its analysis. */
export type Run = Input<typeof runNeeds>;
