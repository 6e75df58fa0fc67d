import { maxOf, sumOf } from '../../base/lists';
import { NONE } from '../../trace/definitions';
import { BUCKETS, bucketOf, Pool } from './pool';
import type { Stretch, StretchMeter } from './stretch';

/** Stretches between the same two steps share a pool. */
export const POOLS = 2048;
const MOST_LISTED = 100;
/** A stretch must change by this share of its length, and so must a function that changes throughout. */
const LEAST_CHANGE = 0.1;
/** The share of all time by which functions that change throughout must do so together. */
const LEAST_TOTAL_CHANGE = 0.05;
/** A difference that comes again and again counts from this share of the floor. */
const STREAK_SHARE = 0.2;
/** And one among stretches that otherwise agree to the tick, as computation does in a replay, from this share. */
const EXACT_SHARE = 0.01;
/** In an edited copy at most this many stretches differ, or this share of them. */
const FEW = 8;
const FEW_SHARE = 0.002;

/** After this many noisy stretches a pool's statistics are known, and its tiny stretches need only be counted. */
const ENOUGH_STRETCHES = 1 << 16;

/** Gathers the differences of all stretches, and then tells the real ones from noise. */
export class Differences {
  private readonly pools = new Array<Pool | null>(POOLS).fill(null);
  /** When each of the pools' `earliest` diverges, close together: with thousands of functions, following the objects misses the cache. */
  private readonly earliestTimes = new Float64Array(BUCKETS * POOLS).fill(Infinity);
  /** By pool: how many tiny stretches were only counted, or NONE while all are measured. */
  readonly skipped = new Float64Array(POOLS).fill(NONE);
  private largest: { stretch: Stretch; pool: Pool; slot: number }[] = [];
  private leastListed = 0;
  private equalSeconds = 0;
  private differing = 0;

  /** Pools count in this unit. */
  private readonly resolution: number;

  constructor(
    private readonly meter: StretchMeter,
    /** Between runs that are not copies of each other, a single difference under this many seconds is noise. */
    private readonly floor: number,
  ) {
    this.resolution = meter.resolution;
  }

  /** A stretch that is shorter than this in both runs can be no divergence by itself, unless one is a copy. */
  get tinySeconds(): number {
    return EXACT_SHARE * this.floor;
  }

  /** Adds the meter's current stretch to a pool. */
  add(key: number): void {
    const { meter } = this;
    const { seconds, excess, isInMainPhase } = meter;
    this.pools[key] ??= new Pool();
    const pool = this.pools[key];
    const bucket = pool.add(excess / this.resolution);
    if (pool.count === ENOUGH_STRETCHES && !pool.isExact && pool.seconds < pool.count * this.tinySeconds)
      this.skipped[key] = 0;
    const size = Math.abs(excess);
    if (isInMainPhase) {
      pool.seconds += seconds;
      if (bucket === 0) this.equalSeconds += seconds;
    }
    const slot = bucket * +isInMainPhase * +(size >= LEAST_CHANGE * seconds);
    if (size >= STREAK_SHARE * this.floor && slot > 0) pool.extendStreak(meter);
    else pool.endStreak();
    if (bucket === 0) return;
    this.differing++;
    const cell = slot * POOLS + key;
    if (meter.divergesAt < this.earliestTimes[cell]) {
      this.earliestTimes[cell] = meter.divergesAt;
      pool.earliest[slot] = meter.copy();
    }
    if (size > this.leastListed && this.largest.push({ stretch: meter.copy(), pool, slot }) > 4 * MOST_LISTED)
      this.trim();
  }

  real(): { first: Stretch | null; largest: Stretch[] } {
    for (const [key, pool] of this.pools.entries()) if (this.skipped[key] > 0) pool?.addAlike(this.skipped[key]);
    const firstRealSlots = this.firstRealSlots();
    let first: Stretch | null = null;
    for (const [pool, slot] of firstRealSlots)
      for (const stretch of [pool.firstStreak, ...pool.earliest.slice(slot)])
        if (stretch && (!first || stretch.divergesAt < first.divergesAt)) first = stretch;
    this.trim();
    const largest = this.largest.filter(({ pool, slot }) => slot >= (firstRealSlots.get(pool) as number));
    return { first, largest: largest.map(({ stretch }) => stretch) };
  }

  private firstRealSlots(): Map<Pool, number> {
    const pools = this.pools.filter((pool) => pool !== null);
    const seconds = sumOf(pools, (pool) => pool.seconds);
    const sharesTimes = this.equalSeconds >= seconds / 2;
    const count = sumOf(pools, (pool) => pool.count);
    const isCopy = sharesTimes && this.differing <= Math.max(FEW, FEW_SHARE * count);
    const steady = pools.map((pool) => {
      const change = pool.steadyChange * this.resolution;
      return change >= LEAST_CHANGE * pool.seconds ? change : 0;
    });
    const steadyMatters = sumOf(steady) >= LEAST_TOTAL_CHANGE * seconds;
    const leastSteady = maxOf(steady, 0) / 10;

    const slotOf = (pool: Pool, change: number) => {
      if (isCopy) return 0;
      const floor = sharesTimes && pool.recurs && pool.isExact ? EXACT_SHARE * this.floor : this.floor;
      const isSteady = steadyMatters && change > leastSteady;
      const least = isSteady ? change / pool.count / 2 : Math.max(floor, pool.noise * this.resolution);
      return Math.max(1, bucketOf(least / this.resolution));
    };
    return new Map(pools.map((pool, at) => [pool, slotOf(pool, steady[at])]));
  }

  private trim(): void {
    const sizeOf = ({ stretch }: { stretch: Stretch }) => Math.abs(stretch.excess);
    this.largest = this.largest.sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MOST_LISTED);
    if (this.largest.length === MOST_LISTED) this.leastListed = sizeOf(this.largest[MOST_LISTED - 1]);
  }
}
