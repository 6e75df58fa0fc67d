import { maxOf, sumOf } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { defineView } from '../layer';
import { pathsWithRole } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import { locationOfRow } from '../matching/rows';
import { type CallIntervals, LEAST_REPEATS } from './call-intervals';
import { callIntervalsLayer } from './call-intervals-layer';
import type { IterationFinder } from './iteration-finder';
import { LEAST_FOUND, type Loop, withMissedIterations } from './missed-iterations';

/** Of groups that take about as much time, all ranks should choose the same one, so the first to occur wins. */
const ABOUT_AS_MUCH = 0.8;

/** A program that spends less of its intervals outside MPI, such as a ping-pong, has no computation to go by. */
const LEAST_COMPUTING = 0.05;

/** If less of the run repeats, its loops are side issues, such as a set-up that exchanges tables. */
const LEAST_REPEATED_SHARE = 0.5;

/** A stretch with less than these shares of an iteration's time and of its calls is a gap inside an exchange. */
const LEAST_ITERATION = { time: 0.25, calls: 0.5 };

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
  const { enter, leave, path } = calls;
  const window = new RowWindow({ enter, leave, path, siteOfCall, groupOfCall, lengthOfCall });
  const isPoll = pathsWithRole(trace, 'test');

  const mainGroup = (from: number, to: number, ofKind: number): number => {
    const fits = (group: number) =>
      groups.count[group] >= LEAST_REPEATS && (ofKind === NONE || groups.kind[group] === ofKind);
    let most = 0;
    for (let group = from; group < to; group++) if (fits(group)) most = Math.max(most, weights[group]);
    for (let group = from; group < to; group++) if (fits(group) && weights[group] >= ABOUT_AS_MUCH * most) return group;
    return ofKind === NONE ? NONE : mainGroup(from, to, NONE);
  };

  /** When the interval that a call of the window ends began. A trace without MPI_Init has no call before its first. */
  const startOf = (call: number, begin: Ticks): Ticks => {
    const { enter, leave, siteOfCall } = window.rows;
    let previous = call - 1;
    while (previous >= 0 && siteOfCall[previous] === NONE) previous--;
    return Math.min(previous < 0 ? begin : leave[previous], enter[call]);
  };

  /** The calls of the window that end the main computation. */
  const callsOfGroup = (group: number, begin: Ticks): number[] => {
    const { groupOfCall } = window.rows;
    const found: number[] = [];
    for (let call = 0, last = 0, callsInLast = 0, lastStart = -Infinity; call < window.length; call++) {
      if (groupOfCall[call] !== group) continue;
      const start = startOf(call, begin);
      const isSoon = start - lastStart < LEAST_ITERATION.time * groups.median[group];
      if (isSoon && call - last < LEAST_ITERATION.calls * callsInLast) continue;
      callsInLast = found.length > 0 ? call - last : 0;
      found.push(call);
      last = call;
      lastStart = start;
    }
    return found;
  };

  const endOf = ({ firstCalls, end, endsWithWork }: Loop): Ticks => {
    const { enter, leave, siteOfCall } = window.rows;
    if (endsWithWork) return enter[end];
    let call = end - 1;
    while (call > firstCalls[firstCalls.length - 1] && !sites.recurs[siteOfCall[call]]) call--;
    return leave[call];
  };

  const boundariesOn = (location: LocationIndex, group: number): Float64Array | null => {
    const rows = window.moveTo(calls.first[location], calls.first[location + 1]);
    const begin = trace.rangeOf(location)?.from ?? 0;
    const found = callsOfGroup(group, begin);
    if (found.length < LEAST_FOUND) return null;
    const first = rows.siteOfCall.findIndex((site) => site !== NONE);
    rows.lengthOfCall[first] = rows.enter[first] - begin;
    const loop = withMissedIterations({ ...rows, count: window.length, isPoll }, found, groups.opens[group] === 1);
    const boundaries = new Float64Array(loop.firstCalls.length + 1).fill(endOf(loop), -1);
    for (let index = 0; index < loop.firstCalls.length; index++)
      boundaries[index] = startOf(loop.firstCalls[index], begin);
    return boundaries;
  };

  return {
    marker,
    find(rank) {
      const { firstLocation, locationCount } = trace.definitions.processes[rank];
      const group = mainGroup(groups.first[firstLocation], groups.first[firstLocation + locationCount], kind);
      if (group === NONE) return null;
      const location = locationOfRow(groups, group);
      const boundaries = boundariesOn(location, group);
      return boundaries && { location, boundaries };
    },
  };
}
