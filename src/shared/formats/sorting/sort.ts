import type { Records } from './records';

const RUN = 16;

/**
 * The order of `keys[0]`, `keys[stride]`…, with equal keys as they came. Traces are nearly sorted, so this merge
 * sort moves only the parts of two runs that overlap.
 */
export function sortedOrder(keys: Float64Array, length: number, stride = 1): Int32Array {
  const order = new Int32Array(length);
  for (let row = 0; row < length; row++) {
    const key = keys[row * stride];
    let to = row;
    for (; to % RUN > 0 && keys[order[to - 1] * stride] > key; to--) order[to] = order[to - 1];
    order[to] = row;
  }
  const spare = new Int32Array(length);
  for (let width = RUN; width < length; width *= 2) {
    for (let middle = width; middle < length; middle += 2 * width) {
      const end = Math.min(middle + width, length);
      const least = keys[order[middle] * stride];
      let to = middle;
      let left = 0;
      while (to > middle - width && keys[order[to - 1] * stride] > least) spare[left++] = order[--to];
      for (let right = middle; left > 0; to++) {
        const takesRight = right < end && keys[order[right] * stride] < keys[spare[left - 1] * stride];
        order[to] = takesRight ? order[right++] : spare[--left];
      }
    }
  }
  return order;
}

export const orderByTime = (records: Records): Int32Array => sortedOrder(records.doubles, records.length, 4);

/** The position after the last record that has the same time as the one at `from`. */
export function endOfTie(records: Records, order: Int32Array, from: number): number {
  const time = records.time(order[from]);
  let to = from + 1;
  while (to < order.length && records.time(order[to]) === time) to++;
  return to;
}

/** Stable. */
export function sortPart(order: Int32Array, from: number, to: number, compare: (a: number, b: number) => number): void {
  if (to - from > 4 * RUN) {
    // A plain array's sort makes use of the parts that are in order, where a typed array's cannot.
    const part: number[] = [];
    for (let at = from; at < to; at++) part.push(order[at]);
    part.sort((a, b) => compare(a, b) || a - b);
    order.set(part, from);
    return;
  }
  for (let next = from + 1; next < to; next++) {
    const row = order[next];
    let at = next;
    for (; at > from && compare(order[at - 1], row) > 0; at--) order[at] = order[at - 1];
    order[at] = row;
  }
}

export function orderByTimeAndTie(records: Records): Int32Array {
  const order = orderByTime(records);
  const byTie = (a: number, b: number) => records.tie(a) - records.tie(b);
  for (let from = 0, to = 0; from < order.length; from = to) {
    to = endOfTie(records, order, from);
    if (to - from > 1) sortPart(order, from, to, byTie);
  }
  return order;
}
