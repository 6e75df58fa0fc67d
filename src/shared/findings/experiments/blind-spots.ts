import { hostTimesOf } from '../../analysis/device-time/host-times';
import { onlyDrivesDevices } from '../../analysis/devices/host-threads';
import { markPaths, pathsWithRole } from '../../analysis/matching/call-roles';
import { sumOf } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { formatCount, formatRoughShare } from '../../text/format';
import { NONE, type Role } from '../../trace/definitions';
import type { Context } from '../context';
import { someRanks } from './some-ranks';

const communicates = new Set<Role>(['send', 'receive', 'sendReceive', 'wait', 'collective']);

/** With this share of the partners missing, the rest no longer shows how the ranks depend on each other. */
const MOST_UNMATCHED = 0.1;

const isCommunicationOf = (trace: Trace) => markPaths(trace, ({ role }) => communicates.has(role));

/** The time in calls that communicate with a partner whom the trace does not name. It may be waiting, or transfer. */
function unexplainedTicks({ input: { trace, communication, waits, phases, spent } }: Context): number {
  const { calls, sends, receives, collectives, receiveOfSend, sendOfReceive, instanceOfCollective } = communication;
  const { processes } = trace.definitions;
  const [isCommunication, polls] = [isCommunicationOf(trace), pathsWithRole(trace, 'test')];
  const { from, to } = phases.main;
  const ranks = someRanks(trace);
  let ticks = 0;
  // A poll that finds nothing has no row. If none ever found anything, the trace does not say what they were for.
  let arePollsExplained = false;
  for (const rank of ranks) {
    const { firstLocation } = processes[rank];
    const endLocation = firstLocation + processes[rank].locationCount;
    const [firstCall, endCall] = [calls.first[firstLocation], calls.first[endLocation]];
    const isExplained = new Uint8Array(endCall - firstCall);
    for (const [{ first, call }, partnerOf] of [
      [sends, (row: number) => receiveOfSend.get(row)],
      [receives, (row: number) => sendOfReceive.get(row)],
      [collectives, (row: number) => instanceOfCollective.get(row)],
      [waits, (row: number) => waits.call.get(row)],
    ] as const)
      for (let row = first[firstLocation], end = first[endLocation]; row < end; row++)
        if (call.get(row) !== NONE && partnerOf(row) !== NONE) isExplained[call.get(row) - firstCall] = 1;
    for (let call = firstCall; call < endCall; call++) {
      if (isExplained[call - firstCall]) arePollsExplained ||= polls[calls.path.get(call)] === 1;
      else if (isCommunication[calls.path.get(call)])
        ticks += Math.max(0, Math.min(to, calls.leave.get(call)) - Math.max(from, calls.enter.get(call)));
    }
  }
  const polling = arePollsExplained ? 0 : sumOf(spent.paths.total, (own, path) => own * polls[path]);
  return (ticks * processes.length) / ranks.length + polling;
}

/** The ranks of a GPU job are often recorded one at a time. What counts there is the time that nothing else hides. */
function blindSpotOfDevices(context: Context): string | null {
  const { trace, communication, deviceTime, deviceWork, handOffs } = context.input;
  const { processes, ticksPerSecond } = trace.definitions;
  const unexplained = unexplainedTicks(context);
  if (unexplained === 0) return null;
  const hostTimes = hostTimesOf(trace, communication.calls, deviceWork, handOffs);
  const exposed =
    sumOf(deviceTime.devices, (device) => device.exposedCommunication * ticksPerSecond) +
    sumOf(processes, (_, rank) => hostTimes(rank).communication.total);
  const share =
    Math.min(unexplained, exposed) / Math.max(processes.length, deviceTime.devices.length) / context.runtime;
  if (share <= MOST_UNMATCHED) return null;
  return `Communication whose partners the trace does not name takes ${formatRoughShare(Math.min(1, share))} of the run.`;
}

/** Why the trace's missing communication could change any verdict and any gain, or null if it could not. */
export function blindSpotOf(context: Context): string | null {
  const { trace, counts, communication, spent } = context.input;
  if (trace.definitions.isProfile) return null;
  if (onlyDrivesDevices(trace)) return blindSpotOfDevices(context);
  const unmatched = Math.max(counts.unmatchedSends, counts.unmatchedReceives) + counts.unmatchedCollectives;
  const all = unmatched + counts.matched + communication.instances.first[communication.instances.length];
  if (unmatched > MOST_UNMATCHED * all)
    return `The trace lacks the partners of ${formatRoughShare(unmatched / all)} of its communication (${formatCount(unmatched, 'operation')}).`;
  const [isCommunication, polls] = [isCommunicationOf(trace), pathsWithRole(trace, 'test')];
  if (!context.isNotable(sumOf(spent.paths.total, (own, path) => own * (isCommunication[path] | polls[path]))))
    return null;
  const ticks = unexplainedTicks(context);
  if (!context.isNotable(ticks)) return null;
  return `Calls whose partners the trace does not name take ${context.share(ticks)} of all ${context.unit} time.`;
}
