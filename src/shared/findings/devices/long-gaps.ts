import { BusyTimes } from '../../analysis/delays/busy-times';
import { PathSums } from '../../analysis/delays/path-sums';
import { BackwardWalk } from '../../analysis/delays/walk-back';
import { LONGEST_LAUNCH_GAP } from '../../analysis/device-time/idle-reasons';
import { activitiesOfRank } from '../../analysis/devices/device-work-layer';
import { hostThreadsOf } from '../../analysis/devices/host-threads';
import { START_LATENCY } from '../../analysis/devices/stream-waits';
import { StepPages } from '../../analysis/step-pages';
import { ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Ticks, type TimeRange } from '../../trace/definitions';
import { isOnDevice } from '../../trace/devices';
import type { DeviceRun } from './device-run';

/** The pauses of the devices in which a host was busy for long. */
export interface LongGaps {
  /** By call path: what the average rank's host did in them. */
  ticks: Float64Array;
  longest: (TimeRange & { location: LocationIndex }) | null;
}

/** Unlike the GPU report, this counts the time before a rank's first kernel and after its last too. */
export function longGapsOf(run: DeviceRun): LongGaps {
  const { input } = run.context;
  const { trace, deviceWork, communication, waits, phases } = input;
  const { start, end, launchThread, launchStart, launchEnd } = deviceWork.activities;
  const [shortest, latency] = [run.ticks(LONGEST_LAUNCH_GAP), run.ticks(START_LATENCY)];
  const busy = new BusyTimes(new StepPages(trace), communication.calls, waits);
  const walk = new BackwardWalk(input);
  const sums = new PathSums(trace.callTree.length);
  const ranks = run.ranks.filter((rank) => deviceWork.first[rank] < deviceWork.first[rank + 1]);
  let longest: LongGaps['longest'] = null;
  let longestLength = 0;

  for (const rank of ranks) {
    const { main } = hostThreadsOf(trace)[rank];
    if (main === undefined) continue;
    const { input: loading, communication: communicating } = run.hosts[rank];
    const add = (location: LocationIndex, begin: Ticks, finish: Ticks) => {
      const [from, to] = [Math.max(begin, phases.main.from), Math.min(finish, phases.main.to)];
      const length = to - from - loading.within(from, to) - communicating.within(from, to);
      if (length <= shortest) return;
      if (length > longestLength) [longest, longestLength] = [{ location, from, to }, length];
      for (walk.beginAt(location, to); walk.step(from); ) {
        const { definitions } = trace;
        if (isOnDevice(definitions, walk.location) || definitions.locations[walk.location].rank !== rank) break;
        const untraced = sums.ticks[ROOT];
        busy.add(walk.location, walk.start, walk.end, 1 / ranks.length, sums);
        // Between its calls, only the main thread works.
        if (walk.location !== main) sums.ticks[ROOT] = untraced;
      }
    };
    const own = activitiesOfRank(deviceWork, rank);
    let busyUntil = trace.rangeOf(main)?.from ?? -Infinity;
    for (let activity = own.first; activity < own.end; activity++) {
      const launched = Math.min(launchEnd[activity], start[activity]);
      // If the first kernel was slow to start, the device was busy with work from before the recording.
      const wasIdle = activity > own.first || start[activity] - launched <= latency;
      if (launchThread[activity] !== NONE && launchStart[activity] < start[activity] && wasIdle)
        add(launchThread[activity], busyUntil, launched);
      busyUntil = Math.max(busyUntil, end[activity]);
    }
    add(main, busyUntil, trace.rangeOf(main)?.to ?? busyUntil);
  }
  return { ticks: sums.ticks, longest };
}
