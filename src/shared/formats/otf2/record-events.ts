import type { Builder } from '../../trace/builder';
import { NONE } from '../../trace/definitions';
import { RecordKind, taskKey } from '../../trace/tables';
import type { Cursor } from './cursor';
import { EventId } from './event-ids';
import { Mapping } from './local-definitions';
import type { LocationIds } from './location-ids';

type Reader = (c: Cursor, ids: LocationIds, builder: Builder) => void;

const OPENMP = 3;
const MEASUREMENT_ON = 1;
const SYNCHRONISES_PROCESSES = 1;
const IO_READ = 0;
const IO_WRITE = 1;

const lock =
  (kind: number, model?: number): Reader =>
  (c, _ids, builder) =>
    builder.record(kind, model ?? c.u8(), NONE, c.c32(), c.c32());

const team =
  (kind: number): Reader =>
  (c, ids, builder) =>
    builder.record(kind, ids.team(c.c32()));

const thread =
  (kind: number): Reader =>
  (c, ids, builder) =>
    builder.record(kind, ids.team(c.c32()), NONE, c.c64());

/** Before OTF2 1.2, one number named a task. */
const task =
  (kind: number, isOld = false): Reader =>
  (c, ids, builder) => {
    const [taskTeam, creator, generation] = isOld ? [NONE, NONE, c.id()] : [ids.team(c.c32()), c.c32(), c.c32()];
    if (kind === RecordKind.taskSwitch) builder.switchTask(taskKey(taskTeam, creator, generation));
    builder.record(kind, taskTeam, creator, generation);
  };

/** The records that begin with a window and a rank in it. `rest` reads the id and the value. */
const oneSided =
  (kind: number, rest: (c: Cursor) => [id: number, value: number]): Reader =>
  (c, ids, builder) => {
    const window = ids.window(c.c32());
    const target = ids.peer(ids.definitions.windows[window]?.communicator ?? NONE, c.c32());
    builder.record(kind, window, target, ...rest(c));
  };

const idAfterBytes = (bytes: number, c: Cursor): [number, number] => [c.id(), bytes];

const oneSidedComplete: Reader = (c, ids, builder) =>
  builder.record(RecordKind.oneSidedComplete, ids.window(c.c32()), NONE, c.id());

const fileOf = (c: Cursor, ids: LocationIds) => ids.find(ids.plan.ioHandles, Mapping.ioHandle, c.c32()) ?? NONE;

/** The events that become rows of `records`, by id. Arguments are evaluated in the order of the fields on the wire. */
export const recordReaders: Record<number, Reader | undefined> = {
  [EventId.measurement]: (c, _ids, builder) =>
    builder.record(RecordKind.measurement, NONE, NONE, 0, c.u8() === MEASUREMENT_ON ? 1 : 0),
  [EventId.ompFork]: (c, _ids, builder) => builder.record(RecordKind.fork, NONE, NONE, 0, c.c32()),
  [EventId.fork]: (c, _ids, builder) => builder.record(RecordKind.fork, c.u8(), NONE, 0, c.c32()),
  [EventId.ompJoin]: (_c, _ids, builder) => builder.record(RecordKind.join),
  [EventId.join]: (_c, _ids, builder) => builder.record(RecordKind.join),
  [EventId.teamBegin]: team(RecordKind.teamBegin),
  [EventId.teamEnd]: team(RecordKind.teamEnd),
  [EventId.ompAcquireLock]: lock(RecordKind.lockAcquire, OPENMP),
  [EventId.ompReleaseLock]: lock(RecordKind.lockRelease, OPENMP),
  [EventId.acquireLock]: lock(RecordKind.lockAcquire),
  [EventId.releaseLock]: lock(RecordKind.lockRelease),
  [EventId.ompTaskCreate]: task(RecordKind.taskCreate, true),
  [EventId.ompTaskSwitch]: task(RecordKind.taskSwitch, true),
  [EventId.ompTaskComplete]: task(RecordKind.taskComplete, true),
  [EventId.taskCreate]: task(RecordKind.taskCreate),
  [EventId.taskSwitch]: task(RecordKind.taskSwitch),
  [EventId.taskComplete]: task(RecordKind.taskComplete),
  [EventId.threadCreate]: thread(RecordKind.threadCreate),
  [EventId.threadBegin]: thread(RecordKind.threadBegin),
  [EventId.threadWait]: thread(RecordKind.threadWait),
  [EventId.threadEnd]: thread(RecordKind.threadEnd),
  [EventId.rmaCollectiveEnd]: (c, ids, builder) => {
    const [operation, level, window] = [c.u8(), c.c32(), ids.window(c.c32())];
    builder.record(RecordKind.windowCollective, window, NONE, operation, level & SYNCHRONISES_PROCESSES);
  },
  [EventId.rmaGroupSync]: (c, ids, builder) => {
    const [level, window, partners] = [
      c.c32(),
      ids.window(c.c32()),
      ids.plan.partnerGroups.get(ids.globalId(Mapping.group, c.c32())),
    ];
    builder.record(RecordKind.windowGroupSync, window, NONE, partners ?? NONE, level & SYNCHRONISES_PROCESSES);
  },
  [EventId.rmaRequestLock]: oneSided(RecordKind.windowLockRequest, (c) => [c.id(), c.u8()]),
  [EventId.rmaAcquireLock]: oneSided(RecordKind.windowLockAcquire, (c) => [c.id(), c.u8()]),
  [EventId.rmaReleaseLock]: oneSided(RecordKind.windowLockRelease, (c) => [c.id(), 0]),
  [EventId.rmaPut]: oneSided(RecordKind.put, (c) => idAfterBytes(c.c64(), c)),
  [EventId.rmaGet]: oneSided(RecordKind.get, (c) => idAfterBytes(c.c64(), c)),
  [EventId.rmaAtomic]: oneSided(RecordKind.atomic, (c) => {
    c.u8();
    return idAfterBytes(c.c64() + c.c64(), c);
  }),
  [EventId.rmaCompleteBlocking]: oneSidedComplete,
  [EventId.rmaCompleteNonBlocking]: oneSidedComplete,
  [EventId.ioBegin]: (c, ids, builder) => {
    const [file, mode, _flags] = [fileOf(c, ids), c.u8(), c.c32()];
    if (mode === IO_READ || mode === IO_WRITE)
      builder.record(mode === IO_READ ? RecordKind.read : RecordKind.write, file, NONE, ...idAfterBytes(c.c64(), c));
  },
  [EventId.ioComplete]: (c, ids, builder) =>
    builder.record(RecordKind.ioComplete, fileOf(c, ids), NONE, ...idAfterBytes(c.c64(), c)),
};
