import { groupBy } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { type ActivityIndex, ActivityKind } from './activities';
import { ActivitiesByEnd } from './by-end';
import type { RankDevices } from './rank-devices';

/** A device starts an activity within this many seconds once nothing holds it back. A longer delay has a reason. */
export const START_LATENCY = 50e-6;

type Add = (activity: ActivityIndex, awaited: ActivityIndex, isInferred: boolean) => void;

/** Finds the activities that waited for one on another stream: as recorded, and else by three rules. */
export function findStreamWaits(rank: RankDevices, add: Add): void {
  const { stream, start, end } = rank.activities;
  const awaitedUntil = new Map<ActivityIndex, Ticks>();
  const note: Add = (activity, awaited, isInferred) => {
    const isExplained = end[awaited] <= (awaitedUntil.get(activity) ?? -Infinity);
    if (isInferred && (isExplained || stream[activity] === stream[awaited] || end[awaited] > start[activity])) return;
    if (!isExplained) awaitedUntil.set(activity, end[awaited]);
    add(activity, awaited, isInferred);
  };
  const recorded = rank.flows.filter(({ from, to }) => from.activity !== NONE && to.activity !== NONE);
  for (const { from, to } of recorded) note(to.activity, from.activity, false);
  if (rank.all.every((activity) => stream[activity] === stream[rank.all[0]])) return;
  if (recorded.length === 0) inferAroundCommunication(rank, note);
  inferFromDelays(rank, awaitedUntil, note);
}

/**
 * A collective waits for what its thread launched before it. And what a thread launches after making a stream wait
 * follows the last collective, even where that was done long before: faster kernels must not overtake their all-reduce.
 */
function inferAroundCommunication(rank: RankDevices, note: Add): void {
  const { kind, launchThread, launchStart } = rank.activities;
  const { calls } = rank.tables;
  const launched = rank.all.filter((activity) => launchThread[activity] !== NONE);
  launched.sort((one, other) => launchStart[one] - launchStart[other]);
  const waitTimes = rank
    .hostCalls('streamWait')
    .map((call) => calls.enter.get(call))
    .sort((one, other) => one - other);
  const lastWork = new Map<LocationIndex, ActivityIndex>();
  /** Those that no work has waited for yet. */
  let collectives: ActivityIndex[] = [];
  let previousLaunch = -Infinity;
  for (const activity of launched) {
    const thread = launchThread[activity];
    if (kind[activity] === ActivityKind.communication) {
      const work = lastWork.get(thread);
      if (work !== undefined) note(activity, work, true);
      collectives.push(activity);
    } else {
      const followsWait = waitTimes[firstAbove(waitTimes, previousLaunch)] <= launchStart[activity];
      if (followsWait) collectives = awaitFinished(rank, activity, collectives, note);
      lastWork.set(thread, activity);
    }
    previousLaunch = launchStart[activity];
  }
}

/** Makes an activity wait for each stream's last collective that had ended. Returns those that had not. */
function awaitFinished({ activities }: RankDevices, activity: ActivityIndex, collectives: ActivityIndex[], note: Add) {
  const { start, end, stream } = activities;
  const finished = collectives.filter((collective) => end[collective] <= start[activity]);
  for (const own of groupBy(finished, (collective) => stream[collective])) note(activity, own[own.length - 1], true);
  return collectives.filter((collective) => end[collective] > start[activity]);
}

/** An activity that began late, just after one on another stream ended, waited for that one. */
function inferFromDelays(rank: RankDevices, awaitedUntil: Map<ActivityIndex, Ticks>, note: Add): void {
  const { start, end, stream, launchStart, launchEnd, launchThread } = rank.activities;
  const latency = rank.ticks(START_LATENCY);
  const byEnd = new ActivitiesByEnd(rank.activities, rank.all);
  const busyUntil = new Map<LocationIndex, Ticks>();
  for (const activity of rank.all) {
    const streamFree = busyUntil.get(stream[activity]) ?? -Infinity;
    busyUntil.set(stream[activity], Math.max(streamFree, end[activity]));
    // A graph's kernels begin while its launch still runs.
    const launched = launchEnd[activity] < start[activity] ? launchEnd[activity] : launchStart[activity];
    const ready = Math.max(streamFree, launched, awaitedUntil.get(activity) ?? -Infinity);
    if (start[activity] - ready <= latency) continue;
    const latestLaunch = launchThread[activity] === NONE ? Infinity : launchStart[activity];
    const awaited = byEnd.lastIn(
      Math.max(ready, start[activity] - latency),
      start[activity],
      (other) => other < activity && launchStart[other] <= latestLaunch,
    );
    if (awaited !== NONE) note(activity, awaited, true);
  }
}
