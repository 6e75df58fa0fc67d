import type { Trace } from '../../index/trace';
import { NONE } from '../../trace/definitions';
import { type CollectiveOperation, collectiveOperations } from '../../trace/tables';
import { markPaths } from '../matching/call-roles';
import type { Communication } from '../matching/communication';

/** One kind of operation in one group. Counts, bytes and seconds are summed over its ranks. */
export interface Bandwidth {
  group: string;
  operation: CollectiveOperation | 'send';
  /** In the run. Null if the trace does not say. */
  ranks: number | null;
  calls: number;
  /** The larger of each call's input and output. */
  bytes: number;
  /** From when the last rank began. */
  seconds: number;
  /** Whether `seconds` may include waiting for ranks that the trace lacks, which makes both bandwidths too low. */
  includesWaiting: boolean;
  /** Bytes a second: `bytes / seconds`, and what that asks of each link, as NCCL's tests define it. */
  algorithmBandwidth: number;
  busBandwidth: number | null;
}

/** How often each byte crosses a rank's link. */
export function busFactor(operation: Bandwidth['operation'], ranks: number): number {
  if (operation === 'allreduce') return (2 * (ranks - 1)) / ranks;
  return operation === 'bcast' || operation === 'reduce' || operation === 'send' ? 1 : (ranks - 1) / ranks;
}

type Sum = Omit<Bandwidth, 'algorithmBandwidth' | 'busBandwidth'>;

/** Of the calls of NCCL and its like whose sizes are recorded, with the longest first. */
export function bandwidthsOf(trace: Trace, communication: Communication): Bandwidth[] {
  const { communicators } = trace.definitions;
  const { calls, collectives, instanceTimes, instanceOfCollective, sends, receives, receiveOfSend } = communication;
  const isLibrary = markPaths(trace, ({ paradigm }) => paradigm === 'ccl');
  if (!isLibrary.includes(1)) return [];
  const sums = new Map<string, Sum>();
  const add = (kind: Omit<Sum, 'calls' | 'bytes' | 'seconds'>, bytes: number, ticks: number) => {
    if (!(bytes > 0 && ticks > 0)) return;
    const key = `${kind.operation} ${kind.group}`;
    const sum = sums.get(key) ?? { ...kind, calls: 0, bytes: 0, seconds: 0 };
    sums.set(key, sum);
    sum.calls++;
    sum.bytes += bytes;
    sum.seconds += trace.seconds(ticks);
  };

  for (let row = 0; row < collectives.length; row++) {
    if (!isLibrary[calls.path.get(collectives.call.get(row))]) continue;
    const { name, members, size = members.length } = communicators[collectives.communicator.get(row)];
    const operation = collectiveOperations[collectives.operation.get(row)];
    const begins = instanceTimes.lastEntry[instanceOfCollective.get(row)] ?? collectives.posted.get(row);
    add(
      { group: name, operation, ranks: size || null, includesWaiting: members.length < Math.max(2, size) },
      Math.max(collectives.sent.get(row), collectives.received.get(row)),
      collectives.time.get(row) - begins,
    );
  }
  for (let send = 0; send < sends.length; send++) {
    const receive = receiveOfSend.get(send);
    if (receive === NONE || !isLibrary[calls.path.get(sends.call.get(send))]) continue;
    const ticks = receives.time.get(receive) - Math.max(sends.posted.get(send), receives.posted.get(receive));
    add(
      { group: 'Single messages', operation: 'send', ranks: 2, includesWaiting: false },
      sends.bytes.get(send),
      ticks,
    );
  }
  return [...sums.values()]
    .map((sum) => ({
      ...sum,
      algorithmBandwidth: sum.bytes / sum.seconds,
      busBandwidth: sum.ranks === null ? null : (busFactor(sum.operation, sum.ranks) * sum.bytes) / sum.seconds,
    }))
    .sort((one, other) => other.seconds - one.seconds);
}
