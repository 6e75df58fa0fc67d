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

/** Stretches between the same two steps share a pool. */
export const POOLS = 2048;
const RECURS = 12;
const MOST_LISTED = 100;
/** A stretch must change by this share of its length, and so must a function that changes throughout. */
const LEAST_CHANGE = 0.1;
/** The share of all time by which functions that change throughout must do so together. */
const LEAST_TOTAL_CHANGE = 0.05;

// Sizes are counted in buckets: 0 for none, then four to each doubling, read from the bits of a float.
const BUCKETS = 200;
const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

function bucketOf(size: number): number {
  if (size <= 1) return 0;
  float[0] = size;
  return Math.min(BUCKETS - 1, (bits[0] >> 21) - 4 * 127 + 1);
}

const leastOf = (bucket: number) => (bucket === 0 ? 0 : 2 ** ((bucket - 1) >> 2) * (1 + ((bucket - 1) & 3) / 4));

class Pool {
  count = 0;
  longer = 0;
  length = 0;
  lastExcess = 0;
  readonly sizes = new Int32Array(BUCKETS);
  /** Of the change from each excess to the next, which a steady difference does not raise. */
  readonly scatter = new Int32Array(BUCKETS);
  /** The earliest notable stretch of each size, since what is noise is only known at the end. Slot 0 has the rest. */
  readonly earliest = new Array<Stretch | null>(BUCKETS).fill(null);
  readonly partings = new Float64Array(BUCKETS).fill(Infinity);

  quantile(counts: Int32Array, share: number): number {
    let bucket = 0;
    for (let seen = counts[0]; seen < share * this.count; ) seen += counts[++bucket];
    return leastOf(bucket);
  }

  /** What exponential noise of this scatter reaches once in 20,000 runs. */
  get noise(): number {
    return this.count < RECURS ? 0 : (this.quantile(this.scatter, 0.75) / Math.log(4)) * Math.log(20_000 * this.count);
  }

  /** By how much all its stretches together differ, if nearly all do so in one direction. Otherwise 0. */
  get steadyChange(): number {
    const { count, longer } = this;
    const change = this.quantile(this.sizes, 0.5) * count;
    const isSteady = count >= RECURS && Math.max(longer, count - longer) >= 0.9 * count;
    return isSteady && change >= LEAST_CHANGE * this.length ? change : 0;
  }
}

/** Gathers the differences of all stretches in fixed memory, and then tells the real ones from noise. */
export class Differences {
  private readonly pools = new Array<Pool | null>(POOLS).fill(null);
  private largest: { stretch: Stretch; pool: Pool; slot: number }[] = [];
  private leastListed = 0;
  private equalLength = 0;

  /** Inside, all lengths count in `resolution`: the seconds up to which a difference may be rounding. */
  constructor(
    private readonly resolution: number,
    /** Describes the stretch that is being added. */
    private readonly current: (excess: number, parting: number) => Stretch,
  ) {}

  /** `seconds` is the shorter of the two lengths, without waiting. */
  add(key: number, seconds: number, excessSeconds: number, parting: number, isInMainPhase: boolean): void {
    this.pools[key] ??= new Pool();
    const pool = this.pools[key];
    const length = seconds / this.resolution;
    const excess = excessSeconds / this.resolution;
    const size = Math.abs(excess);
    const bucket = bucketOf(size);
    pool.count++;
    pool.sizes[bucket]++;
    pool.scatter[bucketOf(Math.abs(excess - pool.lastExcess))]++;
    pool.lastExcess = excess;
    if (excess > 0) pool.longer++;
    if (isInMainPhase) pool.length += length;
    if (bucket === 0) {
      if (isInMainPhase) this.equalLength += length;
      return;
    }
    const slot = isInMainPhase && size >= LEAST_CHANGE * length ? bucket : 0;
    if (parting < pool.partings[slot]) {
      pool.partings[slot] = parting;
      pool.earliest[slot] = this.current(excessSeconds, parting);
    }
    if (size <= this.leastListed) return;
    if (this.largest.push({ stretch: this.current(excessSeconds, parting), pool, slot }) > 4 * MOST_LISTED) this.trim();
  }

  /** Between runs that are not copies of each other, a single difference under `floor` seconds is noise. */
  real(floor: number): { first: Stretch | null; largest: Stretch[] } {
    const firstRealSlots = this.firstRealSlots(floor / this.resolution);
    let first: Stretch | null = null;
    for (const [pool, slot] of firstRealSlots)
      for (const stretch of pool.earliest.slice(slot))
        if (stretch && (!first || stretch.parting < first.parting)) first = stretch;
    this.trim();
    const largest = this.largest.filter(({ pool, slot }) => slot >= (firstRealSlots.get(pool) as number));
    return { first, largest: largest.map(({ stretch }) => stretch) };
  }

  private firstRealSlots(floor: number): Map<Pool, number> {
    const pools = this.pools.filter((pool) => pool !== null);
    const length = pools.reduce((sum, pool) => sum + pool.length, 0);
    const sharesTimes = this.equalLength >= length / 2;
    const isExact = (pool: Pool) => pool.quantile(pool.sizes, 0.75) === 0;
    const isCopy = sharesTimes && pools.every((pool) => pool.count < RECURS || isExact(pool));
    const steady = pools.map((pool) => pool.steadyChange);
    const steadyMatters = steady.reduce((sum, change) => sum + change, 0) >= LEAST_TOTAL_CHANGE * length;
    const leastSteady = steady.reduce((most, change) => Math.max(most, change), 0) / 10;

    const slotOf = (pool: Pool, change: number) => {
      if (isCopy || (sharesTimes && pool.count >= RECURS && isExact(pool))) return 0;
      const least = steadyMatters && change > leastSteady ? change / pool.count / 2 : Math.max(floor, pool.noise);
      return Math.max(1, bucketOf(least));
    };
    return new Map(pools.map((pool, at) => [pool, slotOf(pool, steady[at])]));
  }

  private trim(): void {
    const sizeOf = ({ stretch }: { stretch: Stretch }) => Math.abs(stretch.excess) / this.resolution;
    this.largest = this.largest.sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MOST_LISTED);
    if (this.largest.length === MOST_LISTED) this.leastListed = sizeOf(this.largest[MOST_LISTED - 1]);
  }
}
