/**
 * The last index in [from, to) whose value is at most `value`, or `from - 1`. It searches outwards from `hint`, so it
 * takes a few steps when consecutive searches are close, as they are in a sweep through time.
 */
export function lastAtMost(sorted: Float64Array, value: number, hint: number, from: number, to: number): number {
  let low = Math.max(from - 1, Math.min(hint, to - 1));
  let high = low + 1;
  for (let stride = 1; low >= from && sorted[low] > value; stride *= 2) {
    high = low;
    low = Math.max(from - 1, low - stride);
  }
  for (let stride = 1; high < to && sorted[high] <= value; stride *= 2) {
    low = high;
    high = Math.min(to, high + stride);
  }
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= value) low = middle;
    else high = middle;
  }
  return low;
}
