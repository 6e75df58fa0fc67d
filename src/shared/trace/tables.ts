import type { PagedTable } from './paged-table';
import type { Table } from './table';

// Each counts the rows of all locations, one location after another.
export type CallIndex = number;
export type SendIndex = number;
export type ReceiveIndex = number;
export type CollectiveIndex = number;
export type RecordIndex = number;

/**
 * What a location holds besides its steps. Rows are in time order. A `call` column holds a `CallIndex` or NONE.
 * (Only the builder and the stored pages count calls from their location's first.) Peers and roots are ranks.
 */
export const schemas = {
  /**
   * Calls that can wait, or in which something completed, by their enter time. Plain MPI_Isend and MPI_Irecv
   * calls are left out: their operations carry all that matters of them.
   */
  calls: { enter: 'time', leave: 'time', path: 'i32' },
  /** In the order posted. `posted` enters the posting call, `time` is the send event, `call` completes it. */
  sends: {
    posted: 'time',
    time: 'time',
    call: 'i32',
    peer: 'i32',
    communicator: 'i32',
    tag: 'i32',
    bytes: 'f64',
    flags: 'u8',
  },
  /** In the order posted. `time` is the completion event. One that never completed has no call and no peer. */
  receives: { posted: 'time', time: 'time', call: 'i32', peer: 'i32', communicator: 'i32', tag: 'i32', flags: 'u8' },
  /** In the order posted. `time` is the end event. */
  collectives: {
    posted: 'time',
    time: 'time',
    call: 'i32',
    operation: 'u8',
    communicator: 'i32',
    root: 'i32',
    sent: 'f64',
    received: 'f64',
    flags: 'u8',
  },
  /** The rarer events. `RecordKind` says what each column holds. */
  records: { time: 'time', kind: 'u8', call: 'i32', subject: 'i32', peer: 'i32', id: 'f64', value: 'f64' },
  samples: { time: 'time', counter: 'i32', value: 'f64' },
  /**
   * Each belongs to an event at its time: that of a call of `region`, unless this is NONE. With `isText`, `value`
   * indexes `Definitions.strings`.
   */
  attributes: { time: 'time', region: 'i32', name: 'i32', isText: 'u8', value: 'f64' },
} as const;

export type TableName = keyof typeof schemas;
export type Rows<Name extends TableName> = Table<(typeof schemas)[Name]>;

export type AllRows<Name extends TableName> = PagedTable<(typeof schemas)[Name]>;

export const tableNames = Object.keys(schemas) as TableName[];

/** The bits of a `flags` column. */
export const OperationFlag = {
  nonBlocking: 1,
  cancelled: 2,
  /** Not in the file, but deduced from what is. */
  inferred: 4,
  /** A send whose receive is neither recorded nor deduced. Later receives on its channel pass it over. */
  unclaimed: 8,
} as const;

/** The values of `collectives.operation`: OTF2's, in its order, and then those that are only ever inferred. */
export const collectiveOperations = [
  'barrier',
  'bcast',
  'gather',
  'gatherv',
  'scatter',
  'scatterv',
  'allgather',
  'allgatherv',
  'alltoall',
  'alltoallv',
  'alltoallw',
  'allreduce',
  'reduce',
  'reduceScatter',
  'scan',
  'exscan',
  'reduceScatterBlock',
  'createHandle',
  'destroyHandle',
  'allocate',
  'deallocate',
  'createHandleAndAllocate',
  'destroyHandleAndDeallocate',
  'neighbours',
  'shmem',
  'otherCollective',
] as const;

export type CollectiveOperation = (typeof collectiveOperations)[number];

/** Columns that a kind does not mention hold NONE or 0. */
export const RecordKind = {
  /** value: when the tracer's stall ended. */
  bufferFlush: 0,
  /** value: 1 for on, 0 for off. */
  measurement: 1,
  /** A request that this location posted and never completed. subject: a `RequestKind`; id: the request; value: its row. */
  requestLeftOpen: 2,
  /** A request completed here but not posted here, perhaps by another thread. The same columns; a send has no row. */
  requestFromElsewhere: 3,
  /** value: threads asked for. */
  fork: 4,
  join: 5,
  /** subject: the team's communicator. */
  teamBegin: 6,
  teamEnd: 7,
  /** subject: the threading model; id: the lock; value: the order in which it was acquired. */
  lockAcquire: 8,
  lockRelease: 9,
  /** subject: the team; peer: the creating thread's number in it; id: that thread's count of tasks, 0 for its implicit one. */
  taskCreate: 10,
  taskSwitch: 11,
  taskComplete: 12,
  /** subject: a communicator; id: pairs a create with its begin, and an end with its wait. */
  threadCreate: 13,
  threadBegin: 14,
  threadWait: 15,
  threadEnd: 16,
  /** subject: the window; id: an index into `collectiveOperations`; value: 1 if it synchronises processes. */
  windowCollective: 17,
  /** subject: the window; id: a communicator that lists the partners. */
  windowGroupSync: 18,
  /** subject: the window; peer: the target; id: the lock; value: 1 if shared. */
  windowLockRequest: 19,
  windowLockAcquire: 20,
  windowLockRelease: 21,
  /** subject: the window; peer: the target; id: pairs it with its completion; value: bytes. */
  put: 22,
  get: 23,
  atomic: 24,
  /** subject: the window; id: the operation. */
  oneSidedComplete: 25,
  /** subject: the file's name in `Definitions.strings`; id: pairs it with its completion; value: bytes asked for. */
  read: 26,
  write: 27,
  /** The same columns; value: bytes moved. */
  ioComplete: 28,
  /** A dependency that is not a message, such as a kernel launch. id: pairs the two ends, across the whole trace. */
  flowStart: 29,
  flowEnd: 30,
} as const;

export const RequestKind = { send: 0, receive: 1, collective: 2 } as const;

/** Names a task by the columns of its records, for `Builder.switchTask`. */
export function taskKey(team: number, creator: number, id: number): string | null {
  return id === 0 ? null : `${team} ${creator} ${id}`;
}
