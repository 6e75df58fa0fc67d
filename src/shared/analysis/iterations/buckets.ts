import { quantileInPlace } from '../../statistics';
import { NONE } from '../../trace/definitions';

/** Values gathered by key, for quantiles of many sets at once. Each bucket starts in the order of the rows. */
export class Buckets {
  readonly first: Int32Array;
  readonly values: Float64Array;

  /** Rows go to the bucket of their key, or to `bucketOfKey[key]`. NONE in either leaves a row out. */
  constructor(count: number, keys: Int32Array, values: ArrayLike<number>, bucketOfKey?: Int32Array) {
    const bucketOf = bucketOfKey ?? new Int32Array(count).map((_, key) => key);
    const next = new Int32Array(count + 1);
    for (let row = 0; row < keys.length; row++)
      if (keys[row] !== NONE && bucketOf[keys[row]] !== NONE) next[bucketOf[keys[row]] + 1]++;
    for (let bucket = 0; bucket < count; bucket++) next[bucket + 1] += next[bucket];
    this.first = next.slice();
    const gathered = new Float64Array(next[count]);
    for (let row = 0; row < keys.length; row++)
      if (keys[row] !== NONE && bucketOf[keys[row]] !== NONE) gathered[next[bucketOf[keys[row]]]++] = values[row];
    this.values = gathered;
  }

  size(bucket: number): number {
    return this.first[bucket + 1] - this.first[bucket];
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
