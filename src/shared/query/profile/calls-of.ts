import { defineLayer } from '../../analysis/layer';
import { InputError } from '../../base/input-error';
import { EVERYTHING } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { formatNumber } from '../../text/format';
import { type LocationIndex, NONE, type RegionIndex, type TimeRange } from '../../trace/definitions';
import { locationsIn, type Scope } from '../../trace/scope';
import { allocateSteps } from '../../trace/steps';
import { GrowingTable, type LocatedTable } from '../../trace/table';
import { pathsOfRegion, rawRange, runsOf } from './runs';

const callSchema = {
  /** Raw, like the duration: correcting clocks never changes a profile. */
  start: 'f64',
  ticks: 'f64',
  path: 'i32',
  /** It is a piece of a suspended call, or never finished. */
  partial: 'u8',
} as const;

/** Each location's rows are in the order of their starts. */
export type Calls = LocatedTable<typeof callSchema>;

/** About 350 MB. */
const MOST_CALLS = 16_000_000;

const steps = allocateSteps();

function findCalls(trace: Trace, region: RegionIndex, scope: Scope, most: number): Calls | null {
  const wanted = pathsOfRegion(trace, region);
  const raw = trace.withClock(null);
  const calls = new GrowingTable(callSchema);
  // A call that began before the range has no row, and ends only after all within it that have one.
  const open: number[] = [];

  const addPage = (location: LocationIndex, page: number, { from, to }: TimeRange) => {
    const { length, time, path, partial } = raw.readSteps(location, page, steps);
    for (let step = 1; step < length; step++) {
      // Of the two paths at a step, the one that is entered or left has the higher index.
      if (!wanted[Math.max(path[step], path[step - 1])]) continue;
      if (path[step] > path[step - 1]) {
        if (time[step] < from || (time[step] >= to && open.length === 0)) continue;
        const row = calls.add();
        open.push(row);
        calls.rows.start[row] = time[step];
        calls.rows.path[row] = path[step];
        calls.rows.partial[row] = partial[step];
      } else {
        const row = open.pop();
        if (row === undefined) continue;
        calls.rows.ticks[row] = time[step] - calls.rows.start[row];
        calls.rows.partial[row] |= partial[step];
      }
    }
  };

  const shown = new Set(locationsIn(trace.definitions, scope));
  const first = new Int32Array(trace.definitions.locations.length + 1);
  for (const location of trace.definitions.locations.keys()) {
    const range = rawRange(trace, location, scope.range ?? EVERYTHING);
    for (const run of shown.has(location) ? runsOf(trace, location, range.from) : []) {
      if (run.start >= range.to && open.length === 0) break;
      if (!raw.readStatistics(location, run.statistics).path.some((path) => wanted[path])) continue;
      for (let page = run.steps.first; page < run.steps.end; page++) addPage(location, page, range);
      if (calls.length > most) return null;
    }
    first[location + 1] = calls.length;
  }
  return { ...calls.finish(SharedArrayBuffer), first };
}

/** All calls of the function that is its argument, since finding them may read the whole trace. Null if too many. */
export const callsOfFunctionLayer = defineLayer({
  name: 'callsOfFunction',
  needs: {},
  options: ['argument'],
  compute: ({ trace, options }) => findCalls(trace, options.argument ?? NONE, {}, MOST_CALLS),
});

/** At least those calls of a function that begin in a scope. */
export function callsOf(trace: Trace, region: RegionIndex, scope: Scope, most = MOST_CALLS): Calls {
  const calls = findCalls(trace, region, scope, most);
  if (calls) return calls;
  throw new InputError(`This function has over ${formatNumber(most)} calls here. Zoom in, or show fewer ranks.`);
}
