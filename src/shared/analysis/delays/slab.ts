import { sumOf } from '../../base/lists';
import type { Ticks } from '../../trace/definitions';
import { allocateTable, type Table } from '../../trace/table';
import { sharedRows } from '../matching/rows';
import type { StepPages } from '../step-pages';
import type { Waits } from '../waits/waits';

/**
 * `delay` sums the wait's excesses, which are rows `firstExcess` to `endExcess - 1`. Where there was no room for
 * them, `firstExcess` is NONE. The factors turn an excess into its costs.
 */
const comparedSchema = {
  wait: 'i32',
  firstWait: 'i32',
  endWait: 'i32',
  firstExcess: 'i32',
  endExcess: 'i32',
  delay: 'f64',
  shortFactor: 'f64',
  longFactor: 'f64',
  idleFactor: 'f64',
} as const;
export const excessSchema = { path: 'i32', ticks: 'f64' } as const;

export type Excesses = Table<typeof excessSchema>;

const USUAL_EXCESSES = 1 << 23;
const MOST_PAGES_PER_LOCATION = 24;
const SAMPLES_PER_SLAB = 16;

/** Times that cut the run into slabs with equally many waits, latest first, so that a slab's data stays small. */
export function slabStarts(waits: Waits, pages: StepPages): Ticks[] {
  const steps = sumOf(pages.stepCounts);
  const mostPages = pages.stepCounts.reduce((most, _, at) => Math.max(most, pages.first[at + 1] - pages.first[at]), 0);
  const excesses = Math.min(waits.length * pages.trace.callTree.length, steps) / 2;
  const slabs = Math.ceil(
    Math.min(waits.length, Math.max(excesses / USUAL_EXCESSES, mostPages / MOST_PAGES_PER_LOCATION)),
  );
  // The golden ratio keeps the samples from falling on the same iteration of every rank.
  const sample = (_: unknown, index: number) => waits.end.get(Math.floor(((index * 0.6180339887) % 1) * waits.length));
  const ends = Float64Array.from({ length: slabs * SAMPLES_PER_SLAB }, sample).sort();
  return Array.from({ length: slabs }, (_, slab) => (slab > 0 ? ends[slab * SAMPLES_PER_SLAB] : -Infinity)).reverse();
}

/** The waits that end in one slab of time, each compared with its cause. All of it is in shared memory. */
export interface Slab {
  /** A location's rows of `waits` begin at `from[l]`, and its rows of `compared` are `first[l]` to `first[l + 1] - 1`. */
  from: Int32Array;
  first: Int32Array;
  compared: Table<typeof comparedSchema>;
  excesses: Excesses;
  /** Its one number counts the pieces of `excesses` that threads have taken. */
  piecesTaken: Int32Array;
}

/** With room for the largest slab. It starts after all waits. Only the pages that come to be written take memory. */
export function allocateSlab(waits: Waits, starts: Ticks[], paths: number, mostExcesses = 2 * USUAL_EXCESSES): Slab {
  const from = sharedRows(waits.first.length - 1);
  const bounds = { from, first: sharedRows(waits.first.length).fill(0) };
  from.set(waits.first.subarray(1));
  const rows = starts.reduce((most, start) => Math.max(most, moveBack(bounds, waits, start)), 0);
  from.set(waits.first.subarray(1));
  return {
    ...bounds,
    compared: allocateTable(comparedSchema, rows, SharedArrayBuffer),
    excesses: allocateTable(
      excessSchema,
      Math.min(2 * rows * paths + 4 * pieceSize(paths), mostExcesses),
      SharedArrayBuffer,
    ),
    piecesTaken: sharedRows(1),
  };
}

/** Moves to the waits that end after `start`, and before those of the slab so far. Returns their number. */
export function moveBack({ from, first }: Pick<Slab, 'from' | 'first'>, waits: Waits, start: Ticks): number {
  for (let location = 0; location < from.length; location++) {
    const to = from[location];
    from[location] = waits.end.firstAbove(start, waits.first[location], to);
    first[location + 1] = first[location] + to - from[location];
  }
  return first[from.length];
}

/** A thread takes this many rows of `excesses` at a time, so that few are wasted at the end of a piece. */
export const pieceSize = (paths: number) => Math.max(1 << 12, 4 * paths);
