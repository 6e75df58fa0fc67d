import type { Definitions, LocationIndex, Rank, TimeRange } from '../trace/definitions';

/** The part of a trace that a query is about. The window passes its visible range and its rank filter. */
export interface Scope {
  /** The whole run if missing. */
  range?: TimeRange;
  /** All ranks if missing or null. */
  ranks?: Rank[] | null;
}

export function locationsIn({ processes, locations }: Definitions, { ranks }: Scope): LocationIndex[] {
  if (!ranks) return locations.map((_, location) => location);
  return ranks.flatMap((rank) => {
    const process = processes[rank];
    return process ? Array.from({ length: process.locationCount }, (_, thread) => process.firstLocation + thread) : [];
  });
}
