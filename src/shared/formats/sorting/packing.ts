import { FREE_BITS, type Records } from './records';

// In the spill file, a record is its kind and tie, its `a`, and only those other words that it needs. Its free bits say
// which. That is two fifths of the bytes, and writing them is the dearest part of sorting.

const LATER = 32;
const ANY_TIME = 64;
const WHOLE_VALUE = 128;
const ANY_VALUE = 256;
const HAS_B = 512;
const HAS_C = 1024;

export const MOST_WORDS = 8;

/** Packs the records `rows[from]` to `rows[to - 1]`, and returns the position after them. */
export function pack(
  records: Records,
  rows: Int32Array,
  from: number,
  to: number,
  into: Int32Array,
  at: number,
): number {
  const { doubles, integers } = records;
  let previous = 0;
  for (let index = from; index < to; index++) {
    const row = rows[index];
    const time = doubles[4 * row];
    const value = doubles[4 * row + 1];
    const field = 8 * row;
    const first = at;
    let bits = integers[field + 4];
    into[at + 1] = integers[field + 5];
    at += 2;
    if (time !== previous) {
      const step = (time - previous) | 0;
      if (previous + step === time) {
        bits |= LATER;
        into[at++] = step;
      } else {
        bits |= ANY_TIME;
        into[at++] = integers[field];
        into[at++] = integers[field + 1];
      }
      previous = time;
    }
    if (value !== (value | 0)) {
      bits |= ANY_VALUE;
      into[at++] = integers[field + 2];
      into[at++] = integers[field + 3];
    } else if (value !== 0) {
      bits |= WHOLE_VALUE;
      into[at++] = value;
    }
    if (integers[field + 6] !== 0) {
      bits |= HAS_B;
      into[at++] = integers[field + 6];
    }
    if (integers[field + 7] !== 0) {
      bits |= HAS_C;
      into[at++] = integers[field + 7];
    }
    into[first] = bits;
  }
  return at;
}

/** Unpacks `count` records to the rows from `first` on. */
export function unpack(words: Int32Array, count: number, { doubles, integers }: Records, first: number): void {
  let time = 0;
  for (let row = first, at = 0; row < first + count; row++) {
    const field = 8 * row;
    const bits = words[at++];
    integers[field + 4] = bits & ~FREE_BITS;
    integers[field + 5] = words[at++];
    if (bits & LATER) time += words[at++];
    else if (bits & ANY_TIME) {
      integers[field] = words[at++];
      integers[field + 1] = words[at++];
      time = doubles[4 * row];
    }
    doubles[4 * row] = time;
    if (bits & ANY_VALUE) {
      integers[field + 2] = words[at++];
      integers[field + 3] = words[at++];
    } else doubles[4 * row + 1] = bits & WHOLE_VALUE ? words[at++] : 0;
    integers[field + 6] = bits & HAS_B ? words[at++] : 0;
    integers[field + 7] = bits & HAS_C ? words[at++] : 0;
  }
}
