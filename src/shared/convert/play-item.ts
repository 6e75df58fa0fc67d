import type { Matches } from '../analysis/matching/communication';
import { NONE } from '../trace/definitions';
import type { EventSink, OperationSink } from '../trace/event-sink';
import type { IntColumn } from '../trace/paged-column';
import { OperationFlag, RecordKind, RequestKind, taskKey } from '../trace/tables';
import { Item } from './agenda';
import type { Excerpt } from './excerpt';

const targetKinds: number[] = [
  RecordKind.windowLockRequest,
  RecordKind.windowLockAcquire,
  RecordKind.windowLockRelease,
  RecordKind.put,
  RecordKind.get,
  RecordKind.atomic,
];

/** A task that began before a cut has no enter to resume, so a cut in time turns tasks into plain calls. */
export const keepsTasks = ({ range }: Excerpt) => range.from === -Infinity;

function playRecord({ records }: Matches, excerpt: Excerpt, row: number, sink: EventSink): void {
  const { definitions, newRanks, newLocations } = excerpt;
  const [kind, subject, id] = [records.kind.get(row), records.subject.get(row), records.id.get(row)];
  let peer = records.peer.get(row);
  if (targetKinds.includes(kind) && peer !== NONE) {
    const isAmongThreads = definitions.communicators[definitions.windows[subject]?.communicator]?.kind === 'threads';
    peer = (isAmongThreads ? newLocations : newRanks)[peer];
    if (peer === NONE) return;
  }
  if (kind === RecordKind.taskSwitch) {
    if (!keepsTasks(excerpt)) return;
    sink.switchTask(taskKey(subject, peer, id));
  }
  sink.record(kind, subject, peer, id, records.value.get(row));
}

const newRank = ({ newRanks }: Excerpt, old: number) => (old === NONE ? NONE : (newRanks[old] ?? NONE));

/** A request's id is made from its row, so it is unique in the trace. */
const requestOf = (flags: IntColumn, row: number, kind: number) =>
  flags.get(row) & OperationFlag.nonBlocking ? row * 3 + kind : NONE;

function cancelIfSo(operations: OperationSink, flags: IntColumn, row: number, kind: number): void {
  if (flags.get(row) & OperationFlag.cancelled) operations.cancel(requestOf(flags, row, kind));
}

/** Plays one entry of an agenda. */
export function playItem(communication: Matches, excerpt: Excerpt, item: number, row: number, sink: EventSink): void {
  const { sends, receives, collectives } = communication;
  const { operations } = sink;
  switch (item) {
    case Item.send: {
      const inferred = sends.flags.get(row) & OperationFlag.inferred;
      operations.send(
        newRank(excerpt, sends.peer.get(row)),
        sends.communicator.get(row),
        sends.tag.get(row),
        sends.bytes.get(row),
        requestOf(sends.flags, row, RequestKind.send),
        inferred,
      );
      cancelIfSo(operations, sends.flags, row, RequestKind.send);
      break;
    }
    case Item.completeSend:
      operations.completeSend(requestOf(sends.flags, row, RequestKind.send));
      break;
    case Item.postReceive:
      operations.postReceive(requestOf(receives.flags, row, RequestKind.receive));
      cancelIfSo(operations, receives.flags, row, RequestKind.receive);
      break;
    case Item.receive: {
      const inferred = receives.flags.get(row) & OperationFlag.inferred;
      operations.receive(
        newRank(excerpt, receives.peer.get(row)),
        receives.communicator.get(row),
        receives.tag.get(row),
        requestOf(receives.flags, row, RequestKind.receive),
        inferred,
        sends.bytes.get(communication.sendOfReceive.get(row)) || 0,
      );
      break;
    }
    case Item.postCollective:
      operations.postCollective(requestOf(collectives.flags, row, RequestKind.collective));
      cancelIfSo(operations, collectives.flags, row, RequestKind.collective);
      break;
    case Item.collective: {
      const { operation, communicator, root, sent, received, flags } = collectives;
      operations.collective(
        operation.get(row),
        communicator.get(row),
        newRank(excerpt, root.get(row)),
        sent.get(row),
        received.get(row),
        requestOf(flags, row, RequestKind.collective),
      );
      break;
    }
    default:
      playRecord(communication, excerpt, row, sink);
  }
}
