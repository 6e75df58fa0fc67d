import { ranksIn } from '../../../shared/query/buckets';
import type { Definitions, LocationIndex, Rank } from '../../../shared/trace/definitions';
import { rankNumber } from '../../../shared/trace/rank-numbers';
import { groups } from '../../../shared/view/palette';

export interface SystemRow {
  key: string;
  name: string;
  kind: string;
  ranks: Rank[];
  /** Set for a thread or stream. */
  location?: LocationIndex;
  /** By group, summed over all below. */
  seconds: Float64Array;
  children: SystemRow[];
}

/** The trace's own hierarchy, down to the shown ranks and their threads. `seconds` is the result of `groupTimes`. */
export function systemRows(definitions: Definitions, shown: Rank[] | null, seconds: Float64Array): SystemRow[] {
  const { system, processes, locations } = definitions;
  const newRow = (key: string, name: string, kind: string): SystemRow => ({
    key,
    name,
    kind,
    ranks: [],
    seconds: new Float64Array(groups.length),
    children: [],
  });
  const addSeconds = (row: SystemRow, part: SystemRow) => {
    for (const group of groups.keys()) row.seconds[group] += part.seconds[group];
  };

  const roots: SystemRow[] = [];
  const places = new Map<number, SystemRow>();
  for (const rank of ranksIn(definitions, { ranks: shown })) {
    const { node, firstLocation, locationCount } = processes[rank];
    const row = { ...newRow(`rank ${rank}`, `Rank ${rankNumber(definitions, rank)}`, 'process'), ranks: [rank] };
    for (let location = firstLocation; location < firstLocation + locationCount; location++) {
      const { name, kind } = locations[location];
      const own = seconds.subarray(location * groups.length, (location + 1) * groups.length);
      const thread = {
        key: `location ${location}`,
        name,
        kind,
        ranks: row.ranks,
        location,
        seconds: own,
        children: [],
      };
      addSeconds(row, thread);
      if (locationCount > 1) row.children.push(thread);
    }

    let orphan: SystemRow | null = row;
    // A damaged file's hierarchy may be a circle.
    for (let above = node; above in system && places.get(above)?.ranks.at(-1) !== rank; above = system[above].parent) {
      const known = places.get(above);
      const place = known ?? newRow(`place ${above}`, system[above].name, system[above].kind);
      places.set(above, place);
      place.ranks.push(rank);
      addSeconds(place, row);
      if (orphan) place.children.push(orphan);
      orphan = known ? null : place;
    }
    if (orphan) roots.push(orphan);
  }
  return roots;
}
