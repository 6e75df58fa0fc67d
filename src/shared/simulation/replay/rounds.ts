import { locationOfRow } from '../../analysis/matching/rows';
import { maxBy, sumOf } from '../../base/lists';
import { firstAtLeast } from '../../base/sorted';
import type { PathIndex } from '../../trace/call-tree';
import { type LocationIndex, NONE } from '../../trace/definitions';
import type { Workload } from './workload';

/**
 * Cuts the tracks of a pool of locations at the points of the program that all of them pass, so that what lies between
 * two such points can be compared:
 *
 *     rank 0   | solve | write ............ | MPI_Barrier |
 *     rank 1   | solve |                    | MPI_Barrier |
 *     round        0             1                 2
 */
export interface Rounds {
  pool: LocationIndex[];
  count: number;
  /** By member: the row of its track at which each round begins, and last the track's length. */
  firstRows: Int32Array[];
  /** By round: the same number, counted from 0, for all that lie between the same two points and before the same call. */
  site: Int32Array;
  /** By site: the next call into a runtime that all members make, as a shared path, or NONE at the end of the run. */
  callOfSite: PathIndex[];
  /** By round: the round at whose end that call begins. */
  lastBeforeCall: Int32Array;
}

/** By member: the rows at which it passes a point, and for each point what identifies its place in the program. */
interface Points {
  rows: ArrayLike<number>[];
  places: number[];
}

/** Each attempt gives up the calls whose order differs. More than a few mean that the members do different things. */
const MOST_ATTEMPTS = 6;

/** The enters and leaves of the call paths that all members call equally often, and in the same order. */
function commonCalls(workload: Workload, pool: LocationIndex[]): Points {
  const { shared } = workload;
  // Twice the path for its enter, and one more for its leave.
  const placesOf = pool.map((location) => {
    const { path } = workload.track(location);
    const places = new Int32Array(path.length);
    for (let row = 1; row < path.length; row++)
      places[row] = path[row] > path[row - 1] ? 2 * shared[path[row]] : 2 * shared[path[row - 1]] + 1;
    return places;
  });
  const countsOf = (places: Int32Array, counts: Int32Array) => {
    counts.fill(0);
    for (let row = 1; row < places.length; row++) counts[places[row]]++;
    return counts;
  };
  const counts = countsOf(placesOf[0], new Int32Array(2 * shared.length));
  let common = [...counts.keys()].filter((place) => counts[place] > 0);
  const others = new Int32Array(counts.length);
  for (const places of placesOf.slice(1)) {
    countsOf(places, others);
    common = common.filter((place) => others[place] === counts[place]);
  }
  const isCommon = new Uint8Array(counts.length);
  for (const place of common) isCommon[place] = 1;

  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const count = sumOf(counts, (own, place) => own * isCommon[place]);
    const all = new Int32Array(count * pool.length);
    const rows = placesOf.map((places, member) => {
      for (let row = 1, at = member * count; row < places.length; row++) if (isCommon[places[row]]) all[at++] = row;
      return all.subarray(member * count, (member + 1) * count);
    });
    const places = Array.from(rows[0], (row) => placesOf[0][row]);
    const clashes = rows.flatMap((own, member) => {
      const point = own.findIndex((row, index) => placesOf[member][row] !== places[index]);
      return point < 0 ? [] : [places[point], placesOf[member][own[point]]];
    });
    if (clashes.length === 0) return { rows, places };
    // Where ranks run a function in turns between barriers, it is the barriers that they have in common.
    const ofWork = clashes.filter((place) => workload.isWork[place >> 1]);
    for (const place of ofWork.length > 0 ? ofWork : clashes) isCommon[place] = isCommon[place ^ 1] = 0;
  }
  return { rows: pool.map(() => []), places: [] };
}

/** The enters and leaves of the collectives that all members take part in. They hold in a trace that was cut, too. */
function commonCollectives(workload: Workload, pool: LocationIndex[]): Points {
  const { calls, collectives, instances, instanceOfCollective } = workload.communication;
  const points = { rows: pool.map((): number[] => []), places: [] as number[] };
  const memberOf = new Map(pool.map((location, member) => [location, member]));
  const tracks = pool.map((location) => workload.track(location));
  for (let own = collectives.first[pool[0]]; own < collectives.first[pool[0] + 1]; own++) {
    const instance = instanceOfCollective.get(own);
    if (instance === NONE || collectives.call.get(own) === NONE) continue;
    const rows = instances.membersOf(instance).filter((row) => memberOf.has(locationOfRow(collectives, row)));
    if (rows.length !== pool.length) continue;
    for (const [edge, time] of [collectives.posted, collectives.time].entries()) {
      points.places.push(2 * calls.path.get(collectives.call.get(own)) + edge);
      for (const row of rows) {
        const member = memberOf.get(locationOfRow(collectives, row)) as number;
        const before = points.rows[member].at(-1) ?? 0;
        points.rows[member].push(firstAtLeast(tracks[member].start, time.get(row), before));
      }
    }
  }
  return points;
}

export function roundsOf(workload: Workload, pool: LocationIndex[]): Rounds {
  const { rows, places } = maxBy(
    [commonCalls(workload, pool), commonCollectives(workload, pool)],
    (points) => points.places.length,
  );
  const sites = new Map<string, number>();
  const callOfSite: PathIndex[] = [];
  const site = new Int32Array(places.length + 1);
  const lastBeforeCall = new Int32Array(site.length);
  for (let round = places.length, call = NONE, last = round; round >= 0; round--) {
    if (places[round] % 2 === 0 && !workload.isWork[places[round] / 2]) [call, last] = [places[round] / 2, round];
    lastBeforeCall[round] = last;
    const key = `${places[round - 1]} ${places[round]} ${call}`;
    if (!sites.has(key)) sites.set(key, callOfSite.push(call) - 1);
    site[round] = sites.get(key) as number;
  }
  const allFirstRows = new Int32Array(pool.length * (site.length + 1));
  return {
    pool,
    count: site.length,
    firstRows: rows.map((own, member) => {
      const first = allFirstRows.subarray(member * (site.length + 1), (member + 1) * (site.length + 1));
      first.set(own, 1);
      first[site.length] = workload.track(pool[member]).length;
      return first;
    }),
    site,
    callOfSite,
    lastBeforeCall,
  };
}
