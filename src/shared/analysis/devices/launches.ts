import { grouped } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import { ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE } from '../../trace/definitions';
import type { CallIndex } from '../../trace/tables';
import { locationOfRow } from '../matching/rows';
import type { StepPages } from '../step-pages';
import { type ActivityIndex, ActivityKind } from './activities';
import type { RankDevices } from './rank-devices';

/** Score-P's attributes that name the stream of a launch. */
const STREAM_ATTRIBUTE = /_(STREAM|QUEUE)_REF$/;

/** Gives a rank's activities their launches. Returns the last activity that each call launched. */
export function findLaunches(rank: RankDevices, pages: StepPages): Map<CallIndex, ActivityIndex> {
  const { activities, tables, process } = rank;
  const lastOfCall = new Map<CallIndex, ActivityIndex>();
  const setLaunch = (activity: ActivityIndex, call: CallIndex, isInferred: boolean) => {
    activities.launchThread[activity] = locationOfRow(tables.calls, call, process);
    activities.launchPath[activity] = tables.calls.path.get(call);
    activities.launchStart[activity] = tables.calls.enter.get(call);
    activities.launchEnd[activity] = tables.calls.leave.get(call);
    activities.isLaunchInferred[activity] = Number(isInferred);
    lastOfCall.set(call, activity);
  };

  const flows = rank.flows.filter(({ from }) => from.activity === NONE);
  for (const { from, to } of flows) {
    // Activities that begin at one time have their flows in the same order.
    let { activity } = to;
    const isTwin = (next: ActivityIndex) =>
      activities.start[next] === to.time && activities.location[next] === to.location;
    while (activities.launchThread[activity] !== NONE && isTwin(activity + 1)) activity++;
    const call = rank.callAt(from.location, from.time);
    if (call !== NONE) setLaunch(activity, call, false);
    else {
      const hasPath = pages.seek(from.location, from.time) !== NONE;
      activities.launchThread[activity] = from.location;
      activities.launchPath[activity] = hasPath ? pages.steps.path[pages.row] : ROOT;
      activities.launchStart[activity] = activities.launchEnd[activity] = from.time;
    }
  }
  if (flows.length === 0) pairInOrder(rank, setLaunch);
  return lastOfCall;
}

/**
 * For a trace without flows. A stream runs its kernels in the order of their launches, so it is enough that each launch
 * names its stream. Otherwise the pairs are inferred, over the process.
 */
function pairInOrder(rank: RankDevices, pair: (activity: ActivityIndex, call: CallIndex, isInferred: boolean) => void) {
  const { activities } = rank;
  const { enter } = rank.tables.calls;
  const pairAll = (calls: CallIndex[], own: ActivityIndex[], isNamed: boolean) => {
    const enters = calls.sort((one, other) => enter.get(one) - enter.get(other)).map((call) => enter.get(call));
    const areEqual = calls.length === own.length;
    for (const [index, activity] of own.entries()) {
      const call = calls[areEqual ? index : firstAbove(enters, activities.start[activity]) - 1];
      if (call !== undefined) pair(activity, call, !(isNamed && areEqual));
    }
  };

  const isCopy = (activity: ActivityIndex) => activities.kind[activity] === ActivityKind.copy;
  pairAll(rank.hostCalls('transfer'), rank.all.filter(isCopy), false);
  const streamOfLaunch = namedStreams(rank);
  const launchesByStream = grouped(rank.hostCalls('launch'), (launch) => streamOfLaunch.get(launch) ?? NONE);
  const kernelsByStream = grouped(
    rank.all.filter((activity) => !isCopy(activity)),
    (kernel) => (launchesByStream.has(activities.stream[kernel]) ? activities.stream[kernel] : NONE),
  );
  for (const [stream, kernels] of kernelsByStream)
    pairAll(launchesByStream.get(stream) ?? [], kernels, stream !== NONE);
}

function namedStreams({ trace, tables: { calls }, threads }: RankDevices): Map<CallIndex, LocationIndex> {
  const namesStream = trace.definitions.attributeNames.map((name) => STREAM_ATTRIBUTE.test(name));
  const streams = new Map<CallIndex, LocationIndex>();
  for (const thread of namesStream.includes(true) ? threads : []) {
    const { length, name, time, value } = trace.read('attributes', thread);
    const end = calls.first[thread + 1];
    for (let row = 0; row < length; row++) {
      if (!namesStream[name[row]]) continue;
      const call = calls.enter.firstAtLeast(time[row], calls.first[thread], end);
      if (call < end && calls.enter.get(call) === time[row]) streams.set(call, value[row]);
    }
  }
  return streams;
}
