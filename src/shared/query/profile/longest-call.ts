import { defineQuery } from '../../analysis/layer';
import { findCall } from '../../index/find-call';
import { EVERYTHING } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { type PathIndex, ROOT } from '../../trace/call-tree';
import { correctedTime } from '../../trace/clock-map';
import type { LocationIndex, RegionIndex, Ticks, TimeRange } from '../../trace/definitions';
import { locationsIn, type Scope } from '../../trace/scope';
import { allocateSteps } from '../../trace/steps';
import { pathsOfRegion, rawRange, runsOf } from './runs';

/** Where a call lies in the timeline. */
export interface CallPlace extends TimeRange {
  location: LocationIndex;
  depth: number;
}

/** From raw times. */
export function callPlace(trace: Trace, location: LocationIndex, path: PathIndex, from: Ticks, to: Ticks): CallPlace {
  return {
    location,
    from: correctedTime(trace.clock, location, from),
    to: correctedTime(trace.clock, location, to),
    depth: trace.callTree.depth[path],
  };
}

const steps = allocateSteps();

/** The call of a function, or of one of its paths, that fills the most of the range. Null if none takes any of it. */
export const longestCall = defineQuery({
  needs: {},
  run({ trace }, choice: Scope & { region: RegionIndex; path?: PathIndex }): CallPlace | null {
    const { depth, parent } = trace.callTree;
    const raw = trace.withClock(null);
    const wanted = pathsOfRegion(trace, choice.region);
    if (choice.path !== undefined) wanted.fill(0)[choice.path] = 1;
    const entered = new Map<PathIndex, Ticks>();
    let best: CallPlace | null = null;
    let bestTicks = 0;

    for (const location of locationsIn(trace.definitions, choice)) {
      const { from, to } = rawRange(trace, location, choice.range ?? EVERYTHING);
      const consider = (path: PathIndex, start: Ticks, end: Ticks) => {
        const inside = Math.min(end, to) - Math.max(start, from);
        if (inside > bestTicks) [best, bestTicks] = [callPlace(trace, location, path, start, end), inside];
      };
      const considerOpenAt = (path: PathIndex, time: Ticks) => {
        const call = findCall(raw, location, time, depth[path]);
        if (call?.path === path) consider(path, call.start, call.end);
      };

      // The calls that end in the range. A run knows the longest that ends in it, so most runs need not be read.
      for (const run of runsOf(trace, location, from)) {
        if (run.start > to) break;
        const statistics = raw.readStatistics(location, run.statistics);
        if (!statistics.path.some((path, row) => wanted[path] && statistics.longest[row] > bestTicks)) continue;
        entered.clear();
        for (let page = run.steps.first; page < run.steps.end; page++) {
          const { length, time, path } = raw.readSteps(location, page, steps);
          for (let step = 1; step < length; step++) {
            const moved = Math.max(path[step], path[step - 1]);
            if (!wanted[moved]) continue;
            const start = entered.get(moved);
            if (moved === path[step]) entered.set(moved, time[step]);
            else if (start === undefined) considerOpenAt(moved, time[step] - 0.5);
            else consider(moved, start, time[step]);
          }
        }
      }
      if (bestTicks >= to - from) break;
      // The calls that are still open at its end.
      for (let path = findCall(raw, location, to)?.path ?? ROOT; path !== ROOT; path = parent[path])
        if (wanted[path]) considerOpenAt(path, to);
    }
    return best;
  },
});
