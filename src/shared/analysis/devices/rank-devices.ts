import { grouped } from '../../base/lists';
import { firstAtLeast } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Process, type Role, type Ticks } from '../../trace/definitions';
import { isOnDevice } from '../../trace/devices';
import { OpenRequests } from '../../trace/open-requests';
import { type CallIndex, type RecordIndex, RecordKind } from '../../trace/tables';
import { regionOfCall } from '../matching/call-roles';
import type { Tables } from '../matching/communication';
import { endRow, firstRow, locationOfRow } from '../matching/rows';
import { type Activities, type ActivityIndex, type ActivitySpan, activitiesIn, locationsOf } from './activities';

/** One end of a flow: an activity on a device, or else a time on a thread. */
export interface FlowEnd {
  location: LocationIndex;
  time: Ticks;
  activity: ActivityIndex;
}

/** How many calls may begin inside a runtime call, or at the same time. */
const MOST_INNER_CALLS = 8;

/** One rank's activities, and the ways to look them up that the rules of dependencies share. */
export class RankDevices {
  /** By start. */
  readonly all: ActivityIndex[];
  readonly threads: LocationIndex[];
  /** The recorded flows that touch a device. */
  readonly flows: { from: FlowEnd; to: FlowEnd }[] = [];
  private readonly byLocation: Map<LocationIndex, { rows: ActivityIndex[]; starts: Ticks[] }>;

  constructor(
    readonly trace: Trace,
    readonly tables: Tables,
    readonly activities: Activities,
    readonly process: Process,
    readonly span: ActivitySpan,
  ) {
    this.all = activitiesIn(span);
    this.threads = locationsOf(process).filter((location) => !isOnDevice(trace.definitions, location));
    this.byLocation = new Map(
      Array.from(
        grouped(this.all, (activity) => activities.location[activity]),
        ([location, rows]) => [location, { rows, starts: rows.map((activity) => activities.start[activity]) }],
      ),
    );
    this.readFlows();
  }

  ticks(seconds: number): Ticks {
    return seconds * this.trace.definitions.ticksPerSecond;
  }

  nameOf(activity: ActivityIndex): string {
    const { callTree, definitions } = this.trace;
    return definitions.regions[callTree.region[this.activities.path[activity]]]?.name ?? '';
  }

  /** The host's calls with one of these roles, thread by thread. */
  hostCalls(...roles: Role[]): CallIndex[] {
    const { calls } = this.tables;
    const found: CallIndex[] = [];
    for (const thread of this.threads) {
      for (let call = calls.first[thread]; call < calls.first[thread + 1]; call++)
        if (roles.includes(regionOfCall(this.trace, calls, call)?.role ?? 'function')) found.push(call);
    }
    return found;
  }

  /** The thread's call of the runtime that begins at a time, or else that runs then. NONE if there is none. */
  callAt(thread: LocationIndex, time: Ticks): CallIndex {
    const { first, enter, leave } = this.tables.calls;
    const next = enter.firstAtLeast(time, first[thread], first[thread + 1]);
    if (next < first[thread + 1] && enter.get(next) === time) return next;
    for (let call = next - 1; call >= Math.max(first[thread], next - MOST_INNER_CALLS); call--)
      if (leave.get(call) >= time) return call;
    return NONE;
  }

  private readFlows(): void {
    const { records } = this.tables;
    const [first, end] = [firstRow(records, this.process), endRow(records, this.process)];
    const starts = new OpenRequests();
    for (let record = first; record < end; record++)
      if (records.kind.get(record) === RecordKind.flowStart) starts.put(records.id.get(record), record);
    for (let record = first; record < end; record++) {
      const start = records.kind.get(record) === RecordKind.flowEnd ? starts.get(records.id.get(record)) : NONE;
      if (start === NONE) continue;
      const [from, to] = [this.endOfFlow(start), this.endOfFlow(record)];
      if (from.activity !== NONE || to.activity !== NONE) this.flows.push({ from, to });
    }
  }

  /** It is the activity that begins then, or else the one that runs then, or else the next. */
  private endOfFlow(record: RecordIndex): FlowEnd {
    const location = locationOfRow(this.tables.records, record, this.process);
    const time = this.tables.records.time.get(record);
    const own = this.byLocation.get(location);
    if (!own) return { location, time, activity: NONE };
    const next = firstAtLeast(own.starts, time);
    const isRunning = own.starts[next] !== time && next > 0 && this.activities.end[own.rows[next - 1]] >= time;
    return { location, time, activity: own.rows[isRunning ? next - 1 : next] ?? NONE };
  }
}
