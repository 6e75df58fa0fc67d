/** The first index in [from, to) whose value is at least `value`, or `to`. */
export function firstAtLeast(sorted: ArrayLike<number>, value: number, from = 0, to = sorted.length): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (sorted[middle] < value) from = middle + 1;
    else to = middle;
  }
  return from;
}

/** The first index in [from, to) whose value is above `value`, or `to`. */
export function firstAbove(sorted: ArrayLike<number>, value: number, from = 0, to = sorted.length): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (sorted[middle] <= value) from = middle + 1;
    else to = middle;
  }
  return from;
}

const FIRST_STRIDE = 8;

/**
 * The last index in [from, to) whose value is at most `value`, or `from - 1`. It searches outwards from `hint`, so it
 * takes a few steps when consecutive searches are close, as they are in a sweep through time.
 */
export function lastAtMost(sorted: Float64Array, value: number, hint: number, from: number, to: number): number {
  let low = Math.max(from - 1, Math.min(hint, to - 1));
  let span = FIRST_STRIDE;
  if (low >= from && sorted[low] > value) {
    for (low -= span; low >= from && sorted[low] > value; low -= span) span <<= 1;
    if (low < from) {
      span -= from - 1 - low;
      low = from - 1;
    }
  } else {
    for (; low + span < to && sorted[low + span] <= value; span <<= 1) low += span;
    span = Math.min(span, to - low);
  }
  // The processor cannot guess which half it is in, so arithmetic is quicker than a branch.
  for (let half = span >> 1; half > 0; half = span >> 1) {
    low += half & (0 - +(sorted[low + half] <= value));
    span -= half;
  }
  return low;
}
