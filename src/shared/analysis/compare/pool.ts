import type { LocationIndex, TimeRange } from '../../trace/definitions';
import type { Both } from './names';

/** The time from one pair of steps to a later one. */
export interface Stretch {
  locations: Both<LocationIndex>;
  ranges: Both<TimeRange>;
  /** The seconds that it took longer in B, as far as waiting does not explain them. */
  excess: number;
  /** When the runs part, in seconds on A's clock: where the shorter of the two ends. */
  parting: number;
}

/** A stretch must change by this share of its length, and so must a function that changes throughout. */
export const LEAST_CHANGE = 0.1;
const RECURS = 12;
const LONGEST_STREAK = 48;

// Sizes are counted in buckets: 0 for none, then four to each doubling, read from the bits of a float.
const BUCKETS = 200;
const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

export function bucketOf(size: number): number {
  if (size <= 1) return 0;
  float[0] = size;
  return Math.min(BUCKETS - 1, (bits[0] >> 21) - 4 * 127 + 1);
}

const leastOf = (bucket: number) => (bucket === 0 ? 0 : 2 ** ((bucket - 1) >> 2) * (1 + ((bucket - 1) & 3) / 4));

/** The differences of like stretches, in fixed memory. */
export class Pool {
  count = 0;
  /** Of the shorter of each two, in the main phase. */
  length = 0;
  /** What is noise is only known at the end, so it keeps the earliest stretch of each size. Slot 0 has the slight. */
  readonly earliest = new Array<Stretch | null>(BUCKETS).fill(null);
  /** By the number of stretches in a row that differ in one direction: the earliest that began so many. */
  private readonly streaks = new Array<Stretch | null>(LONGEST_STREAK + 1).fill(null);
  private streakStart: Stretch | null = null;
  private streak = 0;
  private longer = 0;
  private lastExcess = 0;
  private readonly sizes = new Int32Array(BUCKETS);
  /** Of the change from each excess to the next, which a steady difference does not raise. */
  private readonly scatter = new Int32Array(BUCKETS);

  /** Returns the bucket of its size. */
  add(excess: number): number {
    const bucket = bucketOf(Math.abs(excess));
    this.count++;
    this.sizes[bucket]++;
    this.scatter[bucketOf(Math.abs(excess - this.lastExcess))]++;
    if (excess > 0) this.longer++;
    this.lastExcess = excess;
    return bucket;
  }

  endStreak(): void {
    this.streakStart = null;
  }

  extendStreak(stretch: Stretch): void {
    let start = this.streakStart;
    if (start?.locations !== stretch.locations || start.excess > 0 !== stretch.excess > 0) {
      start = this.streakStart = stretch;
      this.streak = 0;
    }
    if (++this.streak <= LONGEST_STREAK && start.parting < (this.streaks[this.streak]?.parting ?? Infinity))
      this.streaks[this.streak] = start;
  }

  /** Where the first streak begins that tossing coins would give less than once in a hundred runs. */
  get firstStreak(): Stretch | null {
    return this.streaks[Math.min(LONGEST_STREAK, Math.ceil(Math.log2(200 * this.count)))];
  }

  get recurs(): boolean {
    return this.count >= RECURS;
  }

  get isExact(): boolean {
    return this.quantile(this.sizes, 0.75) === 0;
  }

  /** What exponential noise of this scatter reaches once in 20,000 runs. */
  get noise(): number {
    return this.recurs ? (this.quantile(this.scatter, 0.75) / Math.log(4)) * Math.log(20_000 * this.count) : 0;
  }

  /** By how much all its stretches together differ, if nearly all do so in one direction. Otherwise 0. */
  get steadyChange(): number {
    const { count, longer } = this;
    const change = this.quantile(this.sizes, 0.5) * count;
    const isSteady = this.recurs && Math.max(longer, count - longer) >= 0.9 * count;
    return isSteady && change >= LEAST_CHANGE * this.length ? change : 0;
  }

  private quantile(counts: Int32Array, share: number): number {
    let bucket = 0;
    for (let seen = counts[0]; seen < share * this.count; ) seen += counts[++bucket];
    return leastOf(bucket);
  }
}
