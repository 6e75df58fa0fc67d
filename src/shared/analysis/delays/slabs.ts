import { clamp } from '../../base/numbers';
import type { Trace } from '../../index/trace';
import type { Ticks } from '../../trace/definitions';
import { partCountOf } from '../parts';
import type { Waits } from '../waits/waits';

const MOST_PAGES_PER_LOCATION = 64;
const PAGES_AT_ONCE = 4;
const SAMPLES_PER_SLAB = 16;

/** A small slab stays in the processor's cache, but each part's share of it has to be worth a read. */
const usualWaitsPerSlab = ({ events, definitions }: Trace) =>
  clamp(2048 * partCountOf(events, definitions.processes.length), 1 << 17, 1 << 19);

function mostPagesOfLocation(trace: Trace): number {
  return trace.definitions.locations.reduce((most, _, location) => {
    const { first, end } = trace.pagesOf(location, 'steps');
    return Math.max(most, end - first);
  }, 0);
}

/** Slab `s` holds the waits that end after `bounds[s]`, up to `bounds[s + 1]`. A part works on `atOnce` slabs together. */
export interface Slabs {
  bounds: Ticks[];
  atOnce: number;
}

/** `pagesAtOnce` is how many pages of steps a location may have in the slabs that a part works on together. */
export interface SlabSizes {
  waitsPerSlab?: number;
  pagesAtOnce?: number;
}

/** Cuts the run into slabs of time with about equally many waits, and few steps on each location. */
export function slabsOf(
  trace: Trace,
  waits: Waits,
  { waitsPerSlab = usualWaitsPerSlab(trace), pagesAtOnce = PAGES_AT_ONCE }: SlabSizes,
): Slabs {
  const pages = mostPagesOfLocation(trace);
  const slabs = Math.ceil(
    Math.min(waits.length, Math.max(waits.length / waitsPerSlab, pages / MOST_PAGES_PER_LOCATION)),
  );
  if (slabs < 2) return { bounds: [-Infinity, Infinity], atOnce: 1 };
  // The golden ratio keeps the samples from falling on the same iteration of every rank.
  const rows = Float64Array.from({ length: slabs * SAMPLES_PER_SLAB }, (_, index) =>
    Math.floor(((index * 0.6180339887) % 1) * waits.length),
  );
  const ends = rows
    .sort()
    .map((row) => waits.end.get(row))
    .sort();
  const cuts = Array.from({ length: slabs - 1 }, (_, slab) => ends[(slab + 1) * SAMPLES_PER_SLAB]);
  return { bounds: [-Infinity, ...cuts, Infinity], atOnce: Math.max(1, Math.floor((slabs * pagesAtOnce) / pages)) };
}
