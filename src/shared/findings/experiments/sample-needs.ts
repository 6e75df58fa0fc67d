import { phasesLayer } from '../../analysis/efficiency/phases';
import { iterationsLayer } from '../../analysis/iterations/iterations-layer';
import type { Input } from '../../analysis/layer';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { waitsLayer } from '../../analysis/waits/waits-layer';

export const sampleNeeds = {
  communication: communicationLayer,
  iterations: iterationsLayer,
  phases: phasesLayer,
  waits: waitsLayer,
};

/** The run that a sample is taken from. */
export type Sampled = Input<typeof sampleNeeds>;
