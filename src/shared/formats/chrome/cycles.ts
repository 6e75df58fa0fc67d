import { groupBy } from '../../base/lists';
import { formatSeconds } from '../../text/format';
import type { RankFile } from '../sorting/rank-files';
import { moveRecords } from '../sorting/rewrite';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';

// A profiler's schedule records a few steps, pauses, and writes the next few to another file.

/** Whether some process lies in several of the files. */
export function holdCycles(files: RankFile[]): boolean {
  const processes = files.flatMap(({ tracks }) => [...new Set(tracks.map(({ process }) => process))]);
  return new Set(processes).size < processes.length;
}

/** Moves the cycles together. The program ran on in the pauses, which would else count as time in which it idled. */
export function closePauses(unsorted: UnsortedTrace, files: RankFile[]): void {
  const spans = files
    .filter(({ tracks, origin }) => tracks.length > 0 && origin !== null)
    .map(({ tracks, first, last }) => ({ tracks, from: first + tracks[0].shift, to: last + tracks[0].shift }))
    .sort((one, other) => one.from - other.from);
  let [reached, removed] = [Infinity, 0];
  for (const [index, { tracks, from, to }] of spans.entries()) {
    if (from > reached) {
      const pause = formatSeconds((from - reached) / unsorted.definitions.ticksPerSecond);
      removed += from - reached;
      unsorted.markers.push({
        track: tracks[0],
        time: from - tracks[0].shift,
        duration: 0,
        text: `Pause of ${pause} left out`,
      });
      unsorted.defect('pauseLeftOut', pause);
    }
    reached = index === 0 ? to : Math.max(reached, to);
    for (const track of tracks) track.shift -= removed;
  }
}

/** Makes one track of those that a thread or a stream has in each cycle. Comes after all that is linked within a file. */
export function joinCycles(unsorted: UnsortedTrace, files: RankFile[]): void {
  // A thread's order is its tid, or says that it is the main one.
  const idOf = ({ kind, name, order, under }: Track): string => `${kind} ${name} ${order} ${under ? idOf(under) : ''}`;
  const joined = new Map<Track, Track>();
  for (const ofProcess of groupBy(
    files.flatMap(({ tracks }) => tracks),
    ({ process }) => process,
  ))
    for (const [first, ...later] of groupBy(ofProcess, idOf)) {
      for (const track of later) {
        moveRecords(unsorted, track, first);
        joined.set(track, first);
      }
    }
  for (const track of unsorted.tracks) if (track.under) track.under = joined.get(track.under) ?? track.under;
}
