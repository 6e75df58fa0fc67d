import { criticalPathLayer } from '../critical-path/critical-path-layer';
import { deviceTimeLayer } from '../device-time/device-time-layer';
import { deviceWorkLayer } from '../devices/device-work-layer';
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
  deviceTime: deviceTimeLayer,
  deviceWork: deviceWorkLayer,
};

/** One of the two runs, with its analysis. */
export type Run = Input<typeof runNeeds>;
