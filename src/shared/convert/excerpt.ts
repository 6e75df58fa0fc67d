import type { Matches } from '../analysis/matching/communication';
import { locationOfRow } from '../analysis/matching/rows';
import { InputError } from '../base/input-error';
import { EVERYTHING } from '../index/path-totals';
import type { Trace } from '../index/trace';
import { formatSeconds } from '../text/format';
import { type Definitions, type LocationIndex, type Marker, NONE, type TimeRange } from '../trace/definitions';
import { numberRanks, rankNumbers, ranksNumbered } from '../trace/rank-numbers';
import { allLocationsIn } from '../trace/scope';
import { isWarningMarker } from '../trace/warnings';
import type { Cut } from './cut';

/** A cut, worked out for one trace. Ranks and locations get new indexes, and keep their names and rank numbers. */
export interface Excerpt {
  definitions: Definitions;
  range: TimeRange;
  /** By new location: the old one. */
  locations: LocationIndex[];
  /** By old rank and location: the new one, or NONE. */
  newRanks: Int32Array;
  newLocations: Int32Array;
  /** By row: 1 if it is left out. */
  dropped: Record<'sends' | 'receives' | 'collectives', Uint8Array>;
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
  { range, locations, newRanks, newLocations }: Omit<Excerpt, 'definitions' | 'dropped'>,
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
  communication: Matches,
  rangeOf: (location: LocationIndex) => TimeRange,
  newRanks: Int32Array,
  newLocations: Int32Array,
): Excerpt['dropped'] {
  const { sends, receives, collectives, receiveOfSend, instances } = communication;
  const outside = (
    { length, first, time }: Matches['sends' | 'receives' | 'collectives'],
    peers?: ArrayLike<number>,
  ) => {
    const marks = new Uint8Array(length);
    for (let location = 0; location + 1 < first.length; location++) {
      const { from, to } = rangeOf(location);
      for (let row = first[location]; row < first[location + 1]; row++)
        if (time[row] < from || time[row] > to || (peers && newRanks[peers[row]] === NONE)) marks[row] = 1;
    }
    return marks;
  };
  const dropped = {
    sends: outside(sends, sends.peer),
    receives: outside(receives, receives.peer),
    collectives: outside(collectives),
  };
  for (let send = 0; send < sends.length; send++) {
    const receive = receiveOfSend[send];
    if (receive !== NONE && (dropped.sends[send] || dropped.receives[receive]))
      dropped.sends[send] = dropped.receives[receive] = 1;
  }
  for (let instance = 0; instance < instances.length; instance++) {
    const rows = instances.members.subarray(instances.first[instance], instances.first[instance + 1]);
    const isCut = rows.some(
      (row) => dropped.collectives[row] && newLocations[locationOfRow(collectives, row)] !== NONE,
    );
    if (isCut) for (const row of rows) dropped.collectives[row] = 1;
  }
  return dropped;
}

/** `rangeOf` may give each location a range of its own. Each must then be played back with that. */
export function excerptOf(
  trace: Trace,
  communication: Matches,
  cut: Cut,
  rangeOf?: (location: LocationIndex) => TimeRange,
): Excerpt {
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
  return {
    ...numbers,
    definitions,
    dropped: droppedOperations(communication, rangeOf ?? (() => numbers.range), numbers.newRanks, numbers.newLocations),
  };
}
