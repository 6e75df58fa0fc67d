import { maxOf } from '../../base/lists';
import { numbered, rankNumberIn } from '../../trace/rank-numbers';
import { nameWithin, type Source } from '../format';
import { ranksInNames } from '../numbered-names';
import { compareNames } from './sort-trace';
import type { Track, UnsortedProcess, UnsortedTrace } from './unsorted-trace';

/** One of the files of a run, once it is read. */
export interface RankFile {
  name: string;
  tracks: Track[];
  /** The nanoseconds that its times count from, on a clock that all files share. Null if it has no times. */
  origin: bigint | null;
  /** Its earliest and latest time. */
  first: number;
  last: number;
  /** How many ranks the run had, if the file says so. */
  jobSize?: number;
}

const processesOf = ({ tracks }: RankFile): UnsortedProcess[] =>
  [...new Set(tracks.filter(({ count }) => count > 0).map(({ process }) => process))].sort((one, other) =>
    Math.sign(one.order - other.order),
  );

/** Brings the files to one clock, and reports those that hold nothing. */
export function joinFiles(unsorted: UnsortedTrace, source: Source, files: RankFile[]): void {
  const zero = files.find(({ origin }) => origin !== null)?.origin ?? 0n;
  for (const [index, { name, tracks, origin }] of files.entries()) {
    for (const track of tracks) Object.assign(track, { file: index, shift: Number((origin ?? zero) - zero) });
    if (origin === null) unsorted.defect('unreadableFile', name);
  }
  for (const path of source.unreadable ?? []) unsorted.defect('unreadableFile', nameWithin(source, path));
}

/** For files that do not state their ranks. Each has its own pids, and one with a single process is one rank. */
export function rankByFileNames(unsorted: UnsortedTrace, files: RankFile[], ending: RegExp, firstOrder = 0): void {
  const sorted = [...files].sort((one, other) => compareNames(one.name, other.name));
  const processes = sorted.map(processesOf);
  const isStated = processes.flat().every(({ rankNumber }) => rankNumber !== null);
  const ranks =
    !isStated && processes.every(({ length }) => length <= 1) && ranksInNames(sorted.map(({ name }) => name));
  let order = firstOrder;
  for (const [index, { name }] of sorted.entries()) {
    const stem = name.replace(ending, '');
    for (const process of processes[index]) {
      process.rankNumber ??= ranks ? ranks[index] : rankNumberIn(process.name);
      if (files.length === 1 && firstOrder === 0) continue;
      process.name = processes[index].length === 1 ? stem : `${stem}, ${process.name}`;
      process.order = order++;
    }
  }
  if (ranks) reportMissingRanks(unsorted, ranks);
  if (files.length > 1 && !anyOverlap(files)) unsorted.defect('separateTimes', sorted[0].name);
}

function anyOverlap(files: RankFile[]): boolean {
  const spans = files
    .filter(({ origin }) => origin !== null)
    .map(({ origin, first, last }) => ({ from: Number(origin) + first, to: Number(origin) + last }))
    .sort((one, other) => one.from - other.from);
  return spans.length < 2 || spans.some(({ from }, at) => at > 0 && from <= spans[at - 1].to);
}

/** Far more than any run has. A higher number in a name is no rank. */
const MOST_RANKS = 1 << 20;

/** Without the size of the job, the ranks below the highest one must exist. Some scripts count them from 1. */
export function reportMissingRanks(unsorted: UnsortedTrace, present: number[], jobSize?: number): void {
  const known = new Set(present);
  const size = jobSize ?? maxOf(present, -1) + 1;
  if (size > MOST_RANKS) return;
  const missing = Array.from({ length: size }, (_, rank) => rank).filter((rank) => !known.has(rank));
  if (jobSize === undefined && known.size > 1 && missing.join() === '0') return;
  if (missing.length === 0) return;
  unsorted.defect(
    'missingRank',
    `${numbered('rank', missing)}${jobSize ? ` of a job with ${jobSize} ranks` : ''}`,
    missing.length,
  );
}
