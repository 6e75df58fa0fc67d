import { sumOf } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import type { Rank } from '../../trace/definitions';

/** A clock that has jumped ahead runs this much slower until it is back on its own time. */
export const JUMP_DECAY = 1e-5;
/** In ticks. It keeps two times that should be equal in order, whatever the rounding errors. */
export const ROUNDING_MARGIN = 0.01;

/** A point of the piecewise linear shift of one clock. */
export interface Knot {
  time: number;
  shift: number;
}

/** The knots of one clock, as columns. */
export interface Knots {
  time: ArrayLike<number>;
  shift: ArrayLike<number>;
}

/** Those of neighbouring ranks, as threads pass them on. */
export interface KnotsByRank {
  first: Int32Array;
  time: Float64Array;
  shift: Float64Array;
}

export const asColumns = (knots: Knot[]): Knots => ({
  time: knots.map(({ time }) => time),
  shift: knots.map(({ shift }) => shift),
});

export function packKnots(ranks: Knots[]): KnotsByRank {
  const length = sumOf(ranks, ({ time }) => time.length);
  const packed = {
    first: new Int32Array(ranks.length + 1),
    time: new Float64Array(length),
    shift: new Float64Array(length),
  };
  for (const [rank, { time, shift }] of ranks.entries()) {
    packed.time.set(time, packed.first[rank]);
    packed.shift.set(shift, packed.first[rank]);
    packed.first[rank + 1] = packed.first[rank] + time.length;
  }
  return packed;
}

export function knotsOf({ first, time, shift }: KnotsByRank, rank: Rank): Knots {
  return { time: time.subarray(first[rank], first[rank + 1]), shift: shift.subarray(first[rank], first[rank + 1]) };
}

/** What the forward pass adds to a clock that jumps to `shift[i]` at `time[i]`, and decays from there. */
export function shiftAt(jumps: Knots, time: number): number {
  const last = jumps.time.length - 1;
  if (last < 0) return 0;
  const jump = time >= jumps.time[last] ? last : firstAbove(jumps.time, time) - 1;
  return jump < 0 ? 0 : Math.max(0, jumps.shift[jump] - JUMP_DECAY * (time - jumps.time[jump]));
}
