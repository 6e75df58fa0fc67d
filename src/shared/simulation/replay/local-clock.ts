import type { LocationIndex, Ticks } from '../../trace/definitions';
import type { Lane } from '../core/program';
import { Random } from '../noise';
import type { Changes } from './changes';
import type { Contention } from './contention';
import type { TakenOver } from './levelled-work';
import { pieceBefore } from './pieces';
import type { RemovedDelays } from './removed-delays';

/** Is told each measured time at which the pace changes, once the lane has got there. */
export type OnKnot = (measured: Ticks, endsStop: boolean) => void;

/** Walks along one location's measured time, and gives its lane the work that this becomes in a scenario. */
export class LocalClock {
  // A field that begins as undefined would allocate each number that it is given.
  now: Ticks = -Infinity;
  /** The piece of time at hand ends here, and passes at this rate. What lies before the replayed range stays. */
  private end: Ticks = Infinity;
  private rate = 1;
  private isWork = false;
  /** Null unless the piece is memory-bound. */
  private contention: Contention | null = null;
  /** An added delay that is due. */
  private delay = 0;
  /** Drawn anew for the computation after each stop. */
  private noise = 0;
  private page: number;
  private row = 0;
  private readonly endPage: number;
  private readonly random: Random;
  /** By call path. */
  private readonly factors: Float64Array;
  private readonly levelledPace: (time: Ticks) => number | null;
  private readonly takenOver: TakenOver[];
  /** By piece. */
  private readonly means: Float64Array | null;
  private readonly added: { time: Ticks; ticks: number }[];
  private readonly removed: RemovedDelays;
  /** Then `factors` alone give the rate. */
  private readonly isOnlyScaled: boolean;

  constructor(
    private readonly changes: Changes,
    private readonly location: LocationIndex,
    now: Ticks,
    private readonly lane: Lane,
    private readonly onKnot: OnKnot | null,
  ) {
    const { trace, range, scenario } = changes;
    this.now = now;
    this.random = new Random(scenario.addNoise?.seed ?? 0, location);
    this.factors = changes.factorsOn(location);
    this.levelledPace = changes.levelled.paceOf(location);
    this.takenOver = changes.levelled.takenOverBy(location);
    this.means = changes.isCalmed && changes.meansOf(location);
    this.added = changes.addedTo(location);
    this.removed = changes.removedFrom(location);
    this.isOnlyScaled = changes.onlyDelaysAndScales && this.added.length === 0 && this.removed.isEmpty;
    const isUnchanged = this.isOnlyScaled && !(scenario.scale?.length && this.factors.some((factor) => factor !== 1));
    this.end = isUnchanged ? Infinity : range.from;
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
      const length =
        this.rate * (this.contention ? this.contention.timeAlone(this.location, this.now, to) : to - this.now);
      if (this.contention) {
        this.lane.work(work);
        this.lane.share(0, length);
        work = 0;
      } else work += length;
      work += this.delay + this.takeOverBefore(to) + (this.isWork ? length * this.noise : 0);
      this.delay = 0;
      this.now = to;
      if (!this.onKnot) continue;
      this.lane.work(work);
      work = 0;
      this.onKnot(to, false);
    }
    this.lane.work(work + this.takeOverBefore(time));
  }

  /** Does the work that is taken over just now, since what follows takes time or lets another thread go on. */
  takeOverNow(): void {
    if (this.takenOver.length > 0) this.lane.work(this.takeOverBefore(this.now + 0.5));
  }

  /** Passes over a stop, whose length the lane's waits decide. */
  skipTo(time: Ticks): void {
    this.now = Math.max(this.now, time);
    this.onKnot?.(this.now, true);
    this.drawNoise();
  }

  /** What remains of the stall in a call that ends at a time. */
  stallOf(stall: number, path: number, leave: Ticks): number {
    return this.changes.isCalmed?.[path] ? 0 : this.removed.stallOf(stall, path, leave);
  }

  private drawNoise(): void {
    const { addNoise } = this.changes.scenario;
    if (addNoise) this.noise = this.random.noise(addNoise);
  }

  private takeOverBefore(time: Ticks): number {
    const { takenOver } = this;
    let ticks = 0;
    while (takenOver.length > 0 && takenOver[takenOver.length - 1].time < time) ticks += takenOver.pop()?.ticks ?? 0;
    return ticks;
  }

  /** Moves to the piece that holds `now`. */
  private nextPiece(): void {
    const { changes, now, added } = this;
    const { steps } = changes;
    this.rate = 1;
    this.isWork = false;
    this.contention = null;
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
    if (this.isOnlyScaled) {
      this.joinPiecesAtRate(this.factors[path]);
      return;
    }
    this.isWork = changes.isWork[path] === 1;
    const ticks = Math.min(this.end, changes.range.to) - Math.max(steps.time[row - 1], changes.range.from);
    if (changes.contention?.isShared[path]) this.contention = changes.contention;
    const calmed =
      this.means && this.isWork && changes.isCalmed?.[path] && ticks > 0
        ? this.means[pieceBefore(steps, row)] / ticks
        : 1;
    this.rate = this.levelledPace(now) ?? this.factors[path] * (this.removed.factorAt(now, path) ?? calmed);
    while (this.isWork && added.length > 0 && added[added.length - 1].time < this.end)
      this.delay += added.pop()?.ticks ?? 0;
  }

  /** Takes the following pieces of the page with the one at hand, as long as they pass at the same rate. */
  private joinPiecesAtRate(rate: number): void {
    const { factors } = this;
    const { length, path, time } = this.changes.steps;
    let { row } = this;
    while (row + 1 < length && factors[path[row]] === rate) row++;
    this.row = row;
    this.end = time[row];
    this.rate = rate;
  }
}
