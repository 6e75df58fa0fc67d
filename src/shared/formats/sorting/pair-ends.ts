import { NONE } from '../../trace/definitions';
import { checkLimit, limits } from '../../trace/limits';
import { Flag, Kind, type Records } from './records';
import { endOfTie } from './sort';

/** How far below the innermost open call a leave looks for calls that began with it. */
const TIED_CALLS = 64;
const DONE = -1;
const MOST_OPEN = limits['nested calls'];

/**
 * Turns enters into slices, by finding their leaves. Where leaves have names, the result does not depend on the
 * order of equal times. Returns how many leaves had no enter.
 */
export function pairEnds(records: Records, order: Int32Array): number {
  let surplus = 0;
  let hasEnds = false;
  for (let row = 0; row < records.length; row++) {
    const kind = records.kind(row);
    if (kind !== Kind.enter && kind !== Kind.leave) continue;
    surplus += kind === Kind.leave ? 1 : -1;
    hasEnds = true;
  }
  if (!hasEnds) return 0;

  const open: number[] = [];
  const leaves: number[] = [];
  let unmatched = 0;
  const close = (depth: number, time: number) => {
    records.setSlice(open[depth], time, 0);
    if (depth === open.length - 1) open.pop();
    else open.splice(depth, 1);
  };
  const depthOf = (region: number, lowest: number) => {
    for (let depth = open.length - 1; depth >= lowest; depth--) if (records.a(open[depth]) === region) return depth;
    return NONE;
  };
  /** Calls that began together have no order yet, so any of them may be the innermost. */
  const closeInnermost = (region: number, time: number) => {
    let lowest = open.length - 1;
    if (lowest < 0) return false;
    const began = records.time(open[lowest]);
    while (lowest > 0 && open.length - lowest < TIED_CALLS && records.time(open[lowest - 1]) === began) lowest--;
    const depth = depthOf(region, lowest);
    if (depth !== NONE) close(depth, time);
    return depth !== NONE;
  };
  const closeAny = (region: number, time: number) => {
    let depth = depthOf(region, Math.max(0, open.length - 16 * TIED_CALLS));
    // Some writers name a leave unlike its enter. If there are too many leaves, it is one of those instead.
    if (depth === NONE && (region === NONE || surplus <= 0)) depth = open.length - 1;
    if (depth !== NONE) close(depth, time);
    else {
      unmatched++;
      surplus--;
    }
  };

  for (let from = 0, to = 0; from < order.length; from = to) {
    to = endOfTie(records, order, from);
    const time = records.time(order[from]);
    let count = 0;
    for (let at = from; at < to; at++) {
      const row = order[at];
      if (records.kind(row) === Kind.leave && records.a(row) !== NONE) leaves[count++] = records.a(row);
    }
    // First the calls that were open before, from the inside out.
    for (let left = count, before = left + 1, pass = 0; left > 0 && left < before && pass < TIED_CALLS; pass++) {
      before = left;
      for (let leave = 0; leave < count; leave++) {
        if (leaves[leave] === DONE || !closeInnermost(leaves[leave], time)) continue;
        leaves[leave] = DONE;
        left--;
      }
    }
    let early = 0;
    for (let at = from; at < to; at++) {
      const row = order[at];
      if (records.kind(row) === Kind.enter) open.push(row);
      else if (records.kind(row) !== Kind.leave || records.a(row) !== NONE) continue;
      else if (open.length > 0) close(open.length - 1, time);
      else early++;
    }
    for (let leave = 0; leave < count; leave++) if (leaves[leave] !== DONE) closeAny(leaves[leave], time);
    for (; early > 0; early--) closeAny(NONE, time);
    if (open.length > MOST_OPEN) checkLimit('nested calls', open.length);
  }

  if (open.length === 0) return unmatched;
  let last = -Infinity;
  for (let row = 0; row < records.length; row++) {
    const kind = records.kind(row);
    if (kind !== Kind.leave) last = Math.max(last, kind === Kind.slice ? records.value(row) : records.time(row));
  }
  for (const row of open) records.setSlice(row, last, Flag.unfinished);
  return unmatched;
}
