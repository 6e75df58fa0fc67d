import type { Manifest } from '../../index/manifest';
import type { Trace } from '../../index/trace';
import type { LocationIndex, RegionIndex } from '../../trace/definitions';
import { allocateSteps } from '../../trace/steps';
import { GrowingTable, type LocatedTable } from '../../trace/table';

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

const steps = allocateSteps();

function addCalls(raw: Trace, location: LocationIndex, wanted: Uint8Array, calls: GrowingTable<typeof callSchema>) {
  const { pages } = raw.blockOf(location);
  const runs = raw.pagesOf(location, 'statistics');
  const open: number[] = [];
  let firstPage = raw.pagesOf(location, 'steps').first;
  for (let run = runs.first; run < runs.end; firstPage += pages.stepPages[run++]) {
    if (!raw.readStatistics(location, run).path.some((path) => wanted[path])) continue;
    for (let page = firstPage; page < firstPage + pages.stepPages[run]; page++) {
      const { length, time, path, partial } = raw.readSteps(location, page, steps);
      for (let step = 1; step < length; step++) {
        // Of the two paths at a step, the one that is entered or left has the higher index.
        if (!wanted[Math.max(path[step], path[step - 1])]) continue;
        const entering = path[step] > path[step - 1];
        const row = entering ? calls.add() : (open.pop() ?? 0);
        const { rows } = calls;
        if (entering) {
          open.push(row);
          rows.start[row] = time[step];
          rows.path[row] = path[step];
          rows.partial[row] = partial[step];
        } else {
          rows.ticks[row] = time[step] - rows.start[row];
          rows.partial[row] |= partial[step];
        }
      }
    }
  }
}

const latest = new WeakMap<Manifest, { region: RegionIndex; calls: Calls }>();

/** All calls of a function. Finding them may read the whole trace, so those of the latest one are kept for the next zoom. */
export function callsOf(trace: Trace, region: RegionIndex): Calls {
  const kept = latest.get(trace.manifest);
  if (kept?.region === region) return kept.calls;
  const { locations } = trace.definitions;
  const wanted = Uint8Array.from(trace.callTree.region, (own) => Number(own === region));
  const table = new GrowingTable(callSchema);
  const first = new Int32Array(locations.length + 1);
  const raw = trace.withClock(null);
  for (const location of locations.keys()) {
    addCalls(raw, location, wanted, table);
    first[location + 1] = table.length;
  }
  const calls = { ...table.view(), first };
  latest.set(trace.manifest, { region, calls });
  return calls;
}
