import type { Trace } from '../../index/trace';
import type { Ticks } from '../../trace/definitions';
import type { Waits } from '../waits/waits';

const MOST_PAGES_PER_LOCATION = 24;
const SAMPLES_PER_SLAB = 16;

function mostPagesOfLocation(trace: Trace): number {
  return trace.definitions.locations.reduce((most, _, location) => {
    const { first, end } = trace.pagesOf(location, 'steps');
    return Math.max(most, end - first);
  }, 0);
}

/**
 * Cuts the run into slabs of time with about equally many waits, and few steps on each location. Slab `s` holds the
 * waits that end after `bounds[s]`, up to `bounds[s + 1]`.
 */
export function slabBounds(trace: Trace, waits: Waits, waitsPerSlab: number): Ticks[] {
  const wanted = Math.max(waits.length / waitsPerSlab, mostPagesOfLocation(trace) / MOST_PAGES_PER_LOCATION);
  const slabs = Math.ceil(Math.min(waits.length, wanted));
  if (slabs < 2) return [-Infinity, Infinity];
  // The golden ratio keeps the samples from falling on the same iteration of every rank.
  const rows = Float64Array.from({ length: slabs * SAMPLES_PER_SLAB }, (_, index) =>
    Math.floor(((index * 0.6180339887) % 1) * waits.length),
  );
  const ends = rows
    .sort()
    .map((row) => waits.end.get(row))
    .sort();
  return [-Infinity, ...Array.from({ length: slabs - 1 }, (_, slab) => ends[(slab + 1) * SAMPLES_PER_SLAB]), Infinity];
}
