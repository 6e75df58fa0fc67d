import { phasesLayer } from '../efficiency/phases';
import { measureNeeds } from '../iterations/measures';
import type { Input } from '../layer';
import { wavesLayer } from '../waves/waves-layer';

export const runNeeds = { ...measureNeeds, phases: phasesLayer, found: wavesLayer };

/** One of the two runs, with its analysis. */
export type Run = Input<typeof runNeeds>;
