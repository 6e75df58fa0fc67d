import { firstAbove } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { NONE, type Rank, type Ticks } from '../../trace/definitions';
import type { DoubleColumn } from '../../trace/paged-column';
import type { CollectiveIndex } from '../../trace/tables';
import type { Communication, Tables } from '../matching/communication';
import { gridNeighbours } from '../matching/grid-neighbours';
import { NEIGHBOURS } from '../matching/infer-collectives';
import { ranksOfRows } from '../matching/rows';
import { CLOCK_SLACK, releases, SHORTEST_WAIT_SECONDS } from './evidence';

/** Among many ranks, one always enters just before another leaves. So a stay must also be this many transfers long. */
const LEAST_STAY_PER_TRANSFER = 2;

/** Another member that entered before this time may have let the given one go, allowing for the error of the clocks. */
export function latestEntryFor({ posted, time }: Tables['collectives'], row: CollectiveIndex): Ticks {
  return time.get(row) + CLOCK_SLACK * (time.get(row) - posted.get(row));
}

/**
 * By row of `collectives`: the member that it was held up by, beyond the one that MPI says it `needed`, or NONE. The
 * trace does not record how the library moved the data, so the times must show it:
 *
 *     this member     enter ░░░░░░░░░░░░░░░░░░── leave
 *     late member                       enter ──── leave
 *
 * The late member is the last to enter before this one leaves. That is no chance if nobody left before it came, or if
 * it is the root or a neighbour in the grid. Otherwise this member must have stayed far longer than the data takes,
 * and have left sooner after that entry than it had waited for it.
 */
export function findLateMembers(
  { definitions }: Trace,
  { calls, collectives, instances }: Communication,
  needed: Int32Array,
  isConcerned: (row: CollectiveIndex) => boolean,
): Int32Array {
  const { posted, time, call, root, operation } = collectives;
  const late = new Int32Array(collectives.length).fill(NONE);
  const shortest = SHORTEST_WAIT_SECONDS * definitions.ticksPerSecond;
  const neighbours = operation.includes(NEIGHBOURS) ? gridNeighbours(definitions) : [];
  const rankOf = ranksOfRows(collectives, definitions);
  const freeAt = (row: CollectiveIndex): Ticks =>
    Math.max(calls.enter.get(call.get(row)), needed[row] === NONE ? -Infinity : posted.get(needed[row]));
  const stays = (row: CollectiveIndex) => call.get(row) !== NONE && time.get(row) - freeAt(row) > shortest;
  const book = (row: CollectiveIndex, member: CollectiveIndex) => {
    if (member !== NONE && posted.get(member) - freeAt(row) > shortest) late[row] = member;
  };
  /** Of members that entered together, the lowest counts as the last. */
  const inOrderOfEntry = (a: CollectiveIndex, b: CollectiveIndex) => posted.get(a) - posted.get(b) || b - a;
  const latestEntry = (row: CollectiveIndex) => latestEntryFor(collectives, row);

  /** By rank: its row in the instance at hand, if `instanceOfRank` is that instance. */
  const rowOfRank = new Int32Array(definitions.processes.length);
  const instanceOfRank = new Int32Array(definitions.processes.length).fill(NONE);
  for (let instance = 0; instance < instances.length; instance++) {
    const [from, to] = [instances.first[instance], instances.first[instance + 1]];
    if (to - from < 2 || !isConcerned(instances.members[from])) continue;
    const members = instances.members.subarray(from, to);
    const last = members.reduce((latest, row) => (inOrderOfEntry(row, latest) > 0 ? row : latest));
    if (!members.some((row) => stays(row) && posted.get(last) - freeAt(row) > shortest)) continue;
    if (members.every((row) => posted.get(last) < latestEntry(row))) {
      for (const row of members) if (stays(row)) book(row, last);
      continue;
    }

    for (const row of members) {
      rowOfRank[rankOf[row]] = row;
      instanceOfRank[rankOf[row]] = instance;
    }
    const lastOf = (ranks: Rank[], row: CollectiveIndex) => {
      let found = NONE;
      for (const rank of ranks) {
        const entry = instanceOfRank[rank] === instance ? posted.get(rowOfRank[rank]) : Infinity;
        if (entry < latestEntry(row) && entry > (found === NONE ? freeAt(row) : posted.get(found)))
          found = rowOfRank[rank];
      }
      return found;
    };
    // The last member waits for nobody, so its stay is the time that the data takes.
    const longestTransfer = LEAST_STAY_PER_TRANSFER * (time.get(last) - posted.get(last));
    let lastToEnterBy: ((time: Ticks) => CollectiveIndex) | undefined;
    for (const row of members) {
      if (!stays(row)) continue;
      const isInGrid = operation.get(row) === NEIGHBOURS;
      const partner = lastOf(isInGrid ? neighbours[rankOf[row]] : [root.get(row)], row);
      const explains = (member: CollectiveIndex) => releases(posted.get(member), freeAt(row), time.get(row));
      book(row, partner);
      if (time.get(row) - freeAt(row) <= longestTransfer || (isInGrid && partner !== NONE && explains(partner)))
        continue;
      lastToEnterBy ??= entryOrder(members, posted);
      const latest = lastToEnterBy(latestEntry(row));
      if (explains(latest) && (partner === NONE || posted.get(latest) > posted.get(partner))) book(row, latest);
    }
  }
  return late;
}

/** Finds the member that entered last up to a time. Of those that entered together, that is the lowest. */
function entryOrder(members: Int32Array, posted: DoubleColumn): (time: Ticks) => CollectiveIndex {
  const entries = new Float64Array(members.length).map((_, member) => posted.get(members[member])).sort();
  const rows = new Int32Array(members.length).fill(NONE);
  for (const row of members) {
    const place = firstAbove(entries, posted.get(row)) - 1;
    if (rows[place] === NONE || row < rows[place]) rows[place] = row;
  }
  return (time) => rows[firstAbove(entries, time) - 1];
}
