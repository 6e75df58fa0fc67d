import { InputError } from '../../base/input-error';
import { type Location, NONE } from '../../trace/definitions';
import { checkLimit } from '../../trace/limits';
import { numberRanks, rankNumberIn } from '../../trace/rank-numbers';
import type { PreparedTrace } from '../format';
import { nest } from './nest';
import { type Parts, recordsIn, type StoredSpillFile } from './spill-file';
import type { Track, UnsortedProcess, UnsortedTrace } from './unsorted-trace';

export interface SortedPlan {
  spillFile: StoredSpillFile;
  /** By location, as in `TrackRecords`. */
  partsOfLocation: { sorted: Parts; late: Parts; shift: number }[];
  rankOfTrack: Int32Array;
  events: number;
}

/** In bytes. Several times what is read, which cuts the work into blocks small enough to keep all threads busy. */
const WORK_PER_RECORD = 96;

let collator: Intl.Collator | undefined;

/** Puts 2 before 10. */
export function compareNames(one: string, other: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(one, other);
}

const byOrder = (one: UnsortedProcess | Track, other: UnsortedProcess | Track) =>
  Math.sign(one.order - other.order) || compareNames(one.name, other.name);

const kindOrder: Location['kind'][] = ['thread', 'stream', 'lane', 'counters'];

function compareTracks(one: Track, other: Track): number {
  const [first, second] = [one.under ?? one, other.under ?? other];
  if (first === second) return Number(one !== first) - Number(other !== first) || byOrder(one, other);
  return (
    kindOrder.indexOf(first.kind) - kindOrder.indexOf(second.kind) || byOrder(first, second) || first.id - second.id
  );
}

function tracksByProcess(tracks: Track[]): [UnsortedProcess, Track[]][] {
  for (const track of tracks) if (track.under && track.count > 0) track.under.isKept = true;
  const groups = new Map<UnsortedProcess, Track[]>();
  for (const track of tracks) {
    if (track.count === 0 && !track.isKept) continue;
    const { process } = track.under ?? track;
    if (!groups.get(process)?.push(track)) groups.set(process, [track]);
  }
  for (const own of groups.values()) own.sort(compareTracks);
  return [...groups].sort(([one], [other]) => byOrder(one, other));
}

/** Numbers the ranks and locations of an unsorted trace, and puts all its records in the spill file. */
export function sortTrace(unsorted: UnsortedTrace, path: string): PreparedTrace<SortedPlan> {
  const { definitions, spool, defects } = unsorted;
  const { locations, processes } = definitions;
  if (unsorted.markers.length > 0 && unsorted.tracks.every(({ count }) => count === 0))
    unsorted.markers[0].track.isKept = true;
  const groups = tracksByProcess(unsorted.tracks);
  if (groups.length === 0) {
    const broken = defects.damagedRecord ?? defects.truncatedFile;
    throw new InputError(
      `${path} holds no events to show${broken ? `, and breaks off at ${broken.first}` : ''}; check that the run finished and that the copy is complete.`,
    );
  }
  const nested = new Map<Track, Parts[]>();
  // The largest first, so that one buffer serves all.
  for (const track of unsorted.tracks.filter((track) => track.nestsByTime).sort((a, b) => b.count - a.count)) {
    if (track.count === 0) continue;
    const { parts, unmatchedLeaves, leftOut } = nest(
      spool.take(track),
      definitions.regions,
      spool.spillFile,
      track.kind === 'thread',
    );
    unsorted.defect('unbalancedLeave', `${track.process.name}, ${track.name}`, unmatchedLeaves);
    unsorted.defect('tooManyOverlaps', `${track.process.name}, ${track.name}`, leftOut);
    nested.set(track, parts);
  }
  spool.spill();

  const partsOfLocation: SortedPlan['partsOfLocation'] = [];
  for (const [rank, [{ name, node }, tracks]] of groups.entries()) {
    const firstLocation = locations.length;
    for (const track of tracks) {
      for (const [lane, sorted] of (nested.get(track) ?? [track.sorted]).entries()) {
        const location: Location = lane
          ? { name: `${track.name}, lane ${lane}`, rank, kind: 'lane', isOverflow: true }
          : { name: track.name, rank, kind: track.kind };
        checkLimit('locations', locations.push(location));
        partsOfLocation.push({ sorted, late: track.late, shift: track.shift });
      }
    }
    processes.push({ name, node, firstLocation, locationCount: locations.length - firstLocation });
  }
  numberRanks(
    definitions,
    groups.map(([{ rankNumber, name }]) => rankNumber ?? rankNumberIn(name)),
  );

  const ranks = new Map(groups.map(([process], rank) => [process, rank]));
  const rankOfTrack = Int32Array.from(unsorted.tracks, (track) => ranks.get((track.under ?? track).process) ?? NONE);
  definitions.communicators = [
    { name: 'All ranks', kind: 'processes', members: Int32Array.from(processes.keys()) },
    ...unsorted.communicators.map(({ name, members, size }) => ({
      name,
      ...(size && { size }),
      kind: 'processes' as const,
      members: Int32Array.from(members, ({ id }) => rankOfTrack[id]).filter((rank) => rank !== NONE),
    })),
  ];
  definitions.markers = unsorted.markers
    .map(({ track, time, duration, text }) => ({
      time: time + track.shift,
      duration,
      category: '',
      text,
      location: NONE,
    }))
    .sort((one, other) => one.time - other.time);
  const sourceBytes = partsOfLocation.map(
    ({ sorted, late }) => WORK_PER_RECORD * (recordsIn(sorted) + recordsIn(late)),
  );
  return {
    definitions,
    defects,
    sourceBytes,
    plan: { spillFile: spool.spillFile.stored(), partsOfLocation, rankOfTrack, events: unsorted.events },
  };
}
