import type { Communication } from '../../analysis/matching/communication';
import { locationOfRow } from '../../analysis/matching/rows';
import type { Trace } from '../../index/trace';
import { NONE } from '../../trace/definitions';
import { markedPaths } from './paths';
import type { Scenario } from './scenario';

/** A stage of a pipeline in three dimensions receives from three ranks, and sends to three. */
const MOST_PARTNERS = 3;

/** Finds the block of a pipeline that a message carries: the work that leads to its send, and that follows its receive. */
export class Blocks {
  /** By row of `calls`. */
  private readonly receivesAny: Uint8Array;

  constructor(private readonly communication: Communication) {
    const { calls, receives } = communication;
    this.receivesAny = new Uint8Array(calls.length);
    for (const call of receives.call) if (call !== NONE) this.receivesAny[call] = 1;
  }

  /** The ticks of the shorter of the two. The message must be matched. */
  ticksOf(send: number): number {
    const { calls, sends, receives, receiveOfSend } = this.communication;
    const first = calls.first[locationOfRow(sends, send)];
    let [before, until] = [0, sends.posted.get(send)];
    let call = calls.enter.firstAtLeast(until, first, calls.first[locationOfRow(sends, send) + 1]) - 1;
    for (let left = MOST_PARTNERS; left > 0 && call >= first; left--, call--) {
      before = Math.max(before, until - calls.leave.get(call));
      until = calls.enter.get(call);
      if (this.receivesAny[call]) break;
    }
    call = receives.call.get(receiveOfSend.get(send));
    const end = calls.first[locationOfRow(calls, call) + 1];
    let after = call + 1 < end ? 0 : before;
    for (let left = MOST_PARTNERS; left > 0 && call + 1 < end && this.receivesAny[call]; left--, call++)
      after = Math.max(after, calls.enter.get(call + 1) - calls.leave.get(call));
    return Math.min(before, after);
  }
}

/**
 * By row of `sends`: how much earlier its receiver can go on if blocks are split. It begins once the sender has done the
 * first part of its block, and ends one part after the sender. Null if no blocks are split.
 */
export function headStarts(trace: Trace, communication: Communication, { splitBlocks }: Scenario): Float64Array | null {
  if (!splitBlocks) return null;
  const { calls, sends, receives, receiveOfSend } = communication;
  const blocks = new Blocks(communication);
  const ticks = new Float64Array(sends.length);
  for (const { paths, parts } of splitBlocks) {
    const isMarked = markedPaths(trace, paths);
    for (let send = 0; send < sends.length; send++)
      if (isMarked[calls.path.get(receives.call.get(receiveOfSend.get(send)))])
        ticks[send] = blocks.ticksOf(send) * (1 - 1 / parts);
  }
  return ticks;
}
