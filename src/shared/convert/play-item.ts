import type { Matches } from '../analysis/matching/communication';
import { NONE } from '../trace/definitions';
import type { EventSink, OperationSink } from '../trace/event-sink';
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
const requestOf = (flags: number, row: number, kind: number) =>
  flags & OperationFlag.nonBlocking ? row * 3 + kind : NONE;

function cancelIfSo(operations: OperationSink, flags: number, row: number, kind: number): void {
  if (flags & OperationFlag.cancelled) operations.cancel(requestOf(flags, row, kind));
}

/** Plays the entries of one item. */
type ItemPlayer = (communication: Matches, excerpt: Excerpt, row: number, sink: EventSink) => void;

/** By item. Each is a function of its own, so that V8 has room to inline its reads. */
export const itemPlayers: Record<number, ItemPlayer> = {
  [Item.send]({ sends }, excerpt, row, { operations }) {
    const flags = sends.flags.get(row);
    operations.send(
      newRank(excerpt, sends.peer.get(row)),
      sends.communicator.get(row),
      sends.tag.get(row),
      sends.bytes.get(row),
      requestOf(flags, row, RequestKind.send),
      flags & OperationFlag.inferred,
    );
    cancelIfSo(operations, flags, row, RequestKind.send);
  },
  [Item.completeSend]({ sends }, _excerpt, row, { operations }) {
    operations.completeSend(requestOf(sends.flags.get(row), row, RequestKind.send));
  },
  [Item.postReceive]({ receives }, _excerpt, row, { operations }) {
    const flags = receives.flags.get(row);
    operations.postReceive(requestOf(flags, row, RequestKind.receive));
    cancelIfSo(operations, flags, row, RequestKind.receive);
  },
  [Item.receive]({ receives, sends, sendOfReceive }, excerpt, row, { operations }) {
    const flags = receives.flags.get(row);
    operations.receive(
      newRank(excerpt, receives.peer.get(row)),
      receives.communicator.get(row),
      receives.tag.get(row),
      requestOf(flags, row, RequestKind.receive),
      flags & OperationFlag.inferred,
      sends.bytes.get(sendOfReceive.get(row)) || 0,
    );
  },
  [Item.postCollective]({ collectives }, _excerpt, row, { operations }) {
    const flags = collectives.flags.get(row);
    operations.postCollective(requestOf(flags, row, RequestKind.collective));
    cancelIfSo(operations, flags, row, RequestKind.collective);
  },
  [Item.collective]({ collectives }, excerpt, row, { operations }) {
    const { operation, communicator, root, sent, received, flags } = collectives;
    operations.collective(
      operation.get(row),
      communicator.get(row),
      newRank(excerpt, root.get(row)),
      sent.get(row),
      received.get(row),
      requestOf(flags.get(row), row, RequestKind.collective),
    );
  },
  [Item.record]: playRecord,
};
