import type { Matches } from '../analysis/matching/communication';
import { locationOfRow } from '../analysis/matching/rows';
import { InputError } from '../base/input-error';
import { EVERYTHING } from '../index/path-totals';
import type { Trace } from '../index/trace';
import { formatSeconds } from '../text/format';
import {
  type Definitions,
  type LocationIndex,
  type Marker,
  NONE,
  type Rank,
  type TimeRange,
} from '../trace/definitions';
import { numberRanks, rankNumbers, ranksNumbered } from '../trace/rank-numbers';
import { allLocationsIn } from '../trace/scope';
import { isWarningMarker } from '../trace/warnings';
import type { Cut } from './cut';
import { allRowsOf, nearbyRows, type RowSpan } from './nearby-rows';

type OperationTable = 'sends' | 'receives' | 'collectives';

/** A cut, worked out for one trace. Ranks and locations get new indexes, and keep their names and rank numbers. */
export interface Excerpt {
  definitions: Definitions;
  range: TimeRange;
  /** By new location: the old one. */
  locations: LocationIndex[];
  /** By old rank and location: the new one, or NONE. */
  newRanks: Int32Array;
  newLocations: Int32Array;
  /** By old rank: the range that it is played in. */
  rangeOf(rank: Rank): TimeRange;
  /** Whether an operation that lies within its own rank's range is left out. */
  drops: Record<OperationTable, (row: number) => boolean>;
  /** By old rank: the rows that it may keep. */
  rowsOf: Record<OperationTable, (rank: Rank) => RowSpan>;
}

function rangeOfCut(trace: Trace, { from, to }: Cut): TimeRange {
  const range = {
    from: from ? trace.timeAt(from) : EVERYTHING.from,
    to: to === undefined ? EVERYTHING.to : trace.timeAt(to),
  };
  const { whole } = trace.extent;
  if (range.to <= Math.max(range.from, whole.from))
    throw new InputError('The cut ends before it begins; give a later end.');
  if (range.from >= whole.to)
    throw new InputError(`The cut begins after the trace, which lasts ${formatSeconds(trace.secondsAt(whole.to))}.`);
  return range;
}

function renumbering(kept: number[], count: number): Int32Array {
  const numbers = new Int32Array(count).fill(NONE);
  kept.forEach((old, index) => {
    numbers[old] = index;
  });
  return numbers;
}

function cutDefinitions(
  all: Definitions,
  { range, locations, newRanks, newLocations }: Omit<Excerpt, 'definitions' | 'rangeOf' | 'drops' | 'rowsOf'>,
): Definitions {
  const keep = (members: Int32Array, numbers: Int32Array) =>
    members.map((member) => numbers[member] ?? NONE).filter((member) => member !== NONE);
  const isKeptRank = (_: unknown, rank: number) => newRanks[rank] !== NONE;
  const isInside = ({ time, location }: Marker) =>
    time >= range.from && time <= range.to && newLocations[location] !== NONE;
  return {
    ...all,
    expectedRange: null,
    processes: all.processes
      .filter(isKeptRank)
      .map((process) => ({ ...process, firstLocation: newLocations[process.firstLocation] })),
    locations: locations.map((old) => ({ ...all.locations[old], rank: newRanks[all.locations[old].rank] })),
    communicators: all.communicators.map(({ members, remoteMembers, ...rest }) => ({
      ...rest,
      members: keep(members, rest.kind === 'threads' ? newLocations : newRanks),
      remoteMembers: remoteMembers && keep(remoteMembers, newRanks),
    })),
    markers: all.markers
      .filter((marker) => isWarningMarker(marker) || isInside(marker))
      .map((marker) => ({ ...marker, location: newLocations[marker.location] ?? NONE })),
    grids: all.grids.map((grid) => ({ ...grid, coordinatesByRank: grid.coordinatesByRank.filter(isKeptRank) })),
  };
}

/**
 * Messages and collectives match by their order, so half of one would shift all that follow. Each is therefore kept
 * whole or not at all.
 */
function droppedOperations(
  { locations }: Definitions,
  communication: Matches,
  { rangeOf, rowsOf, newRanks }: Pick<Excerpt, 'rangeOf' | 'rowsOf' | 'newRanks'>,
): Excerpt['drops'] {
  const { sends, receives, collectives, receiveOfSend, sendOfReceive, instances, instanceOfCollective } = communication;
  const isOutside = (table: OperationTable, row: number, rank: Rank) => {
    const rows = rowsOf[table](rank);
    if (row < rows.from || row >= rows.to) return true;
    const time = communication[table].time.get(row);
    return time < rangeOf(rank).from || time > rangeOf(rank).to;
  };
  const lacksPartner = (peer: Rank, partner: number, table: OperationTable) =>
    peer !== NONE && (newRanks[peer] === NONE || (partner !== NONE && isOutside(table, partner, peer)));
  const isCutMember = (row: number) => {
    const { rank } = locations[locationOfRow(collectives, row)];
    return newRanks[rank] !== NONE && isOutside('collectives', row, rank);
  };
  const cutInstances = new Map([[NONE, false]]);
  return {
    sends: (row) => lacksPartner(sends.peer.get(row), receiveOfSend.get(row), 'receives'),
    receives: (row) => lacksPartner(receives.peer.get(row), sendOfReceive.get(row), 'sends'),
    collectives(row) {
      const instance = instanceOfCollective.get(row);
      const isCut = cutInstances.get(instance) ?? instances.membersOf(instance).some(isCutMember);
      cutInstances.set(instance, isCut);
      return isCut;
    },
  };
}

const NO_DROPS: Excerpt['drops'] = { sends: () => false, receives: () => false, collectives: () => false };

/**
 * `ranges` may give each rank a range of its own, in place of the cut's. That is for samples: it reads only the rows near
 * each range, and so leaves out an operation that was posted long before.
 */
export function excerptOf(trace: Trace, communication: Matches, cut: Cut, ranges?: TimeRange[]): Excerpt {
  const all = trace.definitions;
  if (all.isProfile) throw new InputError('A profile has no events to convert or cut; record a trace instead.');
  const ranks = cut.ranks ? ranksNumbered(all, cut.ranks) : [...all.processes.keys()];
  const locations = allLocationsIn(all, { ranks });
  const numbers = {
    range: rangeOfCut(trace, cut),
    locations,
    newRanks: renumbering(ranks, all.processes.length),
    newLocations: renumbering(locations, all.locations.length),
  };
  const definitions = cutDefinitions(all, numbers);
  numberRanks(definitions, rankNumbers(all, ranks));
  const rangeOf = (rank: Rank) => ranges?.[rank] ?? numbers.range;
  const isWhole = !ranges && !cut.ranks && !cut.from && cut.to === undefined;
  const rowsIn = (table: OperationTable) =>
    ranges
      ? nearbyRows(trace, communication[table], ranges)
      : (rank: Rank) => allRowsOf(trace, communication[table], rank);
  const rowsOf = { sends: rowsIn('sends'), receives: rowsIn('receives'), collectives: rowsIn('collectives') };
  const kept = { ...numbers, rangeOf, rowsOf };
  return { ...kept, definitions, drops: isWhole ? NO_DROPS : droppedOperations(all, communication, kept) };
}
