import { bucketOf, LEAST_CHANGE, Pool, type Stretch } from './pool';

/** Stretches between the same two steps share a pool. */
export const POOLS = 2048;
const MOST_LISTED = 100;
/** The share of all time by which functions that change throughout must do so together. */
const LEAST_TOTAL_CHANGE = 0.05;
/** A difference that comes again and again counts from this share of the floor. */
const STREAK_SHARE = 0.2;

/** Gathers the differences of all stretches, and then tells the real ones from noise. */
export class Differences {
  private readonly pools = new Array<Pool | null>(POOLS).fill(null);
  private largest: { stretch: Stretch; pool: Pool; slot: number }[] = [];
  private leastListed = 0;
  private equalLength = 0;

  constructor(
    /** The seconds up to which a difference may be rounding. Pools count in this unit. */
    private readonly resolution: number,
    /** Between runs that are not copies of each other, a single difference under this many seconds is noise. */
    private readonly floor: number,
    /** Describes the stretch that is being added. */
    private readonly current: (excess: number, parting: number) => Stretch,
  ) {}

  /** `seconds` is the shorter of the two lengths, without waiting. */
  add(key: number, seconds: number, excess: number, parting: number, isInMainPhase: boolean): void {
    this.pools[key] ??= new Pool();
    const pool = this.pools[key];
    const bucket = pool.add(excess / this.resolution);
    const size = Math.abs(excess);
    if (isInMainPhase) {
      pool.length += seconds / this.resolution;
      if (bucket === 0) this.equalLength += seconds / this.resolution;
    }
    const slot = isInMainPhase && size >= LEAST_CHANGE * seconds ? bucket : 0;
    if (slot > 0 && size >= STREAK_SHARE * this.floor) pool.extendStreak(this.current(excess, parting));
    else pool.endStreak();
    if (bucket === 0) return;
    if (parting < (pool.earliest[slot]?.parting ?? Infinity)) pool.earliest[slot] = this.current(excess, parting);
    if (size <= this.leastListed) return;
    if (this.largest.push({ stretch: this.current(excess, parting), pool, slot }) > 4 * MOST_LISTED) this.trim();
  }

  real(): { first: Stretch | null; largest: Stretch[] } {
    const firstRealSlots = this.firstRealSlots();
    let first: Stretch | null = null;
    for (const [pool, slot] of firstRealSlots)
      for (const stretch of [pool.firstStreak, ...pool.earliest.slice(slot)])
        if (stretch && (!first || stretch.parting < first.parting)) first = stretch;
    this.trim();
    const largest = this.largest.filter(({ pool, slot }) => slot >= (firstRealSlots.get(pool) as number));
    return { first, largest: largest.map(({ stretch }) => stretch) };
  }

  private firstRealSlots(): Map<Pool, number> {
    const pools = this.pools.filter((pool) => pool !== null);
    const length = pools.reduce((sum, pool) => sum + pool.length, 0);
    const sharesTimes = this.equalLength >= length / 2;
    const isCopy = sharesTimes && pools.every((pool) => !pool.recurs || pool.isExact);
    const steady = pools.map((pool) => pool.steadyChange);
    const steadyMatters = steady.reduce((sum, change) => sum + change, 0) >= LEAST_TOTAL_CHANGE * length;
    const leastSteady = steady.reduce((most, change) => Math.max(most, change), 0) / 10;

    const slotOf = (pool: Pool, change: number) => {
      if (isCopy || (sharesTimes && pool.recurs && pool.isExact)) return 0;
      const isSteady = steadyMatters && change > leastSteady;
      const least = isSteady ? change / pool.count / 2 : Math.max(this.floor / this.resolution, pool.noise);
      return Math.max(1, bucketOf(least));
    };
    return new Map(pools.map((pool, at) => [pool, slotOf(pool, steady[at])]));
  }

  private trim(): void {
    const sizeOf = ({ stretch }: { stretch: Stretch }) => Math.abs(stretch.excess);
    this.largest = this.largest.sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MOST_LISTED);
    if (this.largest.length === MOST_LISTED) this.leastListed = sizeOf(this.largest[MOST_LISTED - 1]);
  }
}
