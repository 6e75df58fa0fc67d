import { Pattern, type Waits } from '../analysis/waits/waits';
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
  main: WaitingSum;
  finalize: WaitingSum;
}

export function sumWaiting(trace: Trace, waits: Waits, main: TimeRange): WaitingSums {
  const sums = {
    startup: new WaitingSum(),
    main: new WaitingSum(),
    finalize: new WaitingSum(),
  };
  if (trace.definitions.isProfile) return sums;
  const { start, end, pattern } = waits;
  for (let wait = 0; wait < waits.length; wait++) {
    if (start[wait] < main.from) sums.startup.add(wait, Math.min(end[wait], main.from) - start[wait]);
    const ticks = Math.min(end[wait], main.to) - Math.max(start[wait], main.from);
    if (ticks <= 0) continue;
    (pattern[wait] === Pattern.waitAtFinalize ? sums.finalize : sums.main).add(wait, ticks);
  }
  return sums;
}
