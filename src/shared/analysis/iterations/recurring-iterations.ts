import { maxOf, sumOf } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import type { Communication } from '../matching/communication';
import { locationOfRow } from '../matching/rows';
import type { IterationFinder } from './iteration-finder';
import type { Rhythm } from './rhythm';
import { RECURS } from './rhythm-layer';

/** Of groups that take about as much time, all ranks should choose the same one, so the first to occur wins. */
const ABOUT_AS_MUCH = 0.8;

const LEAST_COMPUTING = 0.05;

/** The pool whose recurring groups weigh most, or NONE if such groups hold under half of all time. */
function mainPool({ groups, poolCount }: Rhythm, weights: Float64Array): number {
  const byPool = new Float64Array(poolCount);
  let all = 0;
  let recurring = 0;
  for (let group = 0; group < groups.length; group++) {
    all += groups.total[group];
    if (groups.count[group] < RECURS) continue;
    recurring += groups.total[group];
    byPool[groups.pool[group]] += weights[group];
  }
  if (recurring === 0 || recurring < all / 2) return NONE;
  return byPool.indexOf(maxOf(byPool));
}

/** An iteration starts with each stretch of the computation that takes a rank the most time. */
export function recurringIterations(trace: Trace, { calls }: Communication, rhythm: Rhythm): IterationFinder {
  const { groups, groupOfCall, siteOfCall, lengthOfCall } = rhythm;
  const { processes, regions } = trace.definitions;
  if (!siteOfCall.some((site) => site !== NONE)) return 'The trace has no MPI calls to find iterations by.';
  // Long stalls inside MPI, as on shared cores, must not mark the iterations of a program that also computes.
  const weights = sumOf(groups.computing) > LEAST_COMPUTING * sumOf(groups.total) ? groups.computing : groups.total;
  const pool = mainPool(rhythm, weights);
  if (pool === NONE) return `Too few iterations: most of the run is not repeated at least ${RECURS} times.`;

  const mainGroup = (from: number, to: number, ofPool: number): number => {
    const fits = (group: number) => groups.count[group] >= RECURS && (ofPool === NONE || groups.pool[group] === ofPool);
    let most = 0;
    for (let group = from; group < to; group++) if (fits(group)) most = Math.max(most, weights[group]);
    for (let group = from; group < to; group++) if (fits(group) && weights[group] >= ABOUT_AS_MUCH * most) return group;
    return ofPool === NONE ? NONE : mainGroup(from, to, NONE);
  };

  const boundariesOn = (location: LocationIndex, group: number): Ticks[] => {
    const starts: Ticks[] = [];
    let previous = NONE;
    let callsInLast = 0;
    let callsSinceStart = 0;
    let end = 0;
    for (let call = calls.first[location]; call < calls.first[location + 1]; call++) {
      if (siteOfCall[call] === NONE) continue;
      // The first iteration, and any after a rare collective, reach the same site from another one.
      const begins =
        groupOfCall[call] === group ||
        (siteOfCall[call] === groups.site[group] && isAlike(groupOfCall[call], lengthOfCall[call], group));
      const start = begins && previous !== NONE ? Math.min(calls.leave[previous], calls.enter[call]) : null;
      // A sliver of an iteration, in time and in calls, is a gap inside an exchange that looked like the computation.
      const isSliver =
        start !== null &&
        start - starts[starts.length - 1] < groups.median[group] / 4 &&
        2 * callsSinceStart < callsInLast;
      if (start !== null && !isSliver) {
        starts.push(start);
        callsInLast = callsSinceStart;
        callsSinceStart = 0;
      }
      if (callsSinceStart++ < callsInLast && rhythm.siteRecurs[siteOfCall[call]]) end = calls.leave[call];
      previous = call;
    }
    starts.push(Math.max(end, starts[starts.length - 1]));
    return starts;
  };

  const isAlike = (other: number, length: number, group: number): boolean =>
    length >= groups.median[group] / 2 && (other === NONE || groups.count[other] < groups.count[group] * ABOUT_AS_MUCH);

  const example = groupOfCall.findIndex(
    (group) => group !== NONE && groups.pool[group] === pool && groups.count[group] >= RECURS,
  );
  return {
    marker: regions[trace.callTree.region[calls.path[example]]]?.name ?? 'a message',
    find(rank) {
      const { firstLocation, locationCount } = processes[rank];
      const group = mainGroup(groups.first[firstLocation], groups.first[firstLocation + locationCount], pool);
      if (group === NONE) return null;
      const location = locationOfRow(groups, group);
      return { location, boundaries: boundariesOn(location, group) };
    },
  };
}
