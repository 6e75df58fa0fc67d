import { firstAbove, firstAtLeast } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { RecordKind } from '../../trace/tables';
import { pathsWithRole } from '../matching/call-roles';
import type { Tables } from '../matching/communication';
import { type Groups, groupRows, locationOfRow } from '../matching/rows';
import type { Threading } from '../threading/threading-layer';
import type { LooseWaits } from './loose-waits';
import { Pattern } from './waits';

/**
 * Waits in OpenMP barriers and taskwaits. A thread runs tasks in there, so it can wait in each gap between them:
 *
 *     enter ░░░░░ task ░░ task ░░░░░░░░ leave
 *               ↑      ↑             ↑ the last thread arrives, or the last task ends
 *               the next task is created, or another that it depends on ends
 *
 * The rest of a gap goes to fetching a task that was ready. That is overhead, and no other thread's fault.
 */
export class BarrierWaits {
  private readonly implicit: Uint8Array;
  private readonly insideTask: Uint8Array;
  /** The records of completed tasks by rank and time, with their times. */
  private readonly completions: Groups;
  private readonly completionTimes: Float64Array;

  constructor(
    private readonly trace: Trace,
    private readonly tables: Tables,
    private readonly threading: Threading,
    private readonly waits: LooseWaits,
  ) {
    const { records } = tables;
    const { processes, locations } = trace.definitions;
    this.implicit = pathsWithRole(trace, 'implicitBarrier');
    this.insideTask = pathsWithRole(trace, 'task');
    for (let path = 1; path < trace.callTree.length; path++)
      this.insideTask[path] |= this.insideTask[trace.callTree.parent[path]];
    this.completions = groupRows(
      records,
      records.time,
      threading.tasks.length > 0 ? processes : [],
      processes.length,
      (record) =>
        records.kind[record] === RecordKind.taskComplete ? locations[locationOfRow(records, record)].rank : NONE,
    );
    this.completionTimes = Float64Array.from(this.completions.rows, (record) => records.time[record]);
  }

  find(): void {
    const { calls } = this.tables;
    const { arrivals, barriers, stays, tasks } = this.threading;
    for (let arrival = 0; arrival < arrivals.length; arrival++) {
      const call = arrivals.call[arrival];
      const barrier = arrivals.barrier[arrival];
      const pattern = this.implicit[calls.path[call]] ? Pattern.ompImplicitBarrier : Pattern.ompExplicitBarrier;
      this.findIn(
        call,
        pattern,
        stays.begin[arrivals.stay[arrival]],
        barriers.lastCall[barrier],
        barriers.firstLeave[barrier],
      );
    }
    if (tasks.length === 0) return;
    const taskWaits = pathsWithRole(this.trace, 'taskWait');
    for (let call = 0; call < calls.length; call++)
      if (taskWaits[calls.path[call]]) this.findIn(call, Pattern.ompTaskWait, NONE, NONE, calls.leave[call]);
  }

  /** `lastCall` is the last arrival at a barrier, and `released` the time by which it had opened. */
  private findIn(call: number, pattern: number, operation: number, lastCall: number, released: Ticks): void {
    const { calls, records } = this.tables;
    const { runs, tasks } = this.threading;
    const location = locationOfRow(calls, call);
    const endedBy = (record: number, start: Ticks) =>
      this.waits.add(call, pattern, operation, locationOfRow(records, record), records.time[record], 0, start);

    let start = calls.enter[call];
    // Switching away from an explicit task suspends its calls, so only those of the implicit task hold other tasks.
    const end = this.insideTask[calls.path[call]] ? 0 : runs.first[location + 1];
    for (let run = firstAtLeast(runs.start, start, runs.first[location], end); run < end; run++) {
      if (runs.start[run] >= calls.leave[call]) break;
      const create = tasks.create[runs.task[run]];
      const cause = records.time[create] > start ? create : this.lastCompletion(location, start, runs.start[run]);
      if (cause !== NONE && records.time[cause] <= runs.start[run]) endedBy(cause, start);
      start = runs.end[run];
    }

    const completion = this.lastCompletion(location, start, released);
    if (completion !== NONE && (lastCall === NONE || records.time[completion] > calls.enter[lastCall]))
      endedBy(completion, start);
    else if (lastCall !== NONE)
      this.waits.add(call, pattern, operation, locationOfRow(calls, lastCall), calls.enter[lastCall], 0, start);
  }

  /** The record of the last task that the location's process completed in (from, to], or NONE. */
  private lastCompletion(location: LocationIndex, from: Ticks, to: Ticks): number {
    const { first, rows } = this.completions;
    const { rank } = this.trace.definitions.locations[location];
    const last = firstAbove(this.completionTimes, to, first[rank], first[rank + 1]) - 1;
    return last >= first[rank] && this.completionTimes[last] > from ? rows[last] : NONE;
  }
}
