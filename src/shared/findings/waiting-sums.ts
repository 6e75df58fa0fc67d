import { markPaths } from '../analysis/matching/call-roles';
import type { Communication } from '../analysis/matching/communication';
import { Pattern, WaitFlag, type Waits } from '../analysis/waits/waits';
import type { Trace } from '../index/trace';
import { NONE, type TimeRange } from '../trace/definitions';

/** Ticks summed over locations, with the row of the longest wait among them, or NONE. */
class WaitingSum {
  ticks = 0;
  longest = NONE;
  private most = 0;

  add(wait: number, ticks: number): void {
    this.ticks += ticks;
    if (ticks <= this.most) return;
    this.most = ticks;
    this.longest = wait;
  }
}

export interface WaitingSums {
  startup: WaitingSum;
  /** `wrongOrder` is a part of it. */
  main: WaitingSum;
  wrongOrder: WaitingSum;
  finalize: WaitingSum;
  /** By the call path that waited, in the main part of the run. */
  byPath: Float64Array;
}

export function sumWaiting(trace: Trace, waits: Waits, { calls }: Communication, main: TimeRange): WaitingSums {
  const sums = {
    startup: new WaitingSum(),
    main: new WaitingSum(),
    wrongOrder: new WaitingSum(),
    finalize: new WaitingSum(),
    byPath: new Float64Array(trace.callTree.length),
  };
  if (trace.definitions.isProfile) return sums;
  const { start, end, pattern, flags, call } = waits;
  // A call that asks for all its messages at once has no order to change.
  const takesAll = markPaths(trace, ({ name }) => /waitall/i.test(name));
  for (let wait = 0; wait < waits.length; wait++) {
    if (start[wait] < main.from) sums.startup.add(wait, Math.min(end[wait], main.from) - start[wait]);
    const ticks = Math.min(end[wait], main.to) - Math.max(start[wait], main.from);
    if (ticks <= 0) continue;
    sums.byPath[calls.path[call[wait]]] += ticks;
    (pattern[wait] === Pattern.waitAtFinalize ? sums.finalize : sums.main).add(wait, ticks);
    if (
      flags[wait] & (WaitFlag.wrongOrderSameSource | WaitFlag.wrongOrderOtherSource) &&
      !takesAll[calls.path[call[wait]]]
    )
      sums.wrongOrder.add(wait, ticks);
  }
  return sums;
}
