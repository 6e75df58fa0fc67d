import { quantile } from '../../base/statistics';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { GrowingTable, type Table } from '../../trace/table';
import type { CallIndex } from '../../trace/tables';
import { Buckets, idOf } from '../iterations/buckets';
import type { CallIntervals } from '../iterations/call-intervals';
import { LEAST_REPEATS } from '../iterations/call-intervals-layer';
import type { Communication } from '../matching/communication';
import type { Polls } from './polls';

/** An interval that took much longer than its kind does. */
export interface Delay {
  location: LocationIndex;
  /** The call that ends it. */
  call: CallIndex;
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
/** A delay lasts at least this share of an iteration. A shorter one is gone before it has crossed an exchange or two. */
const LEAST_DELAY = 0.5;
/** Where most ranks are slow together, a delay also exceeds this share of that slowdown, which has its own spread. */
const LEAST_OVER_SHARED = 0.25;
/** A location that starts slowly is watched down to this share of the threshold, so that noise does not end its start. */
const SLOW_START_SHARE = 0.5;
/** Intervals up to this share of an iteration are gaps inside an exchange. Their small noise would hide the computation's. */
const MOST_BRIEF = 1 / 20;
/** Fewer intervals say nothing about their noise. */
const LEAST_NOISE_SAMPLES = 10;
/** A tail this much heavier than the rest is no noise but, say, output in every tenth iteration. */
const HEAVIEST_TAIL = 10;
/** A prime, so that the sample does not fall into step with a period of the program. */
const SAMPLED_INTERVALS = 49_999;

/** With perfect knowledge of the noise. Estimating it from a short run makes false delays a few times as likely. */
const RUNS_PER_FALSE_DELAY = 20_000;

/**
 * `moment` names the point of the program: a kind, and how often the location has been there. `slowStart` is the group
 * if all its earlier intervals are candidates too, or else NONE.
 */
const candidateSchema = {
  location: 'i32',
  call: 'i32',
  moment: 'i32',
  slowStart: 'i32',
  excess: 'f64',
  threshold: 'f64',
} as const;

export function findDelays(
  { calls }: Communication,
  callIntervals: CallIntervals,
  polls: Polls,
  iteration: number,
  chosenThreshold: number | undefined,
): Delays {
  const { groups, groupOfCall, lengthOfCall, kindCount } = callIntervals;
  const usual = usualLengths(callIntervals);
  const noise = noiseOfGroups(callIntervals, usual, iteration);
  const thresholds = noise.reach.map((reach) => chosenThreshold ?? Math.max(LEAST_DELAY * iteration, reach));
  let main = 0;
  for (let group = 0; group < groups.length; group++) {
    if (groups.count[group] < LEAST_REPEATS) thresholds[group] += iteration;
    else if (groups.count[main] < LEAST_REPEATS || groups.total[group] > groups.total[main]) main = group;
  }

  const candidates = new GrowingTable(candidateSchema);
  const moments = new Map<number, number>();
  const visits = new Int32Array(kindCount);
  /** By group: whether an interval of its usual length has come. */
  const hasSettled = new Uint8Array(groups.length);
  const locationsOfKind = new Int32Array(kindCount);
  for (let location = 0; location + 1 < calls.first.length; location++) {
    for (let call = calls.first[location]; call < calls.first[location + 1]; call++) {
      const group = groupOfCall[call];
      if (group === NONE) continue;
      const kind = groups.kind[group];
      if (visits[kind]++ === 0) locationsOfKind[kind]++;
      const least = hasSettled[group] ? thresholds[group] : SLOW_START_SHARE * thresholds[group];
      let excess = lengthOfCall[call] - usual[group];
      // A rank that polls is late of its own accord only by as long as its partners had been ready.
      if (excess > least) excess = Math.min(excess, calls.enter.get(call) - polls.readyAt(call));
      if (excess <= least) {
        hasSettled[group] = 1;
        continue;
      }
      const row = candidates.add();
      candidates.rows.location[row] = location;
      candidates.rows.call[row] = call;
      candidates.rows.moment[row] = idOf(moments, visits[kind] * kindCount + kind);
      candidates.rows.slowStart[row] = hasSettled[group] ? NONE : group;
      candidates.rows.excess[row] = excess;
      candidates.rows.threshold[row] = thresholds[group];
    }
    for (let group = groups.first[location]; group < groups.first[location + 1]; group++)
      visits[groups.kind[group]] = 0;
  }

  const found = candidates.finish();
  discountSlowStarts(found, groups.length);
  const sharedSlowdowns = discountShared(
    found,
    Array.from(moments.keys(), (key) => locationsOfKind[key % kindCount]),
  );
  const least = found.length > MOST_DELAYS ? quantile(found.excess, 1 - MOST_DELAYS / found.length) : 0;
  const delays: Delay[] = [];
  for (let row = 0; row < found.length; row++) {
    if (found.excess[row] <= found.threshold[row] || found.excess[row] < least) continue;
    const call = found.call[row];
    delays.push({
      location: found.location[row],
      call,
      start: calls.enter.get(call) - lengthOfCall[call],
      end: calls.enter.get(call),
      amplitude: found.excess[row],
    });
  }
  return { delays, threshold: thresholds[main], noise: noise.mean[main] / iteration, sharedSlowdowns };
}

/**
 * By group: its median. One that does not recur may be as long as its kind is on all ranks, or as the loop's own way to the
 * same site, since the first iteration comes to that site from another call.
 */
function usualLengths({ groups, groupOfCall, lengthOfCall, kindCount, siteRecurs }: CallIntervals): Float64Array {
  const needed = new Uint8Array(kindCount);
  for (let group = 0; group < groups.length; group++)
    if (groups.count[group] < LEAST_REPEATS) needed[groups.kind[group]] = 1;
  const kinds = groups.kind.map((kind) => (needed[kind] ? kind : NONE));
  const lengths = new Buckets(kindCount, groupOfCall, lengthOfCall, { bucketOfKey: kinds, most: SAMPLED_INTERVALS });
  const ofKind = new Float64Array(kindCount).map((_, kind) =>
    lengths.sizes[kind] >= LEAST_REPEATS ? lengths.quantile(kind, 0.5) : 0,
  );
  const ofSite = new Float64Array(siteRecurs.length);
  for (let group = 0; group < groups.length; group++)
    if (groups.count[group] >= LEAST_REPEATS)
      ofSite[groups.site[group]] = Math.max(ofSite[groups.site[group]], groups.median[group]);
  return groups.median.map((median, group) =>
    groups.count[group] >= LEAST_REPEATS ? median : Math.max(ofKind[groups.kind[group]], ofSite[groups.site[group]]),
  );
}

/**
 * By group: the mean of its kind's noise, taken as exponential, and the excess that it hardly ever reaches in a run
 * of this size. A kind's brief intervals are kept apart from the rest.
 */
function noiseOfGroups(callIntervals: CallIntervals, usual: Float64Array, iteration: number) {
  const { groups, groupOfCall, lengthOfCall, kindCount } = callIntervals;
  const noiseClasses = groups.kind.map((kind, group) => 2 * kind + Number(usual[group] > MOST_BRIEF * iteration));
  const excesses = new Buckets(2 * kindCount, groupOfCall, lengthOfCall, {
    bucketOfKey: noiseClasses,
    less: usual,
    most: SAMPLED_INTERVALS,
  });
  const meanOfClass = new Float64Array(2 * kindCount).map((_, noiseClass) => {
    if (excesses.sizes[noiseClass] < LEAST_NOISE_SAMPLES) return 0;
    const meanBy = (share: number) =>
      (excesses.quantile(noiseClass, share) - excesses.quantile(noiseClass, 0.5)) / Math.log(0.5 / (1 - share));
    return Math.min(meanBy(0.9), HEAVIEST_TAIL * meanBy(0.75));
  });
  const mean = Float64Array.from(noiseClasses, (noiseClass) => meanOfClass[noiseClass]);
  return {
    mean,
    reach: mean.map((scale, group) => scale * Math.log(RUNS_PER_FALSE_DELAY * excesses.sizes[noiseClasses[group]])),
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
    candidates.threshold[row] = Math.max(candidates.threshold[row], LEAST_OVER_SHARED * common);
  }
  return shared.filter((common) => common > 0).length;
}

/** A location that is slow from the start and speeds up later, as when its node falls out of step, was not delayed. */
function discountSlowStarts(candidates: Table<typeof candidateSchema>, groups: number): void {
  const excesses = new Buckets(groups, candidates.slowStart, candidates.excess);
  const levels = new Float64Array(groups).map((_, group) =>
    excesses.sizes[group] >= LEAST_REPEATS ? excesses.quantile(group, 0.5) : 0,
  );
  for (let row = 0; row < candidates.length; row++)
    if (candidates.slowStart[row] !== NONE) candidates.excess[row] -= levels[candidates.slowStart[row]];
}
