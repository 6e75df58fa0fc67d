import type { Trace } from '../../index/trace';
import { NONE } from '../../trace/definitions';
import type { AllRows } from '../../trace/tables';
import type { ActivityIndex } from '../devices/activities';
import type { DeviceWork } from '../devices/device-work-layer';
import { hostThreadsOf } from '../devices/host-threads';
import { HostWaitReason } from '../devices/host-waits';
import { START_LATENCY } from '../devices/stream-waits';
import { locationOfRow } from '../matching/rows';
import type { DependencyCollector } from './collector';

/** What each activity follows: its launch, the one before it on its stream, and those on other streams. */
export function findActivityDependencies(trace: Trace, work: DeviceWork, found: DependencyCollector): void {
  const { locations, ticksPerSecond } = trace.definitions;
  const { length, start, end, stream, location, launchThread, launchStart, launchEnd, isLaunchInferred } =
    work.activities;
  const hosts = hostThreadsOf(trace);
  /** By activity: since when its location had been idle, and when all that it is known to follow had ended. */
  const idleFrom = new Float64Array(length);
  const readyAt = new Float64Array(length).fill(-Infinity);
  const follow = (activity: ActivityIndex, earlier: ActivityIndex, isInferred: boolean) => {
    // A kernel may be allowed to begin before the one that it follows has quite ended.
    const time = Math.min(end[earlier], start[activity]);
    readyAt[activity] = Math.max(readyAt[activity], time);
    found.add('stream', location[earlier], time, location[activity], start[activity], idleFrom[activity], isInferred);
  };

  const busyUntil = new Float64Array(locations.length).fill(-Infinity);
  const lastOnStream = new Int32Array(locations.length).fill(NONE);
  /** By thread: the launch whose activities came last, and when it counted as done. */
  const lastLaunch = new Float64Array(locations.length).fill(Number.NaN);
  const launchedAt = new Float64Array(locations.length);
  for (let activity = 0; activity < length; activity++) {
    const [own, thread, before] = [location[activity], launchThread[activity], lastOnStream[stream[activity]]];
    idleFrom[activity] = Math.min(busyUntil[own], start[activity]);
    busyUntil[own] = Math.max(busyUntil[own], end[activity]);
    if (before !== NONE) follow(activity, before, false);
    if (before === NONE || end[activity] >= end[before]) lastOnStream[stream[activity]] = activity;
    if (thread === NONE) continue;
    // A launch is done when its call returns, or when its first kernel starts. A graph's others do not wait for the call.
    if (lastLaunch[thread] !== launchStart[activity])
      launchedAt[thread] = Math.max(launchStart[activity], Math.min(launchEnd[activity], start[activity]));
    lastLaunch[thread] = launchStart[activity];
    found.add(
      'launch',
      thread,
      launchedAt[thread],
      own,
      start[activity],
      idleFrom[activity],
      isLaunchInferred[activity] === 1,
    );
  }
  const { streamWaits } = work;
  for (let row = 0; row < streamWaits.length; row++)
    follow(streamWaits.activity[row], streamWaits.awaited[row], streamWaits.isInferred[row] === 1);

  // What begins on an idle stream for no known reason was launched then, unless that was before the recording began.
  const isQueuedEarlier = new Uint8Array(locations.length);
  for (let activity = length - 1; activity >= 0; activity--) {
    if (launchThread[activity] !== NONE) isQueuedEarlier[stream[activity]] = 1;
    const main = hosts[locations[stream[activity]].rank]?.main;
    if (isQueuedEarlier[stream[activity]] || main === undefined) continue;
    if (
      start[activity] - readyAt[activity] > START_LATENCY * ticksPerSecond &&
      start[activity] > (trace.rangeOf(main)?.from ?? Infinity)
    )
      found.add('launch', main, start[activity], location[activity], start[activity], idleFrom[activity], true);
  }
}

/** What each call of the host needed to have ended. */
export function findSyncDependencies(
  calls: AllRows<'calls'>,
  { activities, hostWaits }: DeviceWork,
  found: DependencyCollector,
): void {
  const { start, end, location } = activities;
  for (let row = 0; row < hostWaits.length; row++) {
    const [call, awaited] = [hostWaits.call[row], hostWaits.awaited[row]];
    const isCopy = hostWaits.reason[row] === HostWaitReason.ownCopy;
    const idleFrom = Math.min(
      calls.leave[call],
      isCopy ? Math.max(calls.enter[call], start[awaited]) : calls.enter[call],
    );
    const time = Math.max(idleFrom, Math.min(end[awaited], calls.leave[call]));
    found.add(isCopy ? 'copy' : 'sync', location[awaited], end[awaited], locationOfRow(calls, call), time, idleFrom);
  }
}
