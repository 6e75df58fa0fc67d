import { firstAbove } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { NONE, type Rank, type Ticks } from '../../trace/definitions';
import type { CollectiveIndex } from '../../trace/tables';
import type { Communication, Tables } from '../matching/communication';
import { gridNeighbours } from '../matching/grid-neighbours';
import { NEIGHBOURS } from '../matching/infer-collectives';
import { locationOfRow } from '../matching/rows';
import { CLOCK_SLACK } from './message-waits';

/** The library's own work in a call takes up to this long, and any member may enter meanwhile by chance. */
const SHORTEST_WAIT_SECONDS = 20e-6;

/** Another member that entered before this time may have let the given one go, allowing for the error of the clocks. */
export function latestEntryFor({ posted, time }: Tables['collectives'], row: CollectiveIndex): Ticks {
  return time[row] + CLOCK_SLACK * (time[row] - posted[row]);
}

/**
 * By row of `collectives`: the member that it was held up by, beyond the one that MPI says it `needed`, or NONE. The
 * trace does not record how the library moved the data, so the times must show it:
 *
 *     this member     enter ░░░░░░░░░░░░░░░░░░── leave
 *     late member                       enter ──── leave
 *
 * The late member is the last to enter before this one leaves. That is no chance if nobody left before it came, if
 * it is the root or a neighbour in the grid, or if this member left sooner after its entry than it had waited for it.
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
  const rankOf = (row: CollectiveIndex) => definitions.locations[locationOfRow(collectives, row)].rank;
  const freeAt = (row: CollectiveIndex): Ticks =>
    Math.max(calls.enter[call[row]], needed[row] === NONE ? -Infinity : posted[needed[row]]);
  const stays = (row: CollectiveIndex) => call[row] !== NONE && time[row] - freeAt(row) > shortest;
  const book = (row: CollectiveIndex, member: CollectiveIndex) => {
    if (member !== NONE && posted[member] - freeAt(row) > shortest) late[row] = member;
  };
  /** Of members that entered together, the lowest counts as the last. */
  const inOrderOfEntry = (a: CollectiveIndex, b: CollectiveIndex) => posted[a] - posted[b] || b - a;
  const latestEntry = (row: CollectiveIndex) => latestEntryFor(collectives, row);

  /** By rank: its row in the instance at hand, if `instanceOfRank` is that instance. */
  const rowOfRank = new Int32Array(definitions.processes.length);
  const instanceOfRank = new Int32Array(definitions.processes.length).fill(NONE);
  for (let instance = 0; instance < instances.length; instance++) {
    const [from, to] = [instances.first[instance], instances.first[instance + 1]];
    if (to - from < 2 || !isConcerned(instances.members[from])) continue;
    const members = instances.members.subarray(from, to);
    const last = members.reduce((latest, row) => (inOrderOfEntry(row, latest) > 0 ? row : latest));
    if (!members.some((row) => stays(row) && posted[last] - freeAt(row) > shortest)) continue;
    if (members.every((row) => posted[last] < latestEntry(row))) {
      for (const row of members) if (stays(row)) book(row, last);
      continue;
    }

    for (const row of members) {
      const rank = rankOf(row);
      rowOfRank[rank] = row;
      instanceOfRank[rank] = instance;
    }
    const lastOf = (ranks: Rank[], row: CollectiveIndex) => {
      let found = NONE;
      for (const rank of ranks) {
        const entry = instanceOfRank[rank] === instance ? posted[rowOfRank[rank]] : Infinity;
        if (entry < latestEntry(row) && entry > (found === NONE ? freeAt(row) : posted[found])) found = rowOfRank[rank];
      }
      return found;
    };
    const byEntry = members.slice().sort(inOrderOfEntry);
    const entries = Float64Array.from(byEntry, (row) => posted[row]);
    for (const row of members) {
      if (!stays(row)) continue;
      const explains = (entry: Ticks) => entry - freeAt(row) > time[row] - entry;
      const partner = lastOf(operation[row] === NEIGHBOURS ? neighbours[rankOf(row)] : [root[row]], row);
      const latest = byEntry[firstAbove(entries, latestEntry(row)) - 1];
      const partnerSuffices =
        partner !== NONE &&
        (operation[row] === NEIGHBOURS ? explains(posted[partner]) : posted[partner] >= posted[latest]);
      book(row, !partnerSuffices && explains(posted[latest]) ? latest : partner);
    }
  }
  return late;
}
