import type { Matches } from '../analysis/matching/communication';
import { NONE } from '../trace/definitions';
import type { EventSink } from '../trace/event-sink';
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
  const [kind, subject, id] = [records.kind[row], records.subject[row], records.id[row]];
  let peer = records.peer[row];
  if (targetKinds.includes(kind) && peer !== NONE) {
    const isAmongThreads = definitions.communicators[definitions.windows[subject]?.communicator]?.kind === 'threads';
    peer = (isAmongThreads ? newLocations : newRanks)[peer];
    if (peer === NONE) return;
  }
  if (kind === RecordKind.taskSwitch) {
    if (!keepsTasks(excerpt)) return;
    sink.switchTask(taskKey(subject, peer, id));
  }
  sink.record(kind, subject, peer, id, records.value[row]);
}

/** Plays one entry of an agenda. A request's id is made from its row, so it is unique in the trace. */
export function playItem(communication: Matches, excerpt: Excerpt, item: number, row: number, sink: EventSink): void {
  const { sends, receives, collectives } = communication;
  const { operations } = sink;
  const rank = (old: number) => excerpt.newRanks[old] ?? NONE;
  const request = (flags: Uint8Array, kind: number) => (flags[row] & OperationFlag.nonBlocking ? row * 3 + kind : NONE);
  const cancelIfSo = (flags: Uint8Array, kind: number) => {
    if (flags[row] & OperationFlag.cancelled) operations.cancel(request(flags, kind));
  };
  switch (item) {
    case Item.send: {
      const inferred = sends.flags[row] & OperationFlag.inferred;
      operations.send(
        rank(sends.peer[row]),
        sends.communicator[row],
        sends.tag[row],
        sends.bytes[row],
        request(sends.flags, RequestKind.send),
        inferred,
      );
      cancelIfSo(sends.flags, RequestKind.send);
      break;
    }
    case Item.completeSend:
      operations.completeSend(request(sends.flags, RequestKind.send));
      break;
    case Item.postReceive:
      operations.postReceive(request(receives.flags, RequestKind.receive));
      cancelIfSo(receives.flags, RequestKind.receive);
      break;
    case Item.receive: {
      const inferred = receives.flags[row] & OperationFlag.inferred;
      operations.receive(
        rank(receives.peer[row]),
        receives.communicator[row],
        receives.tag[row],
        request(receives.flags, RequestKind.receive),
        inferred,
        sends.bytes[communication.sendOfReceive[row]] ?? 0,
      );
      break;
    }
    case Item.postCollective:
      operations.postCollective(request(collectives.flags, RequestKind.collective));
      cancelIfSo(collectives.flags, RequestKind.collective);
      break;
    case Item.collective: {
      const { operation, communicator, root, sent, received, flags } = collectives;
      operations.collective(
        operation[row],
        communicator[row],
        rank(root[row]),
        sent[row],
        received[row],
        request(flags, RequestKind.collective),
      );
      break;
    }
    default:
      playRecord(communication, excerpt, row, sink);
  }
}
