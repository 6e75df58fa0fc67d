import type { Trace } from '../../index/trace';
import type { LocationIndex, TimeRange } from '../../trace/definitions';
import { allocateSteps, isEnter, type Steps } from '../../trace/steps';

// A piece is the code between two steps. It is named by where it leads: into a call path, or out of its own. So even
// in a trace of nothing but MPI calls, the work before a send is told from that before a reduction.

export const pieceBefore = (steps: Steps, row: number) =>
  isEnter(steps, row) ? 2 * steps.path[row] : 2 * steps.path[row - 1] + 1;

/** By piece: the ticks of one location at a time, and how often it ran. */
export class PieceTimes {
  readonly ticks: Float64Array;
  readonly counts: Int32Array;
  private readonly steps = allocateSteps();

  constructor(
    private readonly trace: Trace,
    private readonly range: TimeRange,
  ) {
    this.ticks = new Float64Array(2 * trace.callTree.length);
    this.counts = new Int32Array(2 * trace.callTree.length);
  }

  measure(location: LocationIndex): this {
    const { from, to } = this.range;
    const [ticks, counts] = [this.ticks.fill(0), this.counts.fill(0)];
    for (const steps of this.trace.steps(location, from, to, this.steps)) {
      const { length, time } = steps;
      for (let row = 1; row < length; row++) {
        const inRange = Math.min(time[row], to) - Math.max(time[row - 1], from);
        if (inRange <= 0) continue;
        const piece = pieceBefore(steps, row);
        ticks[piece] += inRange;
        counts[piece]++;
      }
    }
    return this;
  }
}
