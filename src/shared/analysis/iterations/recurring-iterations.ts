import { maxOf, sumOf } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import type { Communication } from '../matching/communication';
import { locationOfRow } from '../matching/rows';
import type { CallIntervals } from './call-intervals';
import { LEAST_REPEATS } from './call-intervals-layer';
import type { IterationFinder } from './iteration-finder';

/** Of groups that take about as much time, all ranks should choose the same one, so the first to occur wins. */
const ABOUT_AS_MUCH = 0.8;

/** A program that spends less of its intervals outside MPI, such as a ping-pong, has no computation to go by. */
const LEAST_COMPUTING = 0.05;

/** If less of the run repeats, its loops are side issues, such as a set-up that exchanges tables. */
const LEAST_REPEATED_SHARE = 0.5;

/** A stretch with less than these shares of an iteration's time and of its calls is a gap inside an exchange. */
const LEAST_ITERATION = { time: 0.25, calls: 0.5 };

/** An interval from an unusual call starts an iteration too, if it has this share of the computation's length. */
const LEAST_UNUSUAL_START = 0.5;

/** The kind whose recurring groups weigh most, or NONE if too little of the run repeats. */
function mainKind({ groups, kindCount }: CallIntervals, weights: Float64Array): number {
  const byKind = new Float64Array(kindCount);
  let all = 0;
  let recurring = 0;
  for (let group = 0; group < groups.length; group++) {
    all += groups.total[group];
    if (groups.count[group] < LEAST_REPEATS) continue;
    recurring += groups.total[group];
    byKind[groups.kind[group]] += weights[group];
  }
  if (recurring === 0 || recurring < LEAST_REPEATED_SHARE * all) return NONE;
  return byKind.indexOf(maxOf(byKind));
}

/** An iteration starts with each stretch of the computation that takes a rank the most time. */
export function recurringIterations(
  trace: Trace,
  { calls }: Communication,
  callIntervals: CallIntervals,
): IterationFinder {
  const { groups, groupOfCall, siteOfCall, lengthOfCall } = callIntervals;
  const { processes, regions } = trace.definitions;
  if (!siteOfCall.some((site) => site !== NONE)) return 'Iterations are found from MPI calls, and the trace has none.';
  // Long stalls inside MPI, as on shared cores, must not mark the iterations of a program that also computes.
  const weights = sumOf(groups.computing) > LEAST_COMPUTING * sumOf(groups.total) ? groups.computing : groups.total;
  const kind = mainKind(callIntervals, weights);
  if (kind === NONE) return `Too few iterations: most of the run is not repeated at least ${LEAST_REPEATS} times.`;

  const mainGroup = (from: number, to: number, ofKind: number): number => {
    const fits = (group: number) =>
      groups.count[group] >= LEAST_REPEATS && (ofKind === NONE || groups.kind[group] === ofKind);
    let most = 0;
    for (let group = from; group < to; group++) if (fits(group)) most = Math.max(most, weights[group]);
    for (let group = from; group < to; group++) if (fits(group) && weights[group] >= ABOUT_AS_MUCH * most) return group;
    return ofKind === NONE ? NONE : mainGroup(from, to, NONE);
  };

  const boundariesOn = (location: LocationIndex, group: number): Ticks[] => {
    const starts: Ticks[] = [];
    let previous = NONE;
    let callsInLast = 0;
    let callsSinceStart = 0;
    let end = 0;
    const earlySites: number[][] = [];
    for (let call = calls.first[location]; call < calls.first[location + 1]; call++) {
      if (siteOfCall[call] === NONE) continue;
      // A trace without MPI_Init has no call before its first computation.
      const free = previous === NONE ? (trace.rangeOf(location)?.from ?? 0) : calls.leave.get(previous);
      const length = previous === NONE ? calls.enter.get(call) - free : lengthOfCall[call];
      // The first iteration, and any after a rare collective, reach the same site from another one.
      const begins =
        groupOfCall[call] === group ||
        (siteOfCall[call] === groups.site[group] && isAlike(groupOfCall[call], length, group));
      const start = begins ? Math.min(free, calls.enter.get(call)) : null;
      const isTooShort =
        start !== null &&
        start - starts[starts.length - 1] < LEAST_ITERATION.time * groups.median[group] &&
        callsSinceStart < LEAST_ITERATION.calls * callsInLast;
      if (start !== null && !isTooShort) {
        if (starts.push(start) <= 2) earlySites.push([]);
        callsInLast = callsSinceStart;
        callsSinceStart = 0;
      }
      if (callsSinceStart++ < callsInLast && callIntervals.siteRecurs[siteOfCall[call]]) end = calls.leave.get(call);
      earlySites[starts.length - 1]?.push(siteOfCall[call]);
      previous = call;
    }
    // A loop may pass its main site twice. If the run begins at the other pass, it begins with the tail of an iteration.
    const [first, second = []] = earlySites;
    const isTail = first?.length < second.length && first.join() === second.slice(-first.length).join();
    if (isTail) starts.shift();
    starts.push(Math.max(end, starts[starts.length - 1]));
    return starts;
  };

  const isAlike = (other: number, length: number, group: number): boolean =>
    length >= LEAST_UNUSUAL_START * groups.median[group] &&
    (other === NONE || groups.count[other] < groups.count[group] * ABOUT_AS_MUCH);

  const example = groupOfCall.findIndex(
    (group) => group !== NONE && groups.kind[group] === kind && groups.count[group] >= LEAST_REPEATS,
  );
  return {
    marker: regions[trace.callTree.region[calls.path.get(example)]]?.name ?? 'a message',
    find(rank) {
      const { firstLocation, locationCount } = processes[rank];
      const group = mainGroup(groups.first[firstLocation], groups.first[firstLocation + locationCount], kind);
      if (group === NONE) return null;
      const location = locationOfRow(groups, group);
      return { location, boundaries: boundariesOn(location, group) };
    },
  };
}
