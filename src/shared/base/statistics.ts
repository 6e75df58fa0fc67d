import { sumOf } from './lists';

// The processor cannot guess on which side of a pivot a value is, so these two swap every value and do not branch.

/** Moves the values in [from, to) that are below `pivot` to the front, and returns where they end. */
function moveLower(values: Float64Array, pivot: number, from: number, to: number): number {
  let end = from;
  for (let index = from; index < to; index++) {
    const value = values[index];
    values[index] = values[end];
    values[end] = value;
    end += +(value < pivot);
  }
  return end;
}

/** The same for the values that are not above it. */
function moveUpTo(values: Float64Array, pivot: number, from: number, to: number): number {
  let end = from;
  for (let index = from; index < to; index++) {
    const value = values[index];
    values[index] = values[end];
    values[end] = value;
    end += 1 - +(value > pivot);
  }
  return end;
}

/** Moves the value of rank `k` to index `k`, with nothing larger before it and nothing smaller after it. */
function select(values: Float64Array, k: number, from: number, to: number): void {
  // Pivots are taken at scattered places, because traces are full of sorted and periodic runs.
  for (let scatter = 1; to - from > 1; ) {
    scatter = (Math.imul(scatter, 1664525) + 1013904223) | 0;
    const pivot = values[from + ((scatter >>> 1) % (to - from))];
    const lower = moveLower(values, pivot, from, to);
    if (k < lower) to = lower;
    else if (lower > from) from = lower;
    else {
      // The pivot is the least, and many may equal it.
      from = moveUpTo(values, pivot, from, to);
      if (k < from) return;
    }
  }
}

/** The quantile of the values in [from, to), interpolated, or NaN if there are none. It reorders them, in linear time. */
export function quantileInPlace(values: Float64Array, share: number, from = 0, to = values.length): number {
  if (from >= to) return Number.NaN;
  const position = (to - from - 1) * share;
  const below = from + Math.floor(position);
  select(values, below, from, to);
  const fraction = position % 1;
  if (fraction === 0) return values[below];
  let next = Infinity;
  for (let index = below + 1; index < to; index++) if (values[index] < next) next = values[index];
  return values[below] + fraction * (next - values[below]);
}

export function quantile(values: ArrayLike<number>, share: number): number {
  return quantileInPlace(new Float64Array(values), share);
}

export function meanOf(values: ArrayLike<number>): number {
  return sumOf(values) / values.length;
}

export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}

const MOST_POINTS = 128;

/**
 * The Theil–Sen slope: the median of the slopes between pairs of points, which outliers hardly move. It is NaN
 * without two different `x`. Of a long series it pairs evenly spaced points only.
 */
export function theilSenSlope(x: ArrayLike<number>, y: ArrayLike<number>): number {
  const stride = Math.ceil(x.length / MOST_POINTS);
  const slopes: number[] = [];
  for (let a = 0; a < x.length; a += stride)
    for (let b = a + stride; b < x.length; b += stride) if (x[a] !== x[b]) slopes.push((y[b] - y[a]) / (x[b] - x[a]));
  return median(slopes);
}
