import type { Records } from './records';

/** In nanoseconds. Writers round a start and a length each on its own, at worst to whole microseconds. */
const ROUNDING = 1000;
/** An overlap of more than this share of a slice is meant, however short it is. */
const MOST_SHARE = 0.01;

const lengthOf = (records: Records, row: number) => records.value(row) - records.time(row);
const isRounding = (overlap: number, length: number) => overlap <= ROUNDING && overlap <= MOST_SHARE * length;

/**
 * A slice ends after the innermost of the `open` ones, which are rows. If only rounding makes it so, this shortens
 * one of them by that much, and returns true:
 *
 *     caller  ────────────      before  ──────
 *     callee      ────────┄     after        ┄──────
 */
export function undoRounding(records: Records, open: number[], row: number): boolean {
  const [start, length] = [records.time(row), lengthOf(records, row)];
  const endAt = (slice: number, end: number) => records.setSlice(slice, end, records.c(slice));
  let depth = open.length;
  while (depth > 0 && isRounding(records.value(open[depth - 1]) - start, length)) depth--;
  const callerEnd = depth > 0 ? records.value(open[depth - 1]) : Infinity;
  if (depth < open.length && !isRounding(records.value(open[depth]) - start, lengthOf(records, open[depth])))
    return false;
  if (!isRounding(records.value(row) - callerEnd, length)) return false;
  for (const before of open.splice(depth)) endAt(before, start);
  endAt(row, Math.min(records.value(row), callerEnd));
  return true;
}
