import { firstAbove, firstAtLeast } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { type CallIndex, type RecordIndex, RecordKind } from '../../trace/tables';
import { markPaths, pathsWithRole } from '../matching/call-roles';
import type { Tables } from '../matching/communication';
import { type Groups, groupRows, locationOfRow } from '../matching/rows';
import type { Threading } from '../threading/threading-layer';
import type { CallSteps } from './call-steps';
import type { UnorderedWaits } from './unordered-waits';
import { Pattern, WaitFlag } from './waits';

/**
 * Waits in OpenMP barriers, taskwaits and taskgroups. A thread runs tasks in there, so it can wait in each gap between them:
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
    private readonly waits: UnorderedWaits,
    private readonly steps: CallSteps,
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
        records.kind.get(record) === RecordKind.taskComplete ? locations[locationOfRow(records, record)].rank : NONE,
    );
    this.completionTimes = Float64Array.from(this.completions.rows, (record) => records.time.get(record));
  }

  find(): void {
    const { calls } = this.tables;
    const { arrivals, barriers, stays, tasks } = this.threading;
    const idle = tasks.length === 0 && this.insideTask.includes(1) ? this.findIdleSince() : null;
    for (let arrival = 0; arrival < arrivals.length; arrival++) {
      const call = arrivals.call[arrival];
      const barrier = arrivals.barrier[arrival];
      const pattern = this.implicit[calls.path.get(call)] ? Pattern.ompImplicitBarrier : Pattern.ompExplicitBarrier;
      const begin = stays.begin[arrivals.stay[arrival]];
      if (idle) {
        const last = idle.lastArrival[barrier];
        const cause = stays.location[arrivals.stay[last]];
        this.waits.add(call, pattern, begin, cause, idle.since[last], WaitFlag.inferred, idle.since[arrival]);
      } else this.findIn(call, pattern, begin, barriers.lastCall[barrier], barriers.firstLeave[barrier]);
    }
    if (tasks.length === 0) return;
    const taskWaits = pathsWithRole(this.trace, 'taskWait');
    const groups = markPaths(this.trace, ({ name }) => /task ?group/i.test(name));
    for (let call = 0; call < calls.length; call++) {
      if (!taskWaits[calls.path.get(call)]) continue;
      if (groups[calls.path.get(call)]) this.findAtEndOfGroup(call);
      else this.findIn(call, Pattern.ompTaskWait, NONE, NONE, calls.leave.get(call));
    }
  }

  /** Where tasks have calls but no records, a thread idles only after the last that it ran in the barrier. */
  private findIdleSince() {
    const { arrivals, barriers } = this.threading;
    const since = Float64Array.from(arrivals.call, (call) => this.steps.endOfLastCallee(call));
    const lastArrival = new Int32Array(barriers.length).fill(NONE);
    for (const [arrival, barrier] of arrivals.barrier.entries())
      if (!(since[lastArrival[barrier]] >= since[arrival])) lastArrival[barrier] = arrival;
    return { since, lastArrival };
  }

  /** The call of a taskgroup holds its body too. A task was waited for only if the group ended soon after it. */
  private findAtEndOfGroup(call: CallIndex): void {
    const { calls, records } = this.tables;
    const start = this.steps.endOfLastCallee(call);
    const completion = this.lastCompletion(locationOfRow(calls, call), start, calls.leave.get(call));
    const time = records.time.get(completion);
    if (completion !== NONE && time - start > calls.leave.get(call) - time)
      this.waits.add(
        call,
        Pattern.ompTaskGroup,
        NONE,
        locationOfRow(records, completion),
        time,
        WaitFlag.inferred,
        start,
      );
  }

  /** `lastCall` is the last arrival at a barrier, and `released` the time by which it had opened. */
  private findIn(call: CallIndex, pattern: number, operation: RecordIndex, lastCall: CallIndex, released: Ticks): void {
    const { calls, records } = this.tables;
    const { runs, tasks } = this.threading;
    const location = locationOfRow(calls, call);
    const endedBy = (record: RecordIndex, start: Ticks) =>
      this.waits.add(call, pattern, operation, locationOfRow(records, record), records.time.get(record), 0, start);

    let start = calls.enter.get(call);
    // Switching away from an explicit task suspends its calls, so only those of the implicit task hold other tasks.
    const end = this.insideTask[calls.path.get(call)] ? 0 : runs.first[location + 1];
    for (let run = firstAtLeast(runs.start, start, runs.first[location], end); run < end; run++) {
      if (runs.start[run] >= calls.leave.get(call)) break;
      const create = tasks.create[runs.task[run]];
      const cause = records.time.get(create) > start ? create : this.lastCompletion(location, start, runs.start[run]);
      if (cause !== NONE && records.time.get(cause) <= runs.start[run]) endedBy(cause, start);
      start = runs.end[run];
    }

    const completion = this.lastCompletion(location, start, released);
    if (completion !== NONE && (lastCall === NONE || records.time.get(completion) > calls.enter.get(lastCall)))
      endedBy(completion, start);
    else if (lastCall !== NONE)
      this.waits.add(call, pattern, operation, locationOfRow(calls, lastCall), calls.enter.get(lastCall), 0, start);
  }

  /** The record of the last task that the location's process completed in (from, to], or NONE. */
  private lastCompletion(location: LocationIndex, from: Ticks, to: Ticks): RecordIndex {
    const { first, rows } = this.completions;
    const { rank } = this.trace.definitions.locations[location];
    const last = firstAbove(this.completionTimes, to, first[rank], first[rank + 1]) - 1;
    return last >= first[rank] && this.completionTimes[last] > from ? rows[last] : NONE;
  }
}
