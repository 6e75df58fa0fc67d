import { defineQuery } from '../../analysis/layer';
import { EVERYTHING } from '../../index/path-totals';
import { correctedTime } from '../../trace/clock-map';
import { type Marker, NONE } from '../../trace/definitions';
import type { Scope } from '../../trace/scope';
import { rankMask } from '../../trace/scope';

/** The markers that touch the range, on the trace's clock. `index` is a marker's place in the definitions. */
export const markersIn = defineQuery({
  needs: {},
  run({ trace }, { range = EVERYTHING, ranks = null }: Scope): (Marker & { index: number })[] {
    const { markers, locations } = trace.definitions;
    const shown = rankMask(trace.definitions, ranks);
    return markers.flatMap((marker, index) => {
      const { location, duration } = marker;
      if (location !== NONE && !shown[locations[location].rank]) return [];
      const time = location === NONE ? marker.time : correctedTime(trace.clock, location, marker.time);
      return time <= range.to && time + duration >= range.from ? [{ ...marker, time, index }] : [];
    });
  },
});
