import type { WaitTotals } from '../analysis/waits/totals-layer';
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
  finalize: WaitingSum;
  /** The ticks of all other waits within the main range. */
  main: number;
}

/** It reads only the first and last waits of each location. The rest follows from the total. */
export function sumWaiting(trace: Trace, waits: Waits, totals: WaitTotals, main: TimeRange): WaitingSums {
  const [startup, finalize] = [new WaitingSum(), new WaitingSum()];
  if (trace.definitions.isProfile) return { startup, finalize, main: 0 };
  const { first, start, end, pattern } = waits;
  let afterwards = 0;
  for (let location = 0; location + 1 < first.length; location++) {
    for (let wait = first[location]; wait < first[location + 1] && start.get(wait) < main.from; wait++)
      startup.add(wait, Math.min(end.get(wait), main.from) - start.get(wait));
    for (let wait = first[location + 1] - 1; wait >= first[location]; wait--) {
      const isFinal = pattern.get(wait) === Pattern.waitAtFinalize;
      if (!isFinal && end.get(wait) <= main.to) break;
      afterwards += Math.max(0, end.get(wait) - Math.max(start.get(wait), main.to));
      if (isFinal)
        finalize.add(wait, Math.max(0, Math.min(end.get(wait), main.to) - Math.max(start.get(wait), main.from)));
    }
  }
  const all = Math.round(totals.waitingSeconds * trace.definitions.ticksPerSecond);
  return { startup, finalize, main: Math.max(0, all - startup.ticks - finalize.ticks - afterwards) };
}
