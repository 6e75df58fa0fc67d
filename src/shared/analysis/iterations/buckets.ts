import { quantileInPlace } from '../../base/statistics';
import { NONE } from '../../trace/definitions';

interface Gathering {
  /** The key of bucket 0. */
  firstKey?: number;
  /** A larger bucket keeps an evenly spread sample of this many values. */
  most?: number;
  /** Room for the values, which the caller uses again and again. */
  into?: Float64Array;
}

/** Values gathered by key, for quantiles of many sets at once. Each bucket starts in the order of the rows. */
export class Buckets {
  readonly first: Int32Array;
  readonly values: Float64Array;
  /** How many rows each has, whether they were kept or not. */
  readonly sizes: Int32Array;

  /** Rows whose key is NONE are left out. */
  constructor(count: number, keys: Int32Array, values: ArrayLike<number>, gathering: Gathering = {}) {
    const { firstKey = 0, most = keys.length, into } = gathering;
    const sizes = new Int32Array(count);
    for (let row = 0; row < keys.length; row++) if (keys[row] !== NONE) sizes[keys[row] - firstKey]++;
    const first = new Int32Array(count + 1);
    for (let bucket = 0; bucket < count; bucket++) first[bucket + 1] = first[bucket] + Math.min(most, sizes[bucket]);

    const gathered = into ?? new Float64Array(first[count]);
    const next = first.slice();
    const due = new Int32Array(count);
    for (let row = 0; row < keys.length; row++) {
      const bucket = keys[row] - firstKey;
      if (keys[row] !== NONE && isSampled(due, bucket, most, sizes[bucket])) gathered[next[bucket]++] = values[row];
    }
    this.first = first;
    this.values = gathered;
    this.sizes = sizes;
  }

  quantile(bucket: number, share: number): number {
    return quantileInPlace(this.values, share, this.first[bucket], this.first[bucket + 1]);
  }
}

/**
 * Whether a set's next row is one of `most` that are spread evenly over its `size`. After `n` rows, `due[set]` is
 * `n * most % size`.
 */
export function isSampled(due: Int32Array, set: number, most: number, size: number): boolean {
  if (size <= most) return true;
  due[set] += most;
  if (due[set] < size) return false;
  due[set] -= size;
  return true;
}
