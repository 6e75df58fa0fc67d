import { efficiencyLayer, efficiencyOf } from '../../analysis/efficiency/efficiency';
import { phasesLayer } from '../../analysis/efficiency/phases';
import { timeSpent } from '../../analysis/efficiency/useful-time';
import { defineQuery } from '../../analysis/layer';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import type { Scope } from '../../trace/scope';

/** Without a range, it covers the time between MPI_Init and MPI_Finalize, unless it `ratesWholeTrace`. */
export const efficiency = defineQuery({
  needs: { waits: waitsLayer, phases: phasesLayer, ofRun: efficiencyLayer },
  run({ trace, waits, phases: { whole, rated }, ofRun }, { range, ranks }: Scope) {
    const ratesWholeTrace = rated.from === whole.from && rated.to === whole.to;
    if (!range && !ranks) return { ...ofRun, ratesWholeTrace };
    const { from, to } = range && !trace.definitions.isProfile ? range : rated;
    const withinRun = { from: Math.max(from, whole.from), to: Math.min(to, whole.to) };
    return { ...efficiencyOf(trace, timeSpent(trace, waits, withinRun, ranks)), ratesWholeTrace };
  },
});
