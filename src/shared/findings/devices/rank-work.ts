import { BusyTimes } from '../../analysis/delays/busy-times';
import { PathSums } from '../../analysis/delays/path-sums';
import { addStepTimes } from '../../analysis/delays/step-times';
import { dependencyKinds } from '../../analysis/dependencies/dependencies';
import { activitiesOfRank } from '../../analysis/devices/device-work-layer';
import { hostThreadsOf } from '../../analysis/devices/host-threads';
import { StepPages } from '../../analysis/step-pages';
import { ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Rank, type Ticks } from '../../trace/definitions';
import type { Context } from '../context';

const HAND_BACK = dependencyKinds.indexOf('handBack');

/** When a thread waited outside any call, for a helper thread or for a message. In time order; they may overlap. */
function pausesOf({ input: { handOffs, dependencies } }: Context, thread: LocationIndex): [Ticks, Ticks][] {
  const pauses: [Ticks, Ticks][] = [];
  for (let row = 0; row < handOffs.length; row++)
    if (handOffs.waitThread[row] === thread) pauses.push([handOffs.waitStart[row], handOffs.waitEnd[row]]);
  for (let row = dependencies.first[thread]; row < dependencies.first[thread + 1]; row++)
    if (dependencies.kind[row] === HAND_BACK) pauses.push([dependencies.idleFrom[row], dependencies.time[row]]);
  return pauses.sort((one, other) => one[0] - other[0]);
}

/** By rank and call path: the ticks of its main and autograd threads, without their waiting. */
export function hostWorkOf(context: Context): Float64Array[] {
  const { trace, communication, waits, phases } = context.input;
  const { from, to } = phases.main;
  const busy = new BusyTimes(new StepPages(trace), communication.calls, waits);
  return hostThreadsOf(trace).map(({ main, autograd }) => {
    const sums = new PathSums(trace.callTree.length);
    for (const thread of main === undefined ? [] : [...autograd, main]) {
      // Between its calls, only the main thread works.
      sums.ticks[ROOT] = 0;
      busy.add(thread, from, to, 1, sums);
      let counted = from;
      for (const [start, end] of pausesOf(context, thread)) {
        if (end > counted) addStepTimes(busy.pages, thread, Math.max(start, counted), end, -1, sums);
        counted = Math.max(counted, end);
      }
    }
    return sums.ticks;
  });
}

/** By call path: the summed ticks of a rank's kernels and copies. */
export function deviceWorkOf({ input: { trace, deviceWork } }: Context, rank: Rank): Float64Array {
  const { start, end, path } = deviceWork.activities;
  const ticks = new Float64Array(trace.callTree.length);
  const own = activitiesOfRank(deviceWork, rank);
  for (let activity = own.first; activity < own.end; activity++)
    if (path[activity] !== NONE) ticks[path[activity]] += end[activity] - start[activity];
  return ticks;
}
