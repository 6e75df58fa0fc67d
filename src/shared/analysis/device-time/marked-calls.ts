import type { Trace } from '../../index/trace';
import type { LocationIndex, Ticks } from '../../trace/definitions';
import { overflowLanesOf } from '../../trace/devices';

/** A location was on marked call paths from the first time to the second. */
export type Stretch = [from: Ticks, to: Ticks, location: LocationIndex];

/** In time order, with those on the thread's lanes: a range that begins and ends in different Python frames lies there. */
export function stretchesIn(trace: Trace, thread: LocationIndex | undefined, marks: Uint8Array): Stretch[] {
  const stretches: Stretch[] = [];
  if (thread === undefined || !marks.includes(1)) return stretches;
  for (const location of [thread, ...overflowLanesOf(trace.definitions, thread)]) {
    for (const { length, time, path } of trace.steps(location)) {
      for (let step = 1; step < length; step++) {
        if (marks[path[step]] === marks[path[step - 1]]) continue;
        if (marks[path[step]]) stretches.push([time[step], time[step], location]);
        else stretches[stretches.length - 1][1] = time[step];
      }
    }
  }
  return stretches.sort((one, other) => one[0] - other[0]);
}
