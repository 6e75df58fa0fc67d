import { sumOf } from '../../base/lists';
import type { LocationIndex } from '../../trace/definitions';
import { addToSums, type Entry, SUMS, Sum, sizeOf } from './account-sums';
import { type Both, both, sides } from './names';

/** Up to this many entries can stand out from the others as one-off changes. */
const MOST_ONE_OFFS = 3;
/** They must be this many times the next largest. Exponential noise does that to 1 of 30 entries once in 8,000 runs. */
export const ONE_OFF_FACTOR = 4;
/** A change is real from this many standard deviations. The estimates of the deviation are rough, so it is more than 3. */
export const LEAST_DEVIATIONS = 4;

const copyOf = ({ locations, ranges, seconds, onPath, hasExtraCalls }: Entry): Entry => ({
  locations,
  ranges: [{ ...ranges[0] }, { ...ranges[1] }],
  seconds: [seconds[0], seconds[1]],
  onPath: [onPath[0], onPath[1]],
  hasExtraCalls,
});

/** What the two critical paths show of one function. All figures are seconds, and changes are B minus A. */
export class Account {
  /** The entries that changed most, largest first: all that are large, and a few more. */
  largest: Entry[] = [];
  /** By A's location: the change along both paths. */
  readonly changeByLocation = new Map<LocationIndex, number>();
  /** The entries whose change was moved to another account. */
  readonly taken: Entry[] = [];

  constructor(
    /** The function's name in A and in B, or NONE between calls. They differ where one stands in for the other. */
    readonly names: Both<number>,
    /** An entry that changed by more than this is large. */
    private readonly leastLarge = Infinity,
    private readonly sums: Float64Array = new Float64Array(SUMS),
  ) {}

  /** Its time on each run's critical path. */
  get pathSeconds(): Float64Array {
    return this.pairAt(Sum.seconds);
  }

  /** By how much the calls on each run's path differ from their twins. */
  get twinChange(): Float64Array {
    return this.pairAt(Sum.twinChange);
  }

  get entries(): number {
    return this.sums[Sum.entries];
  }

  get squaredChanges(): number {
    return sumOf(this.pairAt(Sum.squaredChanges));
  }

  get large(): Entry[] {
    return this.largest.filter((entry) => sizeOf(entry) > this.leastLarge);
  }

  /** The entry may be reused afterwards. */
  add(entry: Entry): void {
    const { largest, sums } = this;
    this.count(entry, 1);
    const size = sizeOf(entry);
    if (size <= sums[Sum.leastKept]) return;
    let place = largest.length;
    while (place > 0 && sizeOf(largest[place - 1]) < size) place--;
    largest.splice(place, 0, copyOf(entry));
    const endsInSmall = (count: number) =>
      largest.length >= count && sizeOf(largest[largest.length - count]) <= this.leastLarge;
    if (endsInSmall(MOST_ONE_OFFS + 2)) largest.pop();
    if (endsInSmall(MOST_ONE_OFFS + 1)) sums[Sum.leastKept] = sizeOf(largest[largest.length - 1]);
  }

  /** Brings `changeByLocation` up to date. */
  close(): void {
    const { changeByLocation, sums } = this;
    const [location, change] = this.pairAt(Sum.location);
    if (change !== 0) changeByLocation.set(location, (changeByLocation.get(location) ?? 0) + change);
    sums[Sum.changeAtLocation] = 0;
  }

  /** Moves the few changes that dwarf all others into accounts of their own. */
  takeOneOffs(): Account[] {
    const sizes = this.largest.map(sizeOf);
    let count = Math.min(MOST_ONE_OFFS, sizes.length);
    while (count > 0 && sizes[count - 1] <= ONE_OFF_FACTOR * (sizes[count] ?? 0)) count--;
    // Calls that one run makes here may be made elsewhere in the other.
    if (this.largest.slice(0, count).some(({ hasExtraCalls }) => hasExtraCalls)) return [];
    const oneOffs = this.largest.slice(0, count);
    const pace = this.paceOfB(oneOffs);
    return oneOffs.map((entry) => this.take([entry], pace));
  }

  /** Moves the change of some of the largest entries into a new account. Their usual length stays here, which in B is `pace` times that in A. */
  take(entries: Entry[], pace = 1): Account {
    const other = new Account(this.names);
    for (const entry of entries) {
      const [a, b] = entry.seconds;
      const usual: Both<number> = a < b ? [a, Math.min(b, a * pace)] : [Math.min(a, b / pace), b];
      this.count(entry, -1);
      this.count({ ...entry, seconds: usual }, 1);
      other.add({ ...entry, seconds: both((side) => entry.seconds[side] - usual[side]) });
    }
    this.taken.push(...entries);
    this.largest = this.largest.filter((entry) => !entries.includes(entry));
    this.close();
    other.close();
    return other;
  }

  /**
   * Whether the function changed by more than noise. `totals` is its time on all locations, if that is known. Noise
   * goes both ways and is alike in both runs, so its size is read from the smaller of two directions, or of two runs.
   */
  hasChanged(totals: Both<number> | null): boolean {
    const { pathSeconds, twinChange } = this;
    const [counts, squaredSeconds] = [this.pairAt(Sum.count), this.pairAt(Sum.squaredSeconds)];
    const exceeds = (change: number, variance: number) => change ** 2 > LEAST_DEVIATIONS ** 2 * variance;
    const varianceOfChanges = 2 * Math.max(0, Math.min(...this.pairAt(Sum.squaredChanges)));
    if (exceeds(twinChange[0] + twinChange[1], varianceOfChanges)) return true;
    if (counts.some((count) => count <= 0)) return false;

    const means = both((side) => pathSeconds[side] / counts[side]);
    const variance = Math.min(...sides.map((side) => squaredSeconds[side] / counts[side] - means[side] ** 2));
    if (exceeds(means[1] - means[0], Math.max(0, variance) * (1 / counts[0] + 1 / counts[1]))) return true;

    const allEntries = totals ? (totals[0] + totals[1]) / (means[0] + means[1]) : 0;
    return totals !== null && exceeds(totals[1] - totals[0], (allEntries * varianceOfChanges) / this.entries);
  }

  /** How many times as long its other calls take in B, along both paths. A few calls cannot tell. */
  private paceOfB(without: Entry[]): number {
    const { pathSeconds, twinChange } = this;
    const all = [sumOf(pathSeconds) - twinChange[1], sumOf(pathSeconds) + twinChange[0]];
    const [inA, inB] = both(
      (side) => all[side] - sumOf(without, ({ seconds, onPath }) => seconds[side] * sumOf(onPath)),
    );
    return this.entries - without.length > MOST_ONE_OFFS && inA > 0 && inB > 0 ? inB / inA : 1;
  }

  private pairAt(at: number): Float64Array {
    return this.sums.subarray(at, at + 2);
  }

  private count(entry: Entry, times: number): void {
    if (entry.locations[0] !== this.sums[Sum.location]) this.close();
    this.sums[Sum.location] = entry.locations[0];
    addToSums(this.sums, 0, entry, times);
  }
}
