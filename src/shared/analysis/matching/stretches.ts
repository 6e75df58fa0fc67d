import { minOf } from '../../base/lists';
import { firstAtLeast } from '../../base/sorted';
import { type Definitions, NONE, type Rank, type Ticks } from '../../trace/definitions';
import { collectiveOperations, OperationFlag } from '../../trace/tables';
import type { Tables } from './communication';
import { endRow, firstRow } from './rows';

/** No member leaves one of these before all have entered it. */
const synchronises = collectiveOperations.map((name) => /^(barrier|allreduce|allgather|alltoall)$/.test(name));

/** The number of the stretch in which a rank was at a time of its own clock. */
export type StretchAt = (rank: Rank, time: Ticks) => number;

/** By rank: when it entered each collective that holds up all ranks. */
function meetingTimes({ collectives }: Tables, { processes, communicators }: Definitions): Float64Array[] {
  const { operation, communicator, flags, posted } = collectives;
  const times = processes.map((process) => {
    const from = firstRow(collectives, process);
    const meets = (row: number) =>
      synchronises[operation[row]] &&
      !(flags[row] & OperationFlag.nonBlocking) &&
      communicators[communicator[row]]?.members.length === processes.length;
    return posted
      .subarray(from, endRow(collectives, process))
      .filter((_, index) => meets(from + index))
      .sort();
  });
  const reachedByAll = minOf(times.map(({ length }) => length));
  return times.map((own) => own.subarray(0, reachedByAll));
}

/**
 * Cuts a run into stretches that no message leaves: at each collective of all ranks by which every rank has completed
 * a receive for every message sent to it. `completedAt` is by receive, and NaN if it never completed.
 */
export function findStretches(tables: Tables, definitions: Definitions, completedAt: Float64Array): StretchAt {
  const { sends, receives } = tables;
  const { processes } = definitions;
  const meetings = meetingTimes(tables, definitions);
  // By rank and meeting: the messages sent to it since the meeting before, less the receives that it completed.
  const surplus = meetings.map(({ length }) => new Int32Array(length + 1));
  processes.forEach((process, rank) => {
    for (let send = firstRow(sends, process); send < endRow(sends, process); send++) {
      const peer = sends.peer[send];
      if (peer === NONE || peer >= processes.length || sends.flags[send] & OperationFlag.cancelled) continue;
      surplus[peer][firstAtLeast(meetings[rank], sends.posted[send])]++;
    }
    for (let receive = firstRow(receives, process); receive < endRow(receives, process); receive++)
      if (!Number.isNaN(completedAt[receive])) surplus[rank][firstAtLeast(meetings[rank], completedAt[receive])]--;
  });

  const stretchBefore = new Int32Array(surplus[0].length);
  for (let meeting = 0; meeting + 1 < stretchBefore.length; meeting++) {
    const isCut = surplus.every((own) => own[meeting] <= 0);
    if (!isCut) for (const own of surplus) own[meeting + 1] += own[meeting];
    stretchBefore[meeting + 1] = stretchBefore[meeting] + Number(isCut);
  }
  return (rank, time) => stretchBefore[firstAtLeast(meetings[rank], time)];
}
