import { maxOf, sumOf } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { defineView } from '../layer';
import type { Communication } from '../matching/communication';
import { locationOfRow } from '../matching/rows';
import { type CallIntervals, LEAST_REPEATS } from './call-intervals';
import { callIntervalsLayer } from './call-intervals-layer';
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

/** The kind of interval that starts an iteration, and by group what chose it. Or the reason why there is none. */
type MainLoop = string | { kind: number; weights: Float64Array; marker: string };

export const mainLoopLayer = defineView({
  name: 'mainLoop',
  needs: { callIntervals: callIntervalsLayer },
  compute({ trace, callIntervals }): MainLoop {
    const { groups, sites } = callIntervals;
    if (sites.length === 0) return 'Iterations are found from MPI calls, and the trace has none.';
    // Long stalls inside MPI, as on shared cores, must not mark the iterations of a program that also computes.
    const weights = sumOf(groups.computing) > LEAST_COMPUTING * sumOf(groups.total) ? groups.computing : groups.total;
    const kind = mainKind(callIntervals, weights);
    if (kind === NONE) return `Too few iterations: most of the run is not repeated at least ${LEAST_REPEATS} times.`;
    const region = trace.callTree.region[groups.path[groups.kind.indexOf(kind)]];
    return { kind, weights, marker: trace.definitions.regions[region]?.name ?? 'a message' };
  },
});

/** An iteration starts with each stretch of the computation that takes a rank the most time. */
export function recurringIterations(
  trace: Trace,
  { calls }: Communication,
  callIntervals: CallIntervals,
  mainLoop: MainLoop,
): IterationFinder {
  if (typeof mainLoop === 'string') return mainLoop;
  const { kind, weights, marker } = mainLoop;
  const { groups, sites, groupOfCall, siteOfCall, lengthOfCall } = callIntervals;
  const window = new RowWindow({ enter: calls.enter, leave: calls.leave, siteOfCall, groupOfCall });
  let starts = new Float64Array(0);

  const mainGroup = (from: number, to: number, ofKind: number): number => {
    const fits = (group: number) =>
      groups.count[group] >= LEAST_REPEATS && (ofKind === NONE || groups.kind[group] === ofKind);
    let most = 0;
    for (let group = from; group < to; group++) if (fits(group)) most = Math.max(most, weights[group]);
    for (let group = from; group < to; group++) if (fits(group) && weights[group] >= ABOUT_AS_MUCH * most) return group;
    return ofKind === NONE ? NONE : mainGroup(from, to, NONE);
  };

  const boundariesOn = (location: LocationIndex, group: number): Float64Array => {
    const { enter, leave, siteOfCall, groupOfCall } = window.moveTo(calls.first[location], calls.first[location + 1]);
    if (starts.length <= window.length) starts = new Float64Array(enter.length + 1);
    let count = 0;
    let previous = NONE;
    let callsInLast = 0;
    let callsSinceStart = 0;
    let end = 0;
    const earlySites: number[][] = [[], []];
    // A trace without MPI_Init has no call before its first computation.
    let free = trace.rangeOf(location)?.from ?? 0;
    for (let call = 0; call < window.length; call++) {
      const site = siteOfCall[call];
      if (site === NONE) continue;
      let begins = groupOfCall[call] === group;
      // The first iteration, and any after a rare collective, reach the same site from another one.
      if (!begins && site === groups.site[group]) {
        const length = previous === NONE ? enter[call] - free : lengthOfCall.get(window.from + call);
        begins = isAlike(groupOfCall[call], length, group);
      }
      const start = Math.min(free, enter[call]);
      const isTooShort =
        count > 0 &&
        start - starts[count - 1] < LEAST_ITERATION.time * groups.median[group] &&
        callsSinceStart < LEAST_ITERATION.calls * callsInLast;
      if (begins && !isTooShort) {
        starts[count++] = start;
        callsInLast = callsSinceStart;
        callsSinceStart = 0;
      }
      if (callsSinceStart++ < callsInLast && sites.recurs[site]) end = leave[call];
      if (count > 0 && count <= earlySites.length) earlySites[count - 1].push(site);
      previous = call;
      free = leave[call];
    }
    // A loop may pass its main site twice. If the run begins at the other pass, it begins with the tail of an iteration.
    const [first, second] = earlySites;
    const isTail = first.length < second.length && first.join() === second.slice(-first.length).join();
    starts[count] = Math.max(end, starts[count - 1]);
    return starts.subarray(isTail ? 1 : 0, count + 1);
  };

  const isAlike = (other: number, length: number, group: number): boolean =>
    length >= LEAST_UNUSUAL_START * groups.median[group] &&
    (other === NONE || groups.count[other] < groups.count[group] * ABOUT_AS_MUCH);

  return {
    marker,
    find(rank) {
      const { firstLocation, locationCount } = trace.definitions.processes[rank];
      const group = mainGroup(groups.first[firstLocation], groups.first[firstLocation + locationCount], kind);
      if (group === NONE) return null;
      const location = locationOfRow(groups, group);
      return { location, boundaries: boundariesOn(location, group) };
    },
  };
}
