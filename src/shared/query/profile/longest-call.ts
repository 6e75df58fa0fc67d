import { defineQuery } from '../../analysis/layer';
import { EVERYTHING } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import type { PathIndex } from '../../trace/call-tree';
import { correctedTime, rawTime } from '../../trace/clock-map';
import { type LocationIndex, NONE, type RegionIndex, type TimeRange } from '../../trace/definitions';
import { locationsIn, type Scope } from '../scope';
import { type Calls, callsOf } from './calls-of';

export const placeSchema = { location: 'i32', from: 'time', to: 'time', depth: 'i32' } as const;

/** Where a call lies in the timeline. */
export interface CallPlace extends TimeRange {
  location: LocationIndex;
  depth: number;
}

export function callPlace(
  trace: Trace,
  { start, ticks, path }: Calls,
  location: LocationIndex,
  row: number,
): CallPlace {
  return {
    location,
    from: correctedTime(trace.clock, location, start[row]),
    to: correctedTime(trace.clock, location, start[row] + ticks[row]),
    depth: trace.callTree.depth[path[row]],
  };
}

/** The call of a function, or of one of its paths, that fills the most of the range. */
export const longestCall = defineQuery({
  needs: {},
  run({ trace }, choice: Scope & { region: RegionIndex; path?: PathIndex }): CallPlace | null {
    const calls = callsOf(trace, choice.region);
    const { first, start, ticks, path } = calls;
    const { range = EVERYTHING } = choice;
    let best = { location: NONE, row: NONE, ticks: -1 };
    for (const location of locationsIn(trace.definitions, choice)) {
      const [from, to] = [rawTime(trace.clock, location, range.from), rawTime(trace.clock, location, range.to)];
      for (let row = first[location]; row < first[location + 1] && start[row] < to; row++) {
        const inside = Math.min(to, start[row] + ticks[row]) - Math.max(from, start[row]);
        if (inside < 0 || inside <= best.ticks || (choice.path !== undefined && path[row] !== choice.path)) continue;
        best = { location, row, ticks: inside };
      }
    }
    return best.row === NONE ? null : callPlace(trace, calls, best.location, best.row);
  },
});
