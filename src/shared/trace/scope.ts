import type { Definitions, LocationIndex, Rank, TimeRange } from './definitions';
import { holdsAnnotations } from './devices';

/** The part of a trace that a query is about. The window passes its visible range and its rank filter. */
export interface Scope {
  /** The whole run if missing. */
  range?: TimeRange;
  /** All ranks if missing or null. */
  ranks?: Rank[] | null;
}

/** The locations whose time counts. A device's copy of an annotation is no second call. */
export function locationsIn(definitions: Definitions, scope: Scope): LocationIndex[] {
  return allLocationsIn(definitions, scope).filter((location) => !holdsAnnotations(definitions, location));
}

export function allLocationsIn({ processes, locations }: Definitions, { ranks }: Scope): LocationIndex[] {
  if (!ranks) return locations.map((_, location) => location);
  return ranks.flatMap((rank) => {
    const process = processes[rank];
    return process ? Array.from({ length: process.locationCount }, (_, thread) => process.firstLocation + thread) : [];
  });
}

/** By rank, 1 for those listed. */
export function rankMask({ processes }: Definitions, ranks: Rank[] | null): Uint8Array {
  const mask = new Uint8Array(processes.length).fill(ranks ? 0 : 1);
  for (const rank of ranks ?? []) mask[rank] = 1;
  return mask;
}
