import { groupBy } from '../../base/lists';
import { firstAtLeast } from '../../base/sorted';
import { NONE } from '../../trace/definitions';
import { OpenRequests } from '../../trace/open-requests';
import { GrowingTable } from '../../trace/table';
import type { Flows } from '../sorting/flows';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';

/** What a profiler recorded of a call that makes the host or a stream wait. Calls are named by their correlation ids. */
export interface SyncRecord {
  call: number;
  /** The stream that waits, or null if the host does. */
  waiting: Track | null;
  /** The stream that is waited for. */
  awaited: Track;
  /** The call that recorded the event on it. Without one, the wait is for all that was launched before `call`. */
  eventCall?: number;
}

/** Whether the correlation id of a call can matter. Most calls into the runtime only ask for something. */
export const mayLaunchOrWait = (name: string): boolean =>
  !/Get|Query|Occupancy|Attribute|IsCapturing|PeekAt/.test(name);

/** In nanoseconds. The clocks of host and device may put a kernel this long before its launch. */
const CLOCK_SLACK = 1e6;

const schema = { track: 'i32', time: 'f64', correlation: 'f64' } as const;

/** A row of `calls`, and one of `activities`. */
type RuntimeCallIndex = number;
type ActivityIndex = number;

/** A stream's activities in the order of their launches. */
interface Launched {
  rows: ActivityIndex[];
  launchTimes: number[];
}

/**
 * Joins a device's kernels and copies to the host's calls by their correlation ids, and writes what it finds as flows:
 *
 *     call → activity        the call launched it
 *     activity → activity    the second waited for the first, which is on another stream
 *     activity → call        the call waited for it
 */
export class DeviceLinks {
  private readonly calls = new GrowingTable(schema);
  private readonly activities = new GrowingTable(schema);
  private readonly syncs: SyncRecord[] = [];

  constructor(
    private readonly unsorted: UnsortedTrace,
    private readonly flows: Flows,
  ) {}

  /** A call into the device's runtime, by its start. */
  addCall(thread: Track, start: number, correlation: number): void {
    addRow(this.calls, thread, start, correlation);
  }

  /** A kernel, a copy or a memset, by its start. */
  addActivity(stream: Track, start: number, correlation: number): void {
    addRow(this.activities, stream, start, correlation);
  }

  addSync(record: SyncRecord): void {
    this.syncs.push(record);
  }

  /** The streams on which each thread launches work. */
  streamsByThread(): Map<Track, Set<Track>> {
    const { tracks } = this.unsorted;
    const launches = this.launchesIn(this.callsByCorrelation());
    const streams = new Map<Track, Set<Track>>();
    for (const [activity, call] of launches.entries()) {
      if (call === NONE) continue;
      const thread = tracks[this.calls.rows.track[call]];
      streams.set(thread, (streams.get(thread) ?? new Set<Track>()).add(tracks[this.activities.rows.track[activity]]));
    }
    return streams;
  }

  /** By device and by host, each given by its tracks: how many of the device's activities the host may have launched. */
  possibleLaunches(hosts: Track[][], devices: Track[][]): number[][] {
    const [calls, activities] = [this.calls.view(), this.activities.view()];
    const indexesOf = (groups: Track[][]) => new Map(groups.flatMap((own, index) => own.map(({ id }) => [id, index])));
    const [hostOf, deviceOf] = [indexesOf(hosts), indexesOf(devices)];
    const byCorrelation = hosts.map(() => new OpenRequests());
    for (let call = 0; call < calls.length; call++)
      byCorrelation[hostOf.get(calls.track[call]) ?? NONE]?.put(calls.correlation[call], call);
    const counts = devices.map(() => hosts.map(() => 0));
    for (let activity = 0; activity < activities.length; activity++) {
      const own = counts[deviceOf.get(activities.track[activity]) ?? NONE];
      for (let host = 0; host < (own?.length ?? 0); host++) {
        const call = byCorrelation[host].get(activities.correlation[activity]);
        if (call !== NONE && calls.time[call] <= activities.time[activity] + CLOCK_SLACK) own[host]++;
      }
    }
    return counts;
  }

  /** Once every track has its process and its file. */
  finish(): void {
    const [calls, activities] = [this.calls.rows, this.activities.rows];
    const { tracks } = this.unsorted;
    const callsOfTrack = this.callsByCorrelation();
    const launches = this.launchesIn(callsOfTrack);
    for (let activity = 0; activity < launches.length; activity++) {
      const call = launches[activity];
      if (call === NONE) continue;
      this.flows.joinSlices(
        tracks[calls.track[call]],
        calls.time[call],
        tracks[activities.track[activity]],
        activities.time[activity],
      );
    }
    if (this.syncs.length > 0) this.joinSyncs(launches, callsOfTrack);
  }

  /** By track. An id counts only within its process and its file. */
  private callsByCorrelation(): OpenRequests[] {
    const calls = this.calls.view();
    const { tracks } = this.unsorted;
    const callsOfTrack: OpenRequests[] = [];
    for (const ofProcess of groupBy(tracks, ({ process }) => process)) {
      for (const scope of groupBy(ofProcess, ({ file }) => file)) {
        const byCorrelation = new OpenRequests();
        for (const { id } of scope) callsOfTrack[id] = byCorrelation;
      }
    }
    for (let call = 0; call < calls.length; call++) callsOfTrack[calls.track[call]].put(calls.correlation[call], call);
    return callsOfTrack;
  }

  /** By activity: the call that launched it, or NONE. */
  private launchesIn(callsOfTrack: OpenRequests[]): Int32Array {
    const { length, track, correlation } = this.activities.view();
    return new Int32Array(length).map((_, activity) => callsOfTrack[track[activity]].get(correlation[activity]));
  }

  private joinSyncs(launches: Int32Array, callsOfTrack: OpenRequests[]): void {
    const [calls, activities] = [this.calls.rows, this.activities.rows];
    const { tracks } = this.unsorted;
    const launchTimeOf = (row: ActivityIndex) => (launches[row] === NONE ? -Infinity : calls.time[launches[row]]);
    const launchedOn = new Map<Track | null, Launched>();
    for (const rows of groupBy(launches.keys(), (row) => activities.track[row])) {
      rows.sort(
        (one, other) => launchTimeOf(one) - launchTimeOf(other) || activities.time[one] - activities.time[other],
      );
      launchedOn.set(tracks[activities.track[rows[0]]], { rows, launchTimes: rows.map(launchTimeOf) });
    }
    /** The activity that is `offset` places from the first one launched after a call began. */
    const activityAround = (stream: Track, call: RuntimeCallIndex, offset: number): ActivityIndex | undefined => {
      const launched = launchedOn.get(stream);
      return launched?.rows[firstAtLeast(launched.launchTimes, calls.time[call]) + offset];
    };

    for (const { call: correlation, waiting, awaited, eventCall } of this.syncs) {
      const call = callsOfTrack[awaited.id].get(correlation);
      const recording = callsOfTrack[awaited.id].get(eventCall ?? correlation);
      if (call === NONE || recording === NONE || waiting === awaited) continue;
      const source = activityAround(awaited, recording, -1);
      if (source === undefined) continue;
      const target = waiting && activityAround(waiting, call, 0);
      if (!waiting)
        this.flows.joinSlices(awaited, activities.time[source], tracks[calls.track[call]], calls.time[call]);
      else if (typeof target === 'number')
        this.flows.joinSlices(awaited, activities.time[source], waiting, activities.time[target]);
    }
  }
}

function addRow(table: GrowingTable<typeof schema>, track: Track, time: number, correlation: number): void {
  const row = table.add();
  table.rows.track[row] = track.id;
  table.rows.time[row] = time;
  table.rows.correlation[row] = correlation;
}
