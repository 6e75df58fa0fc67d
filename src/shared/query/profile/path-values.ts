import { addPathTotals, EVERYTHING, emptyTotals, type PathTotals } from '../../index/path-totals';
import { addProfileMetric } from '../../index/profile-metrics';
import type { Trace } from '../../index/trace';
import type { Definitions, LocationIndex } from '../../trace/definitions';
import { locationsIn, type Scope } from '../../trace/scope';
import { totalsIn } from './function-profile';

export interface ProfileScope extends Scope {
  /** The names of functions to leave out. */
  hidden?: string[];
}

export interface MetricScope extends ProfileScope {
  /** One of a profile's `counters`, to take the place of time. */
  metric?: number;
}

/** By region: 1 unless it is hidden. */
export function shownRegions({ regions }: Definitions, { hidden }: ProfileScope): Uint8Array {
  const names = new Set(hidden);
  return Uint8Array.from(regions, ({ name }) => Number(!names.has(name)));
}

/** By path: the calls, and the exclusive ticks or the metric. Dividing by `perUnit` gives seconds or the metric's unit. */
export function pathValues(trace: Trace, scope: MetricScope): Required<PathTotals> & { perUnit: number } {
  const totals = totalsIn(trace, scope);
  if (scope.metric === undefined) return { ...totals, perUnit: trace.definitions.ticksPerSecond };
  totals.exclusive.fill(0);
  for (const location of locationsIn(trace.definitions, scope))
    addProfileMetric(trace, location, scope.metric, totals.exclusive);
  return { ...totals, perUnit: 1 };
}

/** Visits the exclusive ticks of each location in each path that took any and is not hidden. */
export function forEachTime(
  trace: Trace,
  scope: ProfileScope,
  visit: (location: LocationIndex, region: number, ticks: number) => void,
): void {
  const { length, region } = trace.callTree;
  const shown = shownRegions(trace.definitions, scope);
  const totals = emptyTotals(trace.callTree);
  const { exclusive } = totals;
  for (const location of locationsIn(trace.definitions, scope)) {
    addPathTotals(trace, location, scope.range ?? EVERYTHING, totals);
    for (let path = 1; path < length; path++) {
      if (exclusive[path] === 0) continue;
      if (shown[region[path]]) visit(location, region[path], exclusive[path]);
      exclusive[path] = 0;
    }
  }
}
