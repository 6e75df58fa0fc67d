import type { PagedTable } from '../../trace/paged-table';

/** The values of `waits.pattern`. */
export const waitPatterns = [
  'lateSender',
  'lateReceiver',
  'lateReceiverInSendrecv',
  'pollingForSender',
  'pollingForReceiver',
  'waitAtBarrier',
  'waitAtNxN',
  'lateBroadcast',
  'earlyReduce',
  'earlyScan',
  'waitAtAlltoallv',
  'waitForNeighbours',
  'waitAtShmemCollective',
  'lateMember',
  'pollingForCollective',
  'waitAtFinalize',
  'waitAtFence',
  'waitAtWindowCreate',
  'waitAtWindowFree',
  'latePost',
  'earlyWait',
  'windowLockContention',
  'latePut',
  'ompExplicitBarrier',
  'ompImplicitBarrier',
  'ompCriticalContention',
  'ompLockContention',
  'ompTaskWait',
  'ompTaskGroup',
  'ompOrdered',
  'threadJoin',
  'threadLockContention',
  'waitForDevice',
] as const;

export type WaitPattern = (typeof waitPatterns)[number];

/**
 * A stretch of one call or polling loop in which a location could only wait for another. A location's waits are in time order,
 * never overlap, and have `end > start`. `call` is a row of the whole `calls` table. The wait was ended by what
 * `causeLocation` did at `causeTime`, usually entering a call; that is `end` unless clocks disagree. `operation` is
 * the waiter's row of `receives`, `sends`, `collectives` or `records`, as the pattern implies, or NONE.
 */
export const waitSchema = {
  start: 'time',
  end: 'time',
  pattern: 'u8',
  flags: 'u8',
  call: 'i32',
  operation: 'i32',
  causeLocation: 'i32',
  causeTime: 'time',
} as const;

export type WaitIndex = number;

export type Waits = PagedTable<typeof waitSchema>;

/** The bits of `waits.flags`. */
export const WaitFlag = {
  wrongOrderSameSource: 1,
  wrongOrderOtherSource: 2,
  /** It rests on a link that the trace does not record. */
  inferred: 4,
} as const;

/** The value of `waits.pattern` for each name. */
export const Pattern = Object.fromEntries(waitPatterns.map((name, index) => [name, index])) as Record<
  WaitPattern,
  number
>;

/** By value of `waits.pattern`: 1 for the named patterns. */
export function patternSet(...names: WaitPattern[]): Uint8Array {
  return Uint8Array.from(waitPatterns, (name) => Number(names.includes(name)));
}

/** The patterns whose `operation` is a row of `receives`, of `sends` and of `collectives`. */
export const isForSender = patternSet('lateSender', 'pollingForSender');
export const isForReceiver = patternSet('lateReceiver', 'lateReceiverInSendrecv', 'pollingForReceiver');
export const isInCollective = patternSet(...waitPatterns.slice(Pattern.waitAtBarrier, Pattern.waitAtFinalize));

/** Such a wait covers many calls and the pauses between them, so its time is not all in the path of its `call`. */
export const isPolling = patternSet('pollingForSender', 'pollingForReceiver', 'pollingForCollective');
