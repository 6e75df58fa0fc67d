import type { Stretch, StretchMeter } from './stretch';

/** From this many stretches on, their scatter can be estimated. */
const LEAST_FOR_SCATTER = 12;
/** Quantiles need only a sample of the later stretches. A prime does not fall into step with the program's period. */
const [ALL_COUNTED, SAMPLE_STRIDE] = [256, 13];
const LONGEST_STREAK = 48;

// Sizes are counted in buckets: 0 for none, then four to each doubling, read from the bits of a float.
export const BUCKETS = 200;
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
  seconds = 0;
  /** What is noise is only known at the end, so it keeps the earliest stretch of each size. Slot 0 has the slight. */
  readonly earliest = new Array<Stretch | null>(BUCKETS).fill(null);
  /** By the number of stretches in a row that differ in one direction: the earliest that began so many. */
  private readonly streaks = new Array<Stretch | null>(LONGEST_STREAK + 1).fill(null);
  private streakStart: Stretch | null = null;
  private streak = 0;
  private longer = 0;
  /** The sum of each of the two histograms. */
  private counted = 0;
  private lastExcess = 0;
  private readonly sizes = new Int32Array(BUCKETS);
  /** Of the change from each excess to the next, which a steady difference does not raise. */
  private readonly scatter = new Int32Array(BUCKETS);

  /** Returns the bucket of its size. */
  add(excess: number): number {
    const bucket = bucketOf(Math.abs(excess));
    this.count++;
    if (this.count <= ALL_COUNTED || this.count % SAMPLE_STRIDE === 0) {
      const weight = this.count <= ALL_COUNTED ? 1 : SAMPLE_STRIDE;
      this.counted += weight;
      this.sizes[bucket] += weight;
      this.scatter[bucketOf(Math.abs(excess - this.lastExcess))] += weight;
    }
    this.longer += +(excess > 0);
    this.lastExcess = excess;
    return bucket;
  }

  /** Counts stretches that were not measured, as if they were like the others. */
  addAlike(count: number): void {
    const factor = 1 + count / this.count;
    this.count += count;
    this.seconds *= factor;
    this.longer *= factor;
  }

  endStreak(): void {
    this.streakStart = null;
  }

  extendStreak(meter: StretchMeter): void {
    let start = this.streakStart;
    if (start?.locations !== meter.locations || start.excess > 0 !== meter.excess > 0) {
      start = this.streakStart = meter.copy();
      this.streak = 0;
    }
    if (++this.streak <= LONGEST_STREAK && start.divergesAt < (this.streaks[this.streak]?.divergesAt ?? Infinity))
      this.streaks[this.streak] = start;
  }

  /** Where the first streak begins that tossing coins would give less than once in a hundred runs. */
  get firstStreak(): Stretch | null {
    return this.streaks[Math.min(LONGEST_STREAK, Math.ceil(Math.log2(200 * this.count)))];
  }

  get recurs(): boolean {
    return this.count >= LEAST_FOR_SCATTER;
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

    const isSteady = this.recurs && Math.max(longer, count - longer) >= 0.9 * count;
    return isSteady ? this.quantile(this.sizes, 0.5) * count : 0;
  }

  private quantile(counts: Int32Array, share: number): number {
    let bucket = 0;
    for (let seen = counts[0]; seen < share * this.counted; ) seen += counts[++bucket];
    return leastOf(bucket);
  }
}
