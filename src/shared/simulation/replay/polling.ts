import { pathsWithRole } from '../../analysis/matching/call-roles';
import type { Trace } from '../../index/trace';
import { isEnter } from '../../trace/steps';
import type { AllRows } from '../../trace/tables';

/** A longer pause between two polls, or any call in it, counts as work. */
const LONGEST_PAUSE_SECONDS = 10e-6;

/** By row of `calls`: when its waiting began. That is its entry, or for a test the start of the busy loop that it ends. */
export function startsOfWaiting(trace: Trace, calls: AllRows<'calls'>): Float64Array {
  const polls = pathsWithRole(trace, 'test');
  if (!polls.includes(1)) return calls.enter;
  const starts = calls.enter.slice();
  const longestPause = LONGEST_PAUSE_SECONDS * trace.definitions.ticksPerSecond;
  for (let location = 0; location + 1 < calls.first.length; location++) {
    const end = calls.first[location + 1];
    let call = calls.first[location];
    let [loopStart, lastLeave] = [0, -Infinity];
    for (const steps of trace.steps(location)) {
      for (let row = 1; row < steps.length; row++) {
        const time = steps.time[row];
        if (!isEnter(steps, row)) {
          // A poll that completed something has a row of its own, and ends its loop.
          const isInVain = polls[steps.path[row - 1]] && !(call < end && calls.leave[call] === time);
          lastLeave = isInVain ? time : -Infinity;
        } else if (polls[steps.path[row]]) {
          if (time - lastLeave > longestPause) loopStart = time;
          while (call < end && (calls.enter[call] < time || !polls[calls.path[call]])) call++;
          if (call < end && calls.enter[call] === time) starts[call] = loopStart;
        }
      }
    }
  }
  return starts;
}
