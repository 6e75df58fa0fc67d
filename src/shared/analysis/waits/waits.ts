import type { LocatedTable } from '../../trace/table';

/** The values of `waits.pattern`. */
export const waitPatterns = [
  'lateSender',
  'lateReceiver',
  'waitAtBarrier',
  'waitAtNxN',
  'lateBroadcast',
  'earlyReduce',
  'earlyScan',
  'waitAtFinalize',
  'waitAtFence',
  'waitAtWindowCreate',
  'waitAtWindowFree',
  'latePost',
  'earlyWait',
  'windowLockContention',
  'ompExplicitBarrier',
  'ompImplicitBarrier',
  'ompCriticalContention',
  'ompLockContention',
  'ompTaskWait',
  'threadJoin',
  'threadLockContention',
  'waitForDevice',
] as const;

export type WaitPattern = (typeof waitPatterns)[number];

/**
 * A stretch of one call in which a location could only wait for another. A location's waits are in time order,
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

export type Waits = LocatedTable<typeof waitSchema>;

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
