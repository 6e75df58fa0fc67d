import { firstAtLeast } from '../../base/sorted';
import { type Definitions, NONE, type Rank, type Ticks } from '../../trace/definitions';
import { OperationFlag } from '../../trace/tables';
import type { Tables } from './communication';
import type { GlobalBarriers } from './global-barriers';
import { endRow, firstRow } from './rows';

/** The number of the segment in which a rank was at a time of its own clock. */
export type SegmentAt = (rank: Rank, time: Ticks) => number;

/**
 * Cuts a run into segments that no message leaves: at each collective of all ranks by which every rank has completed
 * a receive for every message sent to it. `completedAt` is by receive, and NaN if it never completed.
 */
export function findSegments(
  tables: Tables,
  definitions: Definitions,
  barriers: GlobalBarriers,
  completedAt: Float64Array,
): SegmentAt {
  const { sends, receives } = tables;
  const { processes } = definitions;
  const entries = barriers.entries;
  // By rank and barrier: the messages sent to it since the barrier before, less the receives that it completed.
  const surplus = entries.map(({ length }) => new Int32Array(length + 1));
  processes.forEach((process, rank) => {
    for (let send = firstRow(sends, process); send < endRow(sends, process); send++) {
      const peer = sends.peer.get(send);
      if (peer === NONE || peer >= processes.length || sends.flags.get(send) & OperationFlag.cancelled) continue;
      surplus[peer][firstAtLeast(entries[rank], sends.posted.get(send))]++;
    }
    for (let receive = firstRow(receives, process); receive < endRow(receives, process); receive++)
      if (!Number.isNaN(completedAt[receive])) surplus[rank][firstAtLeast(entries[rank], completedAt[receive])]--;
  });

  const segmentBefore = new Int32Array(surplus[0].length);
  for (let barrier = 0; barrier + 1 < segmentBefore.length; barrier++) {
    const isCut = surplus.every((own) => own[barrier] <= 0);
    if (!isCut) for (const own of surplus) own[barrier + 1] += own[barrier];
    segmentBefore[barrier + 1] = segmentBefore[barrier] + Number(isCut);
  }
  return (rank, time) => segmentBefore[firstAtLeast(entries[rank], time)];
}
