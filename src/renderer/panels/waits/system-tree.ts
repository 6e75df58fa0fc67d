import type { Placement } from '../../../shared/analysis/waits/placement';
import { grouped, sumOf } from '../../../shared/base/lists';
import type { LocationShare } from '../../../shared/query/waits/wait-breakdown';
import type { Definitions } from '../../../shared/trace/definitions';
import { rankNumber } from '../../../shared/trace/rank-numbers';

export interface SystemRow {
  key: string;
  name: string;
  seconds: number;
  /** The location below it with the longest instance, or else with the most time. */
  worst: LocationShare;
  children: SystemRow[];
}

const longestOf = ({ longest }: LocationShare) => (longest ? longest.to - longest.from : 0);

function parentOf(key: string, name: string, children: SystemRow[]): SystemRow {
  const worst = children
    .map((child) => child.worst)
    .reduce((a, b) => ((longestOf(b) - longestOf(a) || b.seconds - a.seconds) > 0 ? b : a));
  return { key, name, seconds: sumOf(children, (child) => child.seconds), worst, children };
}

/** Machines, nodes, ranks and threads. A level with a single entry is left out. */
export function systemTree(
  { locations, processes, system }: Definitions,
  placement: Placement | null,
  shares: LocationShare[],
): SystemRow[] {
  const rankOf = (row: SystemRow) => locations[row.worst.location].rank;
  const gather = (rows: SystemRow[], keyOf: (row: SystemRow) => number) =>
    [...grouped(rows.keys(), (index) => keyOf(rows[index]))].map(
      ([key, indexes]) => [key, indexes.map((index) => rows[index])] as const,
    );

  const threads = shares.map((worst) => ({
    key: `location ${worst.location}`,
    name: locations[worst.location].name,
    seconds: worst.seconds,
    worst,
    children: [],
  }));
  let rows = gather(threads, rankOf).map(([rank, own]) => ({
    ...parentOf(`rank ${rank}`, `Rank ${rankNumber({ processes }, rank)}`, own),
    children: own.length > 1 ? own : [],
  }));
  for (const [level, places] of Object.entries<number[]>({ ...placement })) {
    const groups = gather(rows, (row) => places[rankOf(row)]);
    if (groups.length > 1)
      rows = groups.map(([place, own]) => parentOf(`${level} ${place}`, system[place]?.name ?? 'Unnamed', own));
  }
  return rows;
}
