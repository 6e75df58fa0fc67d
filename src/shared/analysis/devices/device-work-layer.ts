import type { Rank } from '../../trace/definitions';
import { GrowingTable, type Table } from '../../trace/table';
import { defineLayer } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { StepPages } from '../step-pages';
import { type Activities, type ActivitySpan, readActivities } from './activities';
import { HostWaits } from './host-waits';
import { findLaunches } from './launches';
import { RankDevices } from './rank-devices';
import { findStreamWaits } from './stream-waits';

/** `activity` could not begin before `awaited`, on another stream, had ended. */
const streamWaitSchema = { activity: 'i32', awaited: 'i32', isInferred: 'u8' } as const;

/** The host's `call` could not return before the activity `awaited` had ended. `reason` is a `HostWaitReason`. */
const hostWaitSchema = { call: 'i32', awaited: 'i32', reason: 'u8' } as const;

/** What ran on the devices, who launched it, and who waited for it. It is the same for every tracer. */
export interface DeviceWork {
  activities: Activities;
  /** By rank: its first activity. */
  first: Int32Array;
  streamWaits: Table<typeof streamWaitSchema>;
  hostWaits: Table<typeof hostWaitSchema>;
}

export const activitiesOfRank = ({ first }: Pick<DeviceWork, 'first'>, rank: Rank): ActivitySpan => ({
  first: first[rank],
  end: first[rank + 1],
});

/** By activity: 1 if the trace records that it waited for another stream. */
export function withRecordedWaits({ activities, streamWaits }: DeviceWork): Uint8Array {
  const marks = new Uint8Array(activities.length);
  for (let row = 0; row < streamWaits.length; row++)
    if (!streamWaits.isInferred[row]) marks[streamWaits.activity[row]] = 1;
  return marks;
}

export const deviceWorkLayer = defineLayer({
  name: 'deviceWork',
  needs: { communication: communicationLayer },
  compute({ trace, communication }): DeviceWork {
    const { activities, first } = readActivities(trace, communication.records);
    const streamWaits = new GrowingTable(streamWaitSchema);
    const hostWaits = new GrowingTable(hostWaitSchema);
    let pages: StepPages | undefined;
    for (const [rank, process] of trace.definitions.processes.entries()) {
      if (first[rank] === first[rank + 1]) continue;
      pages ??= new StepPages(trace);
      const devices = new RankDevices(trace, communication, activities, process, activitiesOfRank({ first }, rank));
      const lastLaunchedBy = findLaunches(devices, pages);
      findStreamWaits(devices, (activity, awaited, isInferred) => {
        const row = streamWaits.add();
        streamWaits.rows.activity[row] = activity;
        streamWaits.rows.awaited[row] = awaited;
        streamWaits.rows.isInferred[row] = Number(isInferred);
      });
      new HostWaits(devices, lastLaunchedBy, (call, awaited, reason) => {
        const row = hostWaits.add();
        hostWaits.rows.call[row] = call;
        hostWaits.rows.awaited[row] = awaited;
        hostWaits.rows.reason[row] = reason;
      }).find();
    }
    return {
      activities,
      first,
      streamWaits: streamWaits.finish(SharedArrayBuffer),
      hostWaits: hostWaits.finish(SharedArrayBuffer),
    };
  },
});
