import { quantile } from '../../base/statistics';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { GrowingTable, type Table } from '../../trace/table';
import { Buckets, idOf } from '../iterations/buckets';
import type { Rhythm } from '../iterations/rhythm';
import { RECURS } from '../iterations/rhythm-layer';
import type { Communication } from '../matching/communication';
import type { Polls } from './polls';

/** An interval that took much longer than its kind does. */
export interface Delay {
  location: LocationIndex;
  /** The call that ends it. */
  call: number;
  start: Ticks;
  end: Ticks;
  amplitude: number;
}

export interface Delays {
  delays: Delay[];
  /** The smallest excess that counts in the interval that takes the most time. */
  threshold: number;
  /** The mean noise in that interval, as a share of an iteration. */
  noise: number;
  /** How often most ranks were slow at the same point of the program, which delays nobody. */
  sharedSlowdowns: number;
}

/** Beyond this many, only the largest are followed. */
const MOST_DELAYS = 50_000;
const HEAVIEST_TAIL = 10;
const SAMPLED_INTERVALS = 49_999;

/** With perfect knowledge of the noise. Estimating it from a short run makes false delays a few times as likely. */
const RUNS_PER_FALSE_DELAY = 20_000;

/**
 * `moment` names the point of the program: a pool, and how often the location has been there. `opening` is the group
 * if all its earlier intervals are candidates too, or else NONE.
 */
const candidateSchema = {
  location: 'i32',
  call: 'i32',
  moment: 'i32',
  opening: 'i32',
  excess: 'f64',
  threshold: 'f64',
} as const;

export function findDelays(
  { calls }: Communication,
  rhythm: Rhythm,
  polls: Polls,
  iteration: number,
  chosenThreshold: number | undefined,
): Delays {
  const { groups, groupOfCall, lengthOfCall, poolCount } = rhythm;
  const usual = usualLengths(rhythm);
  const noise = noiseOfGroups(rhythm, usual, iteration);
  const thresholds = noise.reach.map((reach) => chosenThreshold ?? Math.max(iteration / 2, reach));
  let main = 0;
  for (let group = 0; group < groups.length; group++) {
    if (groups.count[group] < RECURS) thresholds[group] += iteration;
    else if (groups.count[main] < RECURS || groups.total[group] > groups.total[main]) main = group;
  }

  const candidates = new GrowingTable(candidateSchema);
  const moments = new Map<number, number>();
  const visits = new Int32Array(poolCount);
  /** By group: whether an interval of its usual length has come. */
  const hasSettled = new Uint8Array(groups.length);
  const locationsOfPool = new Int32Array(poolCount);
  for (let location = 0; location + 1 < calls.first.length; location++) {
    for (let call = calls.first[location]; call < calls.first[location + 1]; call++) {
      const group = groupOfCall[call];
      if (group === NONE) continue;
      const pool = groups.pool[group];
      if (visits[pool]++ === 0) locationsOfPool[pool]++;
      // An opening is followed further down, or one that lies near the threshold would fall apart.
      const bar = hasSettled[group] ? thresholds[group] : thresholds[group] / 2;
      let excess = lengthOfCall[call] - usual[group];
      // A rank that polls is late of its own accord only by as long as its partners had been ready.
      if (excess > bar) excess = Math.min(excess, calls.enter[call] - polls.readyAt(call));
      if (excess <= bar) {
        hasSettled[group] = 1;
        continue;
      }
      const row = candidates.add();
      candidates.rows.location[row] = location;
      candidates.rows.call[row] = call;
      candidates.rows.moment[row] = idOf(moments, visits[pool] * poolCount + pool);
      candidates.rows.opening[row] = hasSettled[group] ? NONE : group;
      candidates.rows.excess[row] = excess;
      candidates.rows.threshold[row] = thresholds[group];
    }
    for (let group = groups.first[location]; group < groups.first[location + 1]; group++)
      visits[groups.pool[group]] = 0;
  }

  const found = candidates.finish();
  discountOpenings(found, groups.length);
  const sharedSlowdowns = discountShared(
    found,
    Array.from(moments.keys(), (key) => locationsOfPool[key % poolCount]),
  );
  const least = found.length > MOST_DELAYS ? quantile(found.excess, 1 - MOST_DELAYS / found.length) : 0;
  const delays: Delay[] = [];
  for (let row = 0; row < found.length; row++) {
    if (found.excess[row] <= found.threshold[row] || found.excess[row] < least) continue;
    const call = found.call[row];
    delays.push({
      location: found.location[row],
      call,
      start: calls.enter[call] - lengthOfCall[call],
      end: calls.enter[call],
      amplitude: found.excess[row],
    });
  }
  return { delays, threshold: thresholds[main], noise: noise.mean[main] / iteration, sharedSlowdowns };
}

/** By group: its median, or its pool's if it does not recur. */
function usualLengths({ groups, groupOfCall, lengthOfCall, poolCount }: Rhythm): Float64Array {
  const needed = new Uint8Array(poolCount);
  for (let group = 0; group < groups.length; group++) if (groups.count[group] < RECURS) needed[groups.pool[group]] = 1;
  const pools = groups.pool.map((pool) => (needed[pool] ? pool : NONE));
  const lengths = new Buckets(poolCount, groupOfCall, lengthOfCall, { bucketOfKey: pools, most: SAMPLED_INTERVALS });
  const ofPool = new Float64Array(poolCount).map((_, pool) =>
    lengths.sizes[pool] >= RECURS ? lengths.quantile(pool, 0.5) : 0,
  );
  return groups.median.map((median, group) => (groups.count[group] >= RECURS ? median : ofPool[groups.pool[group]]));
}

/**
 * By group: the mean of its pool's noise, taken as exponential, and the excess that it hardly ever reaches in a run
 * of this size. A pool's brief intervals are kept apart, or the gaps inside an exchange would hide the computation's noise.
 */
function noiseOfGroups(rhythm: Rhythm, usual: Float64Array, iteration: number) {
  const { groups, groupOfCall, lengthOfCall, poolCount } = rhythm;
  const kinds = groups.pool.map((pool, group) => 2 * pool + Number(usual[group] > iteration / 20));
  const excesses = new Buckets(2 * poolCount, groupOfCall, lengthOfCall, {
    bucketOfKey: kinds,
    less: usual,
    most: SAMPLED_INTERVALS,
  });
  const meanOfKind = new Float64Array(2 * poolCount).map((_, kind) => {
    if (excesses.sizes[kind] < 10) return 0;
    const meanBy = (share: number) =>
      (excesses.quantile(kind, share) - excesses.quantile(kind, 0.5)) / Math.log(0.5 / (1 - share));
    // The tail tells best, unless it is no noise at all but, say, output in every tenth iteration.
    return Math.min(meanBy(0.9), HEAVIEST_TAIL * meanBy(0.75));
  });
  const mean = Float64Array.from(kinds, (kind) => meanOfKind[kind]);
  return {
    mean,
    reach: mean.map((scale, group) => scale * Math.log(RUNS_PER_FALSE_DELAY * excesses.sizes[kinds[group]])),
  };
}

/** Where most locations are slow together, as in a checkpoint or a warm-up, only being slower than the rest counts. */
function discountShared(candidates: Table<typeof candidateSchema>, locationsOfMoment: number[]): number {
  const moments = candidates.moment.map((moment, row) =>
    candidates.excess[row] > candidates.threshold[row] ? moment : NONE,
  );
  const excesses = new Buckets(locationsOfMoment.length, moments, candidates.excess);
  const shared = locationsOfMoment.map((locations, moment) =>
    excesses.sizes[moment] > Math.max(1, locations / 2) ? excesses.quantile(moment, 0.5) : 0,
  );
  for (let row = 0; row < candidates.length; row++) {
    const common = shared[candidates.moment[row]];
    candidates.excess[row] -= common;
    candidates.threshold[row] = Math.max(candidates.threshold[row], common / 4);
  }
  return shared.filter((common) => common > 0).length;
}

/** A location that is slow from the start and speeds up later, as when its node falls out of step, was not delayed. */
function discountOpenings(candidates: Table<typeof candidateSchema>, groups: number): void {
  const excesses = new Buckets(groups, candidates.opening, candidates.excess);
  const levels = new Float64Array(groups).map((_, group) =>
    excesses.sizes[group] >= RECURS ? excesses.quantile(group, 0.5) : 0,
  );
  for (let row = 0; row < candidates.length; row++)
    if (candidates.opening[row] !== NONE) candidates.excess[row] -= levels[candidates.opening[row]];
}
