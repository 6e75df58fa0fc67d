import { efficiencyLayer, efficiencyOf } from '../../analysis/efficiency/efficiency';
import { phasesLayer } from '../../analysis/efficiency/phases';
import { defineQuery } from '../../analysis/layer';
import type { Scope } from '../scope';

/** Without a range, it covers the time between MPI_Init and MPI_Finalize. */
export const efficiency = defineQuery({
  needs: { phases: phasesLayer, ofRun: efficiencyLayer },
  run({ trace, phases: { whole, main }, ofRun }, { range, ranks }: Scope) {
    if (!range && !ranks) return ofRun;
    const { from, to } = range ?? main;
    return efficiencyOf(trace, { from: Math.max(from, whole.from), to: Math.min(to, whole.to) }, ranks);
  },
});
