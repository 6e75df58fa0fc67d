import { criticalPathLayer } from '../critical-path/critical-path-layer';
import { deviceTimeLayer } from '../device-time/device-time-layer';
import { deviceWorkLayer } from '../devices/device-work-layer';
import { handOffsLayer } from '../devices/hand-offs-layer';
import { phasesLayer } from '../efficiency/phases';
import { measureNeeds } from '../iterations/measures';
import type { Input } from '../layer';
import { messageCountsLayer } from '../matching/message-counts';
import { partnersLayer } from '../waves/partners-layer';
import { wavesLayer } from '../waves/waves-layer';

export const runNeeds = {
  ...measureNeeds,
  counts: messageCountsLayer,
  phases: phasesLayer,
  found: wavesLayer,
  path: criticalPathLayer,
  partners: partnersLayer,
  deviceTime: deviceTimeLayer,
  deviceWork: deviceWorkLayer,
  handOffs: handOffsLayer,
};

/** One of the two runs, with its analysis. */
export type Run = Input<typeof runNeeds>;
