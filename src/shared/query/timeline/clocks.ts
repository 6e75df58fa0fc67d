import { phasesLayer } from '../../analysis/efficiency/phases';
import { defineQuery } from '../../analysis/layer';
import type { Extent } from '../../index/manifest';
import type { ClockMap } from '../../trace/clock-map';
import { unshared } from './unshared';

/** The map that a viewer applies to the raw times in its tiles. */
export const viewerClocks = defineQuery({
  needs: {},
  run: ({ trace: { clock } }, _: Record<string, never>): ClockMap | null => clock && unshared(clock),
});

/** The whole run and its main part on corrected clocks, or null if the clocks are as recorded. */
export const correctedExtent = defineQuery({
  needs: { phases: phasesLayer },
  run: ({ trace, phases }, _: Record<string, never>): Extent | null => trace.clock && phases,
});
