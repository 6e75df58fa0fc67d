import { NONE } from '../../trace/definitions';
import type { Groups } from '../matching/rows';

/** Groups rows by a key below `keys`, leaving out those with NONE. Within a group they keep their order. */
export function groupByKey(length: number, keys: number, keyOf: (row: number) => number): Groups {
  const first = new Int32Array(keys + 1);
  for (let row = 0; row < length; row++) if (keyOf(row) !== NONE) first[keyOf(row) + 1]++;
  for (let key = 0; key < keys; key++) first[key + 1] += first[key];
  const next = first.slice();
  const rows = new Int32Array(first[keys]);
  for (let row = 0; row < length; row++) if (keyOf(row) !== NONE) rows[next[keyOf(row)]++] = row;
  return { first, rows };
}
