import type { Trace } from '../../index/trace';
import { type PathIndex, ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Process, type Role, type Ticks } from '../../trace/definitions';
import { isOnDevice, ownerOf } from '../../trace/devices';
import { isEnter } from '../../trace/steps';
import { GrowingTable, reorderedTable, type Table } from '../../trace/table';
import { type AllRows, RecordKind } from '../../trace/tables';

/** The values of `activities.kind`. */
export const ActivityKind = { compute: 0, communication: 1, copy: 2 } as const;

/**
 * The kernels, copies and memsets of all devices, by rank and then by their start. `location` is `stream` itself, or
 * one of its lanes. A copy that the tracer records as a one-sided operation has no `path`. If the trace has no launch
 * for one, its `launchThread` is NONE and both times of the launch are -Infinity.
 */
export const activitySchema = {
  start: 'time',
  end: 'time',
  kind: 'u8',
  stream: 'i32',
  location: 'i32',
  path: 'i32',
  launchThread: 'i32',
  launchPath: 'i32',
  launchStart: 'time',
  launchEnd: 'time',
  isLaunchInferred: 'u8',
} as const;

export type Activities = Table<typeof activitySchema>;
/** A row of `activities`. */
export type ActivityIndex = number;

/** Some rows of `activities`: those from `first` up to `end - 1`. */
export interface ActivitySpan {
  first: ActivityIndex;
  end: ActivityIndex;
}

export function activitiesIn({ first, end }: ActivitySpan): ActivityIndex[] {
  const activities: ActivityIndex[] = [];
  for (let activity = first; activity < end; activity++) activities.push(activity);
  return activities;
}

export const locationsOf = ({ firstLocation, locationCount }: Process): LocationIndex[] =>
  Array.from({ length: locationCount }, (_, offset) => firstLocation + offset);

const kindsOfRoles: Partial<Record<Role, number>> = {
  kernel: ActivityKind.compute,
  collective: ActivityKind.communication,
  send: ActivityKind.communication,
  receive: ActivityKind.communication,
  transfer: ActivityKind.copy,
};

/** By call path on a stream: its kind of activity, or NONE. Any outermost function there is a kernel. */
function kindsOfPaths({ callTree, definitions }: Trace): Int8Array {
  const kinds = new Int8Array(callTree.length).fill(NONE);
  for (let path = 1; path < callTree.length; path++) {
    const { role } = definitions.regions[callTree.region[path]];
    const isOutermost = role === 'function' && callTree.parent[path] === ROOT;
    kinds[path] = kindsOfRoles[role] ?? (isOutermost ? ActivityKind.compute : NONE);
  }
  return kinds;
}

/** With the activities, where each rank's begin. None has its launch yet. */
export function readActivities(
  trace: Trace,
  records: AllRows<'records'>,
): { activities: Activities; first: Int32Array } {
  const { definitions } = trace;
  const kinds = kindsOfPaths(trace);
  const table = new GrowingTable(activitySchema);
  const add = (location: LocationIndex, start: Ticks, kind: number, path: PathIndex): ActivityIndex => {
    const activity = table.add();
    const { rows } = table;
    rows.start[activity] = rows.end[activity] = start;
    rows.kind[activity] = kind;
    rows.stream[activity] = ownerOf(definitions, location);
    rows.location[activity] = location;
    rows.path[activity] = path;
    rows.launchThread[activity] = rows.launchPath[activity] = NONE;
    rows.launchStart[activity] = rows.launchEnd[activity] = -Infinity;
    return activity;
  };
  const addCalls = (location: LocationIndex) => {
    const open: ActivityIndex[] = [];
    for (const steps of trace.steps(location)) {
      const { length, time, path } = steps;
      for (let step = 1; step < length; step++) {
        if (!isEnter(steps, step)) {
          if (kinds[path[step - 1]] !== NONE) table.rows.end[open.pop() as ActivityIndex] = time[step];
        } else if (kinds[path[step]] !== NONE) open.push(add(location, time[step], kinds[path[step]], path[step]));
      }
    }
  };
  const addOneSidedCopies = (location: LocationIndex) => {
    const open = new Map<number, ActivityIndex>();
    for (let record = records.first[location]; record < records.first[location + 1]; record++) {
      const kind = records.kind.get(record);
      if (kind === RecordKind.put || kind === RecordKind.get)
        open.set(records.id.get(record), add(location, records.time.get(record), ActivityKind.copy, NONE));
      else if (kind === RecordKind.oneSidedComplete) {
        const copy =
          open.get(records.id.get(record)) ?? add(location, records.time.get(record), ActivityKind.copy, NONE);
        table.rows.end[copy] = records.time.get(record);
        open.delete(records.id.get(record));
      }
    }
  };

  const first = new Int32Array(definitions.processes.length + 1);
  for (const [rank, process] of definitions.processes.entries()) {
    for (const location of definitions.isProfile ? [] : locationsOf(process)) {
      if (!isOnDevice(definitions, location)) continue;
      addCalls(location);
      addOneSidedCopies(location);
    }
    first[rank + 1] = table.length;
  }
  const { start } = table.rows;
  const order = new Int32Array(table.length);
  for (const rank of definitions.processes.keys()) {
    const own = activitiesIn({ first: first[rank], end: first[rank + 1] });
    order.set(
      own.sort((one, other) => start[one] - start[other]),
      first[rank],
    );
  }
  return { activities: reorderedTable(activitySchema, table.rows, order, SharedArrayBuffer), first };
}
