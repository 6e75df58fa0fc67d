import type { LocationIndex, Rank } from '../../trace/definitions';

/** A way to find iterations. Where it can find none, it is the reason instead. Boundaries are valid until the next `find`. */
export type IterationFinder =
  string | { marker: string; find(rank: Rank): { location: LocationIndex; boundaries: Float64Array } | null };
