import type { LocationIndex, TimeRange } from '../../trace/definitions';
import { NONE } from '../../trace/definitions';
import { type Both, both, sides } from './names';

/** One function's time between two matched steps, where at least one of the critical paths passes. */
export interface Entry {
  locations: Both<LocationIndex>;
  ranges: Both<TimeRange>;
  /** Without waiting. */
  seconds: Both<number>;
  /** How much of it lies on each run's critical path, from 0 to 1. */
  onPath: Both<number>;
  /** Whether one run makes more calls here of functions that both have. */
  hasExtraCalls: boolean;
}

/** Up to this many entries can stand out from the others as one-off changes. */
const MOST_ONE_OFFS = 3;
/** They must be this many times the next largest. Exponential noise does that to 1 of 30 entries once in 8,000 runs. */
export const ONE_OFF_FACTOR = 4;
/** A change is real from this many standard deviations. The estimates of the deviation are rough, so it is more than 3. */
export const LEAST_DEVIATIONS = 4;

const changeOnPaths = ({ seconds, onPath }: Entry) => (seconds[1] - seconds[0]) * Math.max(onPath[0], onPath[1]);

/** What the two critical paths show of one function. All figures are seconds, and changes are B minus A. */
export class Account {
  /** Its time on each run's critical path. */
  readonly pathSeconds = new Float64Array(2);
  /** By how much the calls on each run's path differ from their twins. */
  readonly twinChange = new Float64Array(2);
  /** The entries that changed most, largest first. */
  largest: Entry[] = [];
  /** By A's location: the change along both paths. */
  readonly changeByLocation = new Map<LocationIndex, number>();
  /** The entries that `takeOneOffs` took. */
  oneOffs: Entry[] = [];
  entries = 0;
  private readonly counts = new Float64Array(2);
  private readonly squaredSeconds = new Float64Array(2);
  /** Of the entries that are shorter in B, and of those that are longer. */
  private readonly squaredChanges = new Float64Array(2);
  private leastKept = 0;
  private location = NONE;
  private changeAtLocation = 0;

  /** Indexes of the function's name in A and in B, or NONE for the time between calls. They differ where one stands in for the other. */
  constructor(readonly names: Both<number>) {}

  /** The entry may be reused afterwards. */
  add(entry: Entry): void {
    this.count(entry, 1);
    const size = Math.abs(changeOnPaths(entry));
    if (size <= this.leastKept) return;
    this.largest.push(structuredClone(entry));
    this.largest.sort((a, b) => Math.abs(changeOnPaths(b)) - Math.abs(changeOnPaths(a)));
    this.largest.length = Math.min(this.largest.length, MOST_ONE_OFFS + 1);
    if (this.largest.length > MOST_ONE_OFFS) this.leastKept = Math.abs(changeOnPaths(this.largest[MOST_ONE_OFFS]));
  }

  /** Ends the adding. */
  close(): void {
    const { changeByLocation, location } = this;
    if (location !== NONE)
      changeByLocation.set(location, (changeByLocation.get(location) ?? 0) + this.changeAtLocation);
    this.location = NONE;
    this.changeAtLocation = 0;
  }

  /** Moves the few changes that dwarf all others into accounts of their own. */
  takeOneOffs(): Account[] {
    const sizes = this.largest.map((entry) => Math.abs(changeOnPaths(entry)));
    let count = Math.min(MOST_ONE_OFFS, sizes.length);
    while (count > 0 && sizes[count - 1] <= ONE_OFF_FACTOR * (sizes[count] ?? 0)) count--;
    // Calls that one run makes here may be made elsewhere in the other.
    if (this.largest.slice(0, count).some(({ hasExtraCalls }) => hasExtraCalls)) return [];
    this.oneOffs = this.largest.splice(0, count);
    const oneOffs = this.oneOffs.map((entry) => {
      const usual = Math.min(...entry.seconds);
      this.count(entry, -1);
      this.count({ ...entry, seconds: [usual, usual] }, 1);
      const oneOff = new Account(this.names);
      oneOff.add({ ...entry, seconds: both((side) => entry.seconds[side] - usual) });
      oneOff.close();
      return oneOff;
    });
    this.close();
    return oneOffs;
  }

  /**
   * Whether the function changed by more than noise. `totals` is its time on all locations, if that is known. Noise
   * goes both ways and is alike in both runs, so its size is read from the smaller of two directions, or of two runs.
   */
  hasChanged(totals: Both<number> | null): boolean {
    const { counts, pathSeconds, twinChange } = this;
    const exceeds = (change: number, variance: number) => change ** 2 > LEAST_DEVIATIONS ** 2 * variance;
    const varianceOfChanges = 2 * Math.max(0, Math.min(...this.squaredChanges));
    if (exceeds(twinChange[0] + twinChange[1], varianceOfChanges)) return true;
    if (counts.some((count) => count <= 0)) return false;

    const means = both((side) => pathSeconds[side] / counts[side]);
    const variance = Math.min(...sides.map((side) => this.squaredSeconds[side] / counts[side] - means[side] ** 2));
    if (exceeds(means[1] - means[0], Math.max(0, variance) * (1 / counts[0] + 1 / counts[1]))) return true;

    const allEntries = totals ? (totals[0] + totals[1]) / (means[0] + means[1]) : 0;
    return totals !== null && exceeds(totals[1] - totals[0], (allEntries * varianceOfChanges) / this.entries);
  }

  private count({ locations, seconds, onPath }: Entry, times: number): void {
    const change = seconds[1] - seconds[0];
    for (let side = 0; side < 2; side++) {
      const weight = times * onPath[side];
      this.counts[side] += weight;
      this.pathSeconds[side] += weight * seconds[side];
      this.squaredSeconds[side] += weight * seconds[side] * seconds[side];
      this.twinChange[side] += weight * change;
    }
    const alongBoth = (onPath[0] + onPath[1]) * change;
    this.squaredChanges[change > 0 ? 1 : 0] += times * alongBoth * alongBoth;
    this.entries += times;
    if (locations[0] !== this.location) {
      this.close();
      this.location = locations[0];
    }
    this.changeAtLocation += times * alongBoth;
  }
}
