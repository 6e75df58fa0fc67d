import { firstAtLeast } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { asPaged, type PagedTable } from '../../trace/paged-table';
import { allocateTable, type Table } from '../../trace/table';
import { pathsWithRole } from '../matching/call-roles';
import type { Tables } from '../matching/communication';
import { locationOfRow } from '../matching/rows';
import type { Threading } from '../threading/threading-layer';
import type { Waits } from '../waits/waits';

/**
 * By task. `running` leaves out the time in which it was suspended or waiting, and `overhead` is that of creating and
 * fetching it. It first ran in `firstRun`, or NONE.
 */
const taskMeasureSchema = { running: 'f64', overhead: 'f64', firstRun: 'i32' } as const;

export type TaskMeasures = Table<typeof taskMeasureSchema>;

const stretchSchema = { start: 'time', end: 'time' } as const;

/** How much of [from, to] a location's waits or runs cover. */
function covered(
  { first, start, end }: PagedTable<typeof stretchSchema>,
  location: LocationIndex,
  from: Ticks,
  to: Ticks,
): number {
  let ticks = 0;
  const last = first[location + 1];
  for (let row = end.firstAbove(from, first[location], last); row < last && start.get(row) < to; row++)
    ticks += Math.min(end.get(row), to) - Math.max(start.get(row), from);
  return ticks;
}

export function measureTasks(
  trace: Trace,
  { calls, records }: Tables,
  { tasks, runs }: Threading,
  waits: Waits,
): TaskMeasures {
  const measures = allocateTable(taskMeasureSchema, tasks.length, SharedArrayBuffer);
  const { running, overhead, firstRun } = measures;
  firstRun.fill(NONE);
  const creates = pathsWithRole(trace, 'taskCreate');
  const fetches = pathsWithRole(trace, 'barrier', 'implicitBarrier', 'taskWait');

  for (let location = 0; location + 1 < runs.first.length; location++) {
    for (let run = runs.first[location]; run < runs.first[location + 1]; run++) {
      const task = runs.task[run];
      running[task] += runs.end[run] - runs.start[run] - covered(waits, location, runs.start[run], runs.end[run]);
      if (firstRun[task] === NONE || runs.start[run] < runs.start[firstRun[task]]) firstRun[task] = run;
    }
  }

  const stretchesOfRuns = asPaged(stretchSchema, runs);
  for (let task = 0; task < tasks.length; task++) {
    const creation = records.call.get(tasks.create[task]);
    if (creates[calls.path.get(creation)]) {
      // The runtime may run the task at once, inside the call that creates it.
      const location = locationOfRow(calls, creation);
      const inner = firstAtLeast(runs.start, calls.enter.get(creation), runs.first[location], runs.first[location + 1]);
      const started = inner < runs.first[location + 1] ? runs.start[inner] : Infinity;
      const inside =
        started < calls.leave.get(creation)
          ? covered(stretchesOfRuns, location, started, calls.leave.get(creation))
          : 0;
      overhead[task] = calls.leave.get(creation) - calls.enter.get(creation) - inside;
    }
    const run = firstRun[task];
    const fetch = records.call.get(runs.record[run]);
    if (!fetches[calls.path.get(fetch)]) continue;
    const location = locationOfRow(runs, run);
    const free = Math.max(calls.enter.get(fetch), run > runs.first[location] ? runs.end[run - 1] : -Infinity);
    overhead[task] += runs.start[run] - free - covered(waits, location, free, runs.start[run]);
  }
  return measures;
}
