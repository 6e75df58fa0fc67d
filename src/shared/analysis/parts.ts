import { clamp } from '../base/numbers';
import { firstAtLeast } from '../base/sorted';
import type { Trace } from '../index/trace';
import type { LocationIndex, Process, Rank } from '../trace/definitions';

/** Neighbouring ranks that one job works on. It may read the rows of any other. It can be empty. */
export interface Part {
  firstRank: Rank;
  endRank: Rank;
  processes: Process[];
  firstLocation: LocationIndex;
  endLocation: LocationIndex;
}

const EVENTS_PER_PART = 3e6;
const MOST_PARTS = 256;

/** It depends on the trace alone, so that every machine sums the same numbers in the same order. */
export const partCountOf = (events: number, ranks: number): number =>
  clamp(Math.ceil(events / EVENTS_PER_PART), 1, Math.max(1, Math.min(ranks, MOST_PARTS)));

export function allRanksOf({ definitions: { processes, locations } }: Trace): Part {
  return { firstRank: 0, endRank: processes.length, processes, firstLocation: 0, endLocation: locations.length };
}

const known = new WeakMap<Trace, Part[]>();

/** Cuts the ranks into parts with about equally many calls and messages. */
export function partsOf(trace: Trace, count: number): Part[] {
  let parts = known.get(trace);
  if (parts?.length === count) return parts;
  const { processes, locations } = trace.definitions;
  const tables = (['calls', 'sends', 'receives'] as const).map((name) => trace.firstRows(name));
  const starts = [...processes.map((process) => process.firstLocation), locations.length];
  const before = starts.map((location) => tables.reduce((rows, first) => rows + first[location], location));
  const cut = (part: number) =>
    part === count ? processes.length : firstAtLeast(before, (before[processes.length] * part) / count);
  parts = Array.from({ length: count }, (_, part) => {
    const [firstRank, endRank] = [cut(part), cut(part + 1)];
    const own = processes.slice(firstRank, endRank);
    return { firstRank, endRank, processes: own, firstLocation: starts[firstRank], endLocation: starts[endRank] };
  });
  known.set(trace, parts);
  return parts;
}

/** Where the rows of a part's locations begin in a table of all locations, and last where they end. */
export const firstRowsIn = ({ first }: { first: Int32Array }, part: Part): Int32Array =>
  first.subarray(part.firstLocation, part.endLocation + 1);

/** The locations `from` to `to - 1`, which are whole ranks. */
export interface Batch {
  from: LocationIndex;
  to: LocationIndex;
}

const BATCH_ROWS = 1 << 12;

/** Runs of a part's ranks with enough rows to be worth a copy, and few enough to stay in the processor's cache. */
export function* batchesIn({ first }: { first: Int32Array }, part: Part): Generator<Batch> {
  let from = part.firstLocation;
  for (const { firstLocation, locationCount } of part.processes) {
    const to = firstLocation + locationCount;
    if (first[to] - first[from] < BATCH_ROWS && to < part.endLocation) continue;
    yield { from, to };
    from = to;
  }
}
