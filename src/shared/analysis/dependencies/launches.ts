import { grouped } from '../../base/lists';
import { firstAbove, firstAtLeast } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Process, type Role } from '../../trace/definitions';
import { regionOfCall } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import { endRow, firstRow, locationOfRow } from '../matching/rows';
import { streamIdleSince } from './flows';
import type { Links } from './links';

/** Score-P's attributes that name the stream of a launch. */
const STREAM_ATTRIBUTE = /_(STREAM|QUEUE)_REF$/;

/**
 * Joins kernels to their launches where the trace has no flows. A stream runs its kernels in the order of their
 * launches, so it is enough that each launch names its stream. Otherwise the links are inferred, over the process.
 */
export function linkLaunches(trace: Trace, process: Process, communication: Communication, links: Links): void {
  const { calls } = communication;
  const callsOf = (role: Role) => {
    const rows: number[] = [];
    for (let call = firstRow(calls, process), end = endRow(calls, process); call < end; call++) {
      if (regionOfCall(trace, calls, call)?.role === role) rows.push(call);
    }
    return rows.sort((a, b) => calls.enter[a] - calls.enter[b]);
  };
  const kernels = callsOf('kernel');
  if (kernels.length === 0) return;
  const launches = callsOf('launch');

  const link = (ownLaunches: number[], ownKernels: number[], named: boolean) => {
    const enters = ownLaunches.map((launch) => calls.enter[launch]);
    const inOrder = ownLaunches.length === ownKernels.length;
    for (const [index, kernel] of ownKernels.entries()) {
      const time = calls.enter[kernel];
      const launch = ownLaunches[inOrder ? index : firstAbove(enters, time) - 1];
      if (launch === undefined) continue;
      const stream = locationOfRow(calls, kernel);
      const launched = Math.max(calls.enter[launch], Math.min(calls.leave[launch], time));
      const idleFrom = streamIdleSince(communication, stream, time);
      links.add('launch', locationOfRow(calls, launch), launched, stream, time, idleFrom, !(named && inOrder));
    }
  };

  const streamOfLaunch = namedStreams(trace, process, communication);
  const launchesByStream = grouped(launches, (launch) => streamOfLaunch.get(launch) ?? NONE);
  const kernelsByStream = grouped(kernels, (kernel) => {
    const stream = locationOfRow(calls, kernel);
    return launchesByStream.has(stream) ? stream : NONE;
  });
  for (const [stream, own] of kernelsByStream) link(launchesByStream.get(stream) ?? [], own, stream !== NONE);
}

/** By row of `calls`. */
function namedStreams(trace: Trace, process: Process, { calls }: Communication): Map<number, LocationIndex> {
  const { attributeNames } = trace.definitions;
  const namesStream = attributeNames.map((name) => STREAM_ATTRIBUTE.test(name));
  const streams = new Map<number, LocationIndex>();
  if (!namesStream.includes(true)) return streams;
  for (let thread = 0; thread < process.locationCount; thread++) {
    const location = process.firstLocation + thread;
    const { length, name, time, value } = trace.read('attributes', location);
    const end = calls.first[location + 1];
    for (let row = 0; row < length; row++) {
      if (!namesStream[name[row]]) continue;
      const call = firstAtLeast(calls.enter, time[row], calls.first[location], end);
      if (call < end && calls.enter[call] === time[row]) streams.set(call, value[row]);
    }
  }
  return streams;
}
