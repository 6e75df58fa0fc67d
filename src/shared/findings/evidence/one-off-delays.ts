import { boundariesOf } from '../../analysis/iterations/iterations-layer';
import { costOf, type Disturbance, isWave } from '../../analysis/waves/waves';
import { groupBy, maxOf, minOf, sumOf } from '../../base/lists';
import { median } from '../../base/statistics';
import { isOnDevice } from '../../trace/devices';
import type { Context } from '../context';
import { farmOf } from './farm';

/** A delay of this many iterations is worth knowing of, however long the run. */
const STRIKING_ITERATIONS = 2;
/** Delays in this share of the iterations, and in at least `RECURS` of them, are the rule of the run. */
const MOST_DELAYED_ITERATIONS = 0.1;
const RECURS = 4;
/** Among those, one is an event of its own only if it is this many times as long as most. */
const TOWERS = 4;
/** Most of a function's time, as a share. */
const MOST = 0.8;
/** Delays keep a schedule if their longest distance is within this multiple of the shortest. */
const REGULAR = 1.25;

export const totalCostOf = (delays: Disturbance[]) => sumOf(delays, costOf);

export const isStriking = ({ input }: Context, { amplitude }: Disturbance) =>
  amplitude >= STRIKING_ITERATIONS * (input.found.background?.iteration ?? Infinity);

/** Whether they come at even distances, as output or a checkpoint does. */
function keepsSchedule(delays: Disturbance[]): boolean {
  const starts = Float64Array.from(delays, ({ start }) => start).sort();
  const distances = starts.slice(1).map((start, index) => start - starts[index]);
  return distances.length >= 2 && maxOf(distances) <= REGULAR * minOf(distances);
}

/** The ticks of the delay's function, if nearly all of them are on its location. Otherwise 0. */
export function ticksOfOwnJob({ input: { trace, spent } }: Context, { region, location }: Disturbance): number {
  const { total, most, mostLocation } = spent.paths;
  const paths = [...total.keys()].filter((path) => trace.callTree.region[path] === region);
  const own = sumOf(paths, (path) => (mostLocation[path] === location ? most[path] : 0));
  return own > MOST * sumOf(paths, (path) => total[path]) ? own : 0;
}

/** Whether their function is a job of that location alone, which it does at other times too. */
const isRoutine = (context: Context, delays: Disturbance[]) =>
  sumOf(delays, ({ amplitude }) => amplitude) < MOST * ticksOfOwnJob(context, delays[0]);

/**
 * Whether a seeming delay in a kernel is only a long stretch of every step. The collectives of a step all look alike,
 * and a recording of a few steps is too short to show that the stretch recurs.
 */
function isPartOfEveryStep({ input: { trace, deviceTime } }: Context, delay: Disturbance): boolean {
  const { definitions } = trace;
  if (!isOnDevice(definitions, delay.location)) return false;
  const devices = deviceTime.devices.filter(({ location }) => definitions.locations[location].rank === delay.rank);
  return devices.every(({ steps }) => {
    const busy = steps.map(({ compute, exposedCopy }) => compute + exposedCopy);
    return busy.length > 1 && maxOf(busy) - median(busy) < trace.seconds(delay.amplitude) / 2;
  });
}

/** The delays by origin, without those that belong to the program's routine. Other proposers explain those. */
export function oneOffOrigins(context: Context): Disturbance[][] {
  const { found, iterations } = context.input;
  // Where tasks go to whoever is free, a long one holds up nobody.
  if (farmOf(context.input)) return [];
  const delays = [...found.waves, ...found.disturbances].filter((delay) => {
    if (isPartOfEveryStep(context, delay)) return false;
    const boundaries = boundariesOf(iterations, delay.rank);
    const isInLoop =
      boundaries.length === 0 || (delay.end > boundaries[0] && delay.start < boundaries[boundaries.length - 1]);
    return (isInLoop || isWave(delay)) && (costOf(delay) > 0 || (context.missesWaiting && isStriking(context, delay)));
  });
  const irregular = groupBy(delays, ({ location, region }) => `${location} ${region}`).filter(
    (origin) => !keepsSchedule(origin) && !isRoutine(context, origin),
  );
  const amplitudes = irregular.flat().map(({ amplitude }) => amplitude);
  const unlisted = found.disturbanceCount - found.disturbances.length;
  const areUsual = amplitudes.length + unlisted >= Math.max(RECURS, MOST_DELAYED_ITERATIONS * iterations.count);
  const least = areUsual ? TOWERS * median(amplitudes) : 0;
  return irregular
    .map((origin) => origin.filter(({ amplitude }) => amplitude >= least))
    .filter(({ length }) => length > 0)
    .map((origin) => origin.sort((a, b) => costOf(b) - costOf(a)))
    .sort((a, b) => totalCostOf(b) - totalCostOf(a));
}
