import { EventId } from '../../formats/otf2/event-ids';
import { type Definitions, NONE } from '../../trace/definitions';
import type { AllRows } from '../../trace/tables';
import { RecordKind } from '../../trace/tables';
import type { ChunkWriter } from './chunk-writer';
import { FlowParameter, groupIdOf, type Layout } from './layout';

interface Row {
  kind: number;
  subject: number;
  peer: number;
  id: number;
  value: number;
}

interface RecordTarget {
  definitions: Definitions;
  layout: Layout;
  event(id: number): ChunkWriter;
  within(communicator: number, member: number): number;
}

type Writer = (to: RecordTarget, row: Row) => ChunkWriter;

const OPENMP = 3;
const modelOf = (subject: number) => (subject === NONE ? OPENMP : subject);

const lock =
  (event: number): Writer =>
  (to, { subject, id, value }) =>
    to.event(event).u8(modelOf(subject)).numbers(id, value);
const task =
  (event: number): Writer =>
  (to, { subject, peer, id }) =>
    to.event(event).numbers(subject, peer, id);
const withId =
  (event: number): Writer =>
  (to, { subject, id }) =>
    to.event(event).numbers(subject, id);
const flow =
  (parameter: number): Writer =>
  (to, { id }) =>
    to.event(EventId.parameterUnsigned).numbers(parameter, id);
const io =
  (mode: number): Writer =>
  (to, { subject, id, value }) =>
    to.event(EventId.ioBegin).number(to.layout.fileId(subject)).u8(mode).numbers(0, value, id);

function towards(to: RecordTarget, event: number, { subject, peer }: Row): ChunkWriter {
  return to.event(event).numbers(subject, to.within(to.definitions.windows[subject]?.communicator ?? NONE, peer));
}

const writers: Record<number, Writer | undefined> = {
  [RecordKind.bufferFlush]: (to, { value }) => to.event(EventId.bufferFlush).x64(value),
  [RecordKind.measurement]: (to, { value }) => to.event(EventId.measurement).u8(value ? 1 : 2),
  [RecordKind.fork]: (to, { subject, value }) => to.event(EventId.fork).u8(modelOf(subject)).number(value),
  [RecordKind.join]: (to) => to.event(EventId.join).u8(OPENMP),
  [RecordKind.teamBegin]: (to, { subject }) => to.event(EventId.teamBegin).number(subject),
  [RecordKind.teamEnd]: (to, { subject }) => to.event(EventId.teamEnd).number(subject),
  [RecordKind.lockAcquire]: lock(EventId.acquireLock),
  [RecordKind.lockRelease]: lock(EventId.releaseLock),
  [RecordKind.taskCreate]: task(EventId.taskCreate),
  [RecordKind.taskSwitch]: task(EventId.taskSwitch),
  [RecordKind.taskComplete]: task(EventId.taskComplete),
  [RecordKind.threadCreate]: withId(EventId.threadCreate),
  [RecordKind.threadBegin]: withId(EventId.threadBegin),
  [RecordKind.threadWait]: withId(EventId.threadWait),
  [RecordKind.threadEnd]: withId(EventId.threadEnd),
  [RecordKind.windowCollective]: (to, { subject, id, value }) => {
    to.event(EventId.rmaCollectiveBegin).end();
    return to.event(EventId.rmaCollectiveEnd).u8(id).numbers(value, subject, NONE, 0, 0);
  },
  [RecordKind.windowGroupSync]: (to, { subject, id, value }) =>
    to.event(EventId.rmaGroupSync).numbers(value, subject, id === NONE ? NONE : groupIdOf(id)),
  [RecordKind.windowLockRequest]: (to, row) => towards(to, EventId.rmaRequestLock, row).number(row.id).u8(row.value),
  [RecordKind.windowLockAcquire]: (to, row) => towards(to, EventId.rmaAcquireLock, row).number(row.id).u8(row.value),
  [RecordKind.windowLockRelease]: (to, row) => towards(to, EventId.rmaReleaseLock, row).number(row.id),
  [RecordKind.put]: (to, row) => towards(to, EventId.rmaPut, row).numbers(row.value, row.id),
  [RecordKind.get]: (to, row) => towards(to, EventId.rmaGet, row).numbers(row.value, row.id),
  [RecordKind.atomic]: (to, row) => towards(to, EventId.rmaAtomic, row).u8(0).numbers(row.value, 0, row.id),
  [RecordKind.oneSidedComplete]: withId(EventId.rmaCompleteBlocking),
  [RecordKind.read]: io(0),
  [RecordKind.write]: io(1),
  [RecordKind.ioComplete]: (to, { subject, id, value }) =>
    to.event(EventId.ioComplete).numbers(to.layout.fileId(subject), value, id),
  [RecordKind.flowStart]: flow(FlowParameter.start),
  [RecordKind.flowEnd]: flow(FlowParameter.end),
};

export function writeRecord(to: RecordTarget, row: Row): void {
  writers[row.kind]?.(to, row).end();
}

/** The strings that name the files of I/O records. */
export function filesNamedIn({ length, kind, subject }: AllRows<'records'>): Set<number> {
  const kinds: number[] = [RecordKind.read, RecordKind.write, RecordKind.ioComplete];
  const files = new Set<number>();
  for (let row = 0; row < length; row++) if (kinds.includes(kind.get(row))) files.add(subject.get(row));
  return files;
}
