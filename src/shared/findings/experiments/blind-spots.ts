import { hostTimesOf } from '../../analysis/device-time/host-times';
import { onlyDrivesDevices } from '../../analysis/devices/host-threads';
import { markPaths, pathsWithRole } from '../../analysis/matching/call-roles';
import { sumOf } from '../../base/lists';
import { formatCount, formatRoughShare } from '../../text/format';
import { NONE, type Role } from '../../trace/definitions';
import type { Context } from '../context';

const communicates = new Set<Role>(['send', 'receive', 'sendReceive', 'wait', 'collective']);

/** With this share of the partners missing, the rest no longer shows how the ranks depend on each other. */
const MOST_UNMATCHED = 0.1;

/** The time in calls that communicate with a partner whom the trace does not name. It may be waiting, or transfer. */
function unexplainedTicks({ input: { trace, communication, waits, phases, spent } }: Context): number {
  const { calls, sends, receives, collectives, receiveOfSend, sendOfReceive, instanceOfCollective } = communication;
  const isExplained = new Uint8Array(calls.length);
  for (const [{ length, call }, partner] of [
    [sends, receiveOfSend],
    [receives, sendOfReceive],
    [collectives, instanceOfCollective],
  ] as const)
    for (let row = 0; row < length; row++) if (call[row] !== NONE && partner[row] !== NONE) isExplained[call[row]] = 1;
  for (let wait = 0; wait < waits.length; wait++) isExplained[waits.call[wait]] = 1;
  const isCommunication = markPaths(trace, ({ role }) => communicates.has(role));
  const { from, to } = phases.main;
  // A poll that finds nothing has no row. If none ever found anything, the trace does not say what they were for.
  const polls = pathsWithRole(trace, 'test');
  const arePollsExplained = !polls.includes(1) || calls.path.some((path, call) => polls[path] && isExplained[call]);
  let ticks = arePollsExplained ? 0 : sumOf(spent.paths.total, (own, path) => own * polls[path]);
  for (let call = 0; call < calls.length; call++)
    if (!isExplained[call] && isCommunication[calls.path[call]])
      ticks += Math.max(0, Math.min(to, calls.leave[call]) - Math.max(from, calls.enter[call]));
  return ticks;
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
  const { trace, counts, communication } = context.input;
  if (trace.definitions.isProfile) return null;
  if (onlyDrivesDevices(trace)) return blindSpotOfDevices(context);
  const unmatched = Math.max(counts.unmatchedSends, counts.unmatchedReceives) + counts.unmatchedCollectives;
  const all = unmatched + counts.matched + communication.instances.first[communication.instances.length];
  if (unmatched > MOST_UNMATCHED * all)
    return `The trace lacks the partners of ${formatRoughShare(unmatched / all)} of its communication (${formatCount(unmatched, 'operation')}).`;
  const ticks = unexplainedTicks(context);
  if (!context.isNotable(ticks)) return null;
  return `Calls whose partners the trace does not name take ${context.share(ticks)} of all ${context.unit} time.`;
}
