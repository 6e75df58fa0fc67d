import type { LocationIndex, Ticks } from '../../trace/definitions';
import type { Lane } from '../core/program';
import { Random } from '../noise';
import type { Changes, Removal } from './changes';
import { pieceBefore } from './pieces';

/** Is told each measured time at which the pace changes, once the lane has got there. */
export type OnKnot = (measured: Ticks, endsStop: boolean) => void;

/** Walks along one location's measured time, and gives its lane the work that this becomes in a scenario. */
export class LocalClock {
  /** The piece of time at hand ends here, and passes at this rate. What lies before the replayed range stays. */
  private end: Ticks;
  private rate = 1;
  private isWork = false;
  /** Drawn anew for the computation after each stop. */
  private noise = 1;
  private page: number;
  private row = 0;
  private readonly endPage: number;
  private readonly random: Random;
  /** Both by piece. */
  private readonly balance: Float64Array | undefined;
  private readonly means: Float64Array | null;
  private readonly added: { time: Ticks; ticks: number }[];
  private readonly removed: Removal[];

  constructor(
    private readonly changes: Changes,
    private readonly location: LocationIndex,
    public now: Ticks,
    private readonly lane: Lane,
    private readonly onKnot: OnKnot | null,
  ) {
    const { trace, range, scenario } = changes;
    this.end = changes.isNone ? Infinity : range.from;
    this.random = new Random(scenario.addNoise?.seed ?? 0, location);
    this.balance = changes.balance?.factorsOf(location);
    this.means = changes.isCalmed && changes.meansOf(location);
    this.added = changes.addedTo(location);
    this.removed = changes.removedFrom(location);
    ({ first: this.page, end: this.endPage } = trace.pagesOf(location, 'steps', range.from));
    changes.steps.length = 0;
    this.drawNoise();
    onKnot?.(now, false);
  }

  workUntil(time: Ticks): void {
    let work = 0;
    while (this.now < time) {
      if (this.end <= this.now) this.nextPiece();
      const to = Math.min(time, this.end);
      work += (to - this.now) * (this.isWork ? this.rate * this.noise : this.rate);
      this.now = to;
      if (!this.onKnot) continue;
      this.lane.work(work);
      work = 0;
      this.onKnot(to, false);
    }
    this.lane.work(work);
  }

  /** Passes over a stop, whose length the lane's waits decide. */
  skipTo(time: Ticks): void {
    this.now = Math.max(this.now, time);
    this.onKnot?.(this.now, true);
    this.drawNoise();
  }

  /** What remains of the stall in a call that ends at a time. */
  stallOf(stall: number, path: number, leave: Ticks): number {
    if (this.changes.isCalmed?.[path]) return 0;
    const removal = this.removalAt(leave - 0.5);
    return removal?.region === this.changes.trace.callTree.region[path] ? Math.max(0, stall - removal.ticks) : stall;
  }

  private drawNoise(): void {
    const { addNoise } = this.changes.scenario;
    if (addNoise) this.noise = 1 + this.random.noise(addNoise);
  }

  private removalAt(time: Ticks): Removal | undefined {
    const { removed } = this;
    while (removed.length > 0 && removed[removed.length - 1].to <= time) removed.pop();
    return removed.length > 0 && removed[removed.length - 1].from <= time ? removed[removed.length - 1] : undefined;
  }

  /** Moves to the piece that holds `now`. */
  private nextPiece(): void {
    const { changes, now, added } = this;
    const { steps } = changes;
    this.rate = 1;
    this.isWork = false;
    while (this.row >= steps.length || steps.time[this.row] <= now) {
      if (this.row < steps.length) this.row++;
      else if (this.page < this.endPage) {
        changes.trace.readSteps(this.location, this.page++, steps);
        this.row = 0;
      } else {
        this.end = Infinity;
        return;
      }
    }
    const { row } = this;
    this.end = steps.time[row];
    // The location has not begun yet.
    if (row === 0) return;

    const path = steps.path[row - 1];
    this.isWork = changes.isWork[path] === 1;
    this.rate = changes.factors[path] * (this.balance ? this.balance[pieceBefore(steps, row)] : 1);
    const removal = this.removalAt(now);
    if (removal && changes.trace.callTree.region[path] === removal.region) this.rate *= removal.inRegion;
    else if (removal && this.isWork) this.rate *= removal.elsewhere;
    else if (this.means && this.isWork && changes.isCalmed?.[path] && now < changes.range.to) {
      const length = Math.min(this.end, changes.range.to) - Math.max(steps.time[row - 1], changes.range.from);
      this.rate *= this.means[pieceBefore(steps, row)] / length;
    }
    while (this.isWork && added.length > 0 && added[added.length - 1].time < this.end)
      this.rate += (added.pop()?.ticks ?? 0) / (this.end - now) / this.noise;
  }
}
