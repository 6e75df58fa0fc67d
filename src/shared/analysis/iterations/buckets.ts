import { quantileInPlace } from '../../base/statistics';
import { NONE } from '../../trace/definitions';

interface Gathering {
  /** Without it, each key is a bucket. NONE leaves a key's rows out. */
  bucketOfKey?: Int32Array;
  /** Without `bucketOfKey`: the key of bucket 0. */
  firstKey?: number;
  /** By key: subtracted from its values. */
  less?: Float64Array;
  /** A larger bucket keeps an evenly spread sample of this many values. */
  most?: number;
}

/** Values gathered by key, for quantiles of many sets at once. Each bucket starts in the order of the rows. */
export class Buckets {
  readonly first: Int32Array;
  readonly values: Float64Array;
  /** How many rows each has, whether they were kept or not. */
  readonly sizes: Int32Array;

  /** Rows whose key is NONE are left out. */
  constructor(count: number, keys: Int32Array, values: ArrayLike<number>, gathering: Gathering = {}) {
    const { bucketOfKey, firstKey = 0, less, most = keys.length } = gathering;
    const bucketOf = (key: number) => (key === NONE ? NONE : bucketOfKey ? bucketOfKey[key] : key - firstKey);
    const sizes = new Int32Array(count);
    for (let row = 0; row < keys.length; row++) {
      const bucket = bucketOf(keys[row]);
      if (bucket !== NONE) sizes[bucket]++;
    }
    const first = new Int32Array(count + 1);
    for (let bucket = 0; bucket < count; bucket++) first[bucket + 1] = first[bucket] + Math.min(most, sizes[bucket]);

    const gathered = new Float64Array(first[count]);
    const next = first.slice();
    const due = new Int32Array(count);
    for (let row = 0; row < keys.length; row++) {
      const bucket = bucketOf(keys[row]);
      if (bucket === NONE) continue;
      due[bucket] += most;
      if (due[bucket] < sizes[bucket]) continue;
      due[bucket] = most < sizes[bucket] ? due[bucket] - sizes[bucket] : 0;
      gathered[next[bucket]++] = less ? values[row] - less[keys[row]] : values[row];
    }
    this.first = first;
    this.values = gathered;
    this.sizes = sizes;
  }

  quantile(bucket: number, share: number): number {
    return quantileInPlace(this.values, share, this.first[bucket], this.first[bucket + 1]);
  }
}

/** The number that a key has in `ids`. New keys get the next one. */
export function idOf(ids: Map<number, number>, key: number): number {
  let id = ids.get(key);
  if (id === undefined) {
    id = ids.size;
    ids.set(key, id);
  }
  return id;
}
