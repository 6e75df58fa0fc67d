import type { RegionIndex } from './definitions';

/**
 * V8 records types only once a function has run for a while. If it optimises one during its first call, it must drop that
 * code at the second, and may then stay with the slower code that it made for the loop alone. So calls are kept short.
 */
export const BATCH_EVENTS = 256;

// A batch is a location's next events, which a reader passes to `Builder.follow`. A thread has only one, because V8
// compiles the place and length of a constant array into the loops that use it.

/** None is earlier than the one before it, or than the builder's time. */
export const batchTimes = new Float64Array(BATCH_EVENTS);
/** From `enterCode` or `leaveCode`. A negative one is the reader's own note of another event, where the builder stops. */
export const batchCodes = new Int32Array(BATCH_EVENTS);

export const enterCode = (region: RegionIndex): number => region << 1;
export const leaveCode = (region: RegionIndex): number => (region << 1) | 1;
export const regionOfCode = (code: number): RegionIndex => code >> 1;
export const isLeaveCode = (code: number): boolean => (code & 1) === 1;
