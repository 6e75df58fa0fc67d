import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Rank } from '../../trace/definitions';
import type { AllRows } from '../../trace/tables';
import { type ActivityIndex, activitiesIn } from '../devices/activities';
import { ActivitiesByEnd } from '../devices/by-end';
import { activitiesOfRank, type DeviceWork, withRecordedWaits } from '../devices/device-work-layer';
import { hostThreadsOf } from '../devices/host-threads';
import { HostWaitReason } from '../devices/host-waits';
import { START_LATENCY } from '../devices/stream-waits';
import type { Communication } from '../matching/communication';
import { locationOfRow } from '../matching/rows';
import type { DependencyCollector } from './collector';
import type { DependencyKind } from './dependencies';
import { findLateTransfers } from './late-transfers';

/** Finds what each activity follows: its launch, the one before it on its stream, and those on other streams. */
export class ActivityDependencies {
  /** By activity: since when its location had been idle, and the latest activity that it follows, or NONE. */
  private readonly idleFrom: Float64Array;
  private readonly lastBefore: Int32Array;

  constructor(
    private readonly trace: Trace,
    private readonly work: DeviceWork,
    private readonly found: DependencyCollector,
  ) {
    this.idleFrom = new Float64Array(work.activities.length);
    this.lastBefore = new Int32Array(work.activities.length).fill(NONE);
  }

  find(communication: Communication): void {
    const { trace, work } = this;
    const { activities, streamWaits } = work;
    if (activities.length === 0) return;
    const hosts = hostThreadsOf(trace);
    const mainOf = (activity: ActivityIndex) =>
      hosts[trace.definitions.locations[activities.stream[activity]].rank].main;
    this.findStreamOrder();
    this.findLaunches();
    for (let row = 0; row < streamWaits.length; row++) {
      const [activity, isInferred] = [streamWaits.activity[row], streamWaits.isInferred[row] === 1];
      this.follow(
        isInferred || mainOf(activity) !== undefined ? 'stream' : 'order',
        activity,
        streamWaits.awaited[row],
        isInferred,
      );
    }
    this.findUntracedLaunches(mainOf);
    if (hosts.every(({ main }) => main !== undefined)) return;
    const hasRecordedWait = withRecordedWaits(work);
    for (const [rank, { main }] of hosts.entries())
      if (main === undefined) this.findUntracedHost(rank, hasRecordedWait);
    const withoutHost = this.lastBefore.map((earlier, activity) => (mainOf(activity) === undefined ? earlier : NONE));
    findLateTransfers(trace.definitions, communication, work, withoutHost, (activity, awaited) =>
      this.follow('order', activity, awaited, true),
    );
  }

  private follow(kind: DependencyKind, activity: ActivityIndex, earlier: ActivityIndex, isInferred: boolean): void {
    const { start, end, location } = this.work.activities;
    const { lastBefore, idleFrom } = this;
    if (lastBefore[activity] === NONE || end[earlier] > end[lastBefore[activity]]) lastBefore[activity] = earlier;
    // A kernel may be allowed to begin before the one that it follows has quite ended.
    const time = Math.min(end[earlier], start[activity]);
    this.found.add(kind, location[earlier], time, location[activity], start[activity], idleFrom[activity], isInferred);
  }

  /** It needs a dependency only where the two lie on different lanes. */
  private findStreamOrder(): void {
    const { length, start, end, stream, location } = this.work.activities;
    const locations = this.trace.definitions.locations.length;
    const busyUntil = new Float64Array(locations).fill(-Infinity);
    const lastOnStream = new Int32Array(locations).fill(NONE);
    for (let activity = 0; activity < length; activity++) {
      const [own, before] = [location[activity], lastOnStream[stream[activity]]];
      this.idleFrom[activity] = Math.min(busyUntil[own], start[activity]);
      busyUntil[own] = Math.max(busyUntil[own], end[activity]);
      if (before !== NONE) this.follow('stream', activity, before, false);
      if (before === NONE || end[activity] >= end[before]) lastOnStream[stream[activity]] = activity;
    }
  }

  /** A launch is done when its call returns, or when its first kernel starts. A graph's others do not wait for the call. */
  private findLaunches(): void {
    const { length, start, location, launchThread, launchStart, launchEnd, isLaunchInferred } = this.work.activities;
    /** By thread: the launch whose activities came last, and when it was done. */
    const lastLaunch = new Float64Array(this.trace.definitions.locations.length).fill(Number.NaN);
    const doneAt = new Float64Array(lastLaunch.length);
    for (let activity = 0; activity < length; activity++) {
      const thread = launchThread[activity];
      if (thread === NONE) continue;
      if (lastLaunch[thread] !== launchStart[activity])
        doneAt[thread] = Math.max(launchStart[activity], Math.min(launchEnd[activity], start[activity]));
      lastLaunch[thread] = launchStart[activity];
      const isInferred = isLaunchInferred[activity] === 1;
      this.found.add(
        'launch',
        thread,
        doneAt[thread],
        location[activity],
        start[activity],
        this.idleFrom[activity],
        isInferred,
      );
    }
  }

  /** A host that is not traced is taken to have launched such an activity after the last one on any stream had ended. */
  private findUntracedHost(rank: Rank, hasRecordedWait: Uint8Array): void {
    const { activities } = this.work;
    const { start, end } = activities;
    const latency = START_LATENCY * this.trace.definitions.ticksPerSecond;
    const own = activitiesIn(activitiesOfRank(this.work, rank));
    const byEnd = new ActivitiesByEnd(activities, own);
    for (const activity of own) {
      const ready = end[this.lastBefore[activity]] ?? -Infinity;
      if (hasRecordedWait[activity] || start[activity] - ready <= latency) continue;
      const last = byEnd.lastIn(ready, start[activity], (other) => other < activity);
      if (last !== NONE) this.follow('stream', activity, last, true);
    }
  }

  /** What begins on an idle stream for no known reason was launched then, unless it was queued before the recording. */
  private findUntracedLaunches(mainOf: (activity: ActivityIndex) => LocationIndex | undefined): void {
    const { trace } = this;
    const { length, start, end, stream, location, launchThread } = this.work.activities;
    const latency = START_LATENCY * trace.definitions.ticksPerSecond;
    const hasLaterLaunch = new Uint8Array(trace.definitions.locations.length);
    for (let activity = length - 1; activity >= 0; activity--) {
      if (launchThread[activity] !== NONE) hasLaterLaunch[stream[activity]] = 1;
      const [main, time] = [mainOf(activity), start[activity]];
      if (hasLaterLaunch[stream[activity]] || main === undefined) continue;
      const ready = end[this.lastBefore[activity]] ?? -Infinity;
      if (time - ready > latency && time > (trace.rangeOf(main)?.from ?? Infinity))
        this.found.add('launch', main, time, location[activity], time, this.idleFrom[activity], true);
    }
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
      calls.leave.get(call),
      isCopy ? Math.max(calls.enter.get(call), start[awaited]) : calls.enter.get(call),
    );
    const time = Math.max(idleFrom, Math.min(end[awaited], calls.leave.get(call)));
    found.add(isCopy ? 'copy' : 'sync', location[awaited], end[awaited], locationOfRow(calls, call), time, idleFrom);
  }
}
