import type { LocationIndex, Rank, Ticks } from '../../trace/definitions';

/** A way to find iterations. Where it can find none, it is the reason instead. */
export type IterationFinder =
  string | { marker: string; find(rank: Rank): { location: LocationIndex; boundaries: Ticks[] } | null };
