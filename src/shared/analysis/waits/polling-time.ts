import type { Trace } from '../../index/trace';
import type { CallTree, PathIndex } from '../../trace/call-tree';
import type { LocationIndex, TimeRange } from '../../trace/definitions';
import { calledRegions } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import { isPolling, type WaitIndex, type Waits } from './waits';

/** The innermost call path that holds all of a wait: that of its call, or the function that runs its polling loop. */
export function pathOfWait(
  { calls, pollingLoops }: Communication,
  waits: Waits,
  wait: WaitIndex,
  pattern = waits.pattern.get(wait),
): PathIndex {
  const call = waits.call.get(wait);
  return isPolling[pattern] ? pollingLoops.path.get(pollingLoops.call.firstAtLeast(call)) : calls.path.get(call);
}

const polling = new WeakMap<CallTree, boolean>();

/** Most programs never poll, and then no wait need be read. */
function pollsIn(trace: Trace): boolean {
  const polls = polling.get(trace.callTree) ?? calledRegions(trace).some(({ role }) => role === 'test');
  polling.set(trace.callTree, polls);
  return polls;
}

/** Adds a location's waiting in polling loops within a range to the call paths that it was spent in. */
export function addPollingTime(
  trace: Trace,
  { first, start, end, pattern }: Waits,
  location: LocationIndex,
  range: TimeRange,
  byPath: Float64Array,
): void {
  if (!pollsIn(trace)) return;
  const last = start.firstAtLeast(range.to, first[location], first[location + 1]);
  const pollingFrom = (row: WaitIndex) => {
    while (row < last && !isPolling[pattern.get(row)]) row++;
    return row;
  };
  let wait = pollingFrom(end.firstAbove(range.from, first[location], last));
  if (wait === last) return;
  for (const { length, time, path } of trace.steps(location, start.get(wait), range.to)) {
    for (let step = 1; step < length; step++) {
      while (start.get(wait) < time[step]) {
        const from = Math.max(start.get(wait), time[step - 1], range.from);
        byPath[path[step - 1]] += Math.max(0, Math.min(end.get(wait), time[step], range.to) - from);
        if (end.get(wait) > time[step]) break;
        wait = pollingFrom(wait + 1);
        if (wait === last) return;
      }
    }
  }
}

/** By call path: the ticks of all locations' waits in a range. Each is part of that path's exclusive time. */
export function waitingByPath(trace: Trace, { calls }: Communication, waits: Waits, range: TimeRange): Float64Array {
  const ticks = new Float64Array(trace.callTree.length);
  for (let wait = 0; wait < waits.length; wait++) {
    const inRange = Math.min(waits.end.get(wait), range.to) - Math.max(waits.start.get(wait), range.from);
    if (inRange > 0 && !isPolling[waits.pattern.get(wait)]) ticks[calls.path.get(waits.call.get(wait))] += inRange;
  }
  for (const location of trace.definitions.locations.keys()) addPollingTime(trace, waits, location, range, ticks);
  return ticks;
}
