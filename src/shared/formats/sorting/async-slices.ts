import { NONE, type RegionIndex } from '../../trace/definitions';
import { OpenRequests } from '../../trace/open-requests';
import { GrowingTable } from '../../trace/table';
import { Flag, Kind } from './records';
import { sortedOrder } from './sort';
import type { Track, UnsortedTrace } from './unsorted-trace';

const schema = { time: 'f64', key: 'f64', track: 'i32', region: 'i32' } as const;

/** Slices whose two ends are joined by a key, and may lie on different threads. */
export class AsyncSlices {
  private readonly ends = new GrowingTable(schema);

  constructor(private readonly unsorted: UnsortedTrace) {}

  /** An end has NONE for its region. */
  add(track: Track, time: number, key: number, region: RegionIndex): void {
    const row = this.ends.add();
    const { rows } = this.ends;
    rows.time[row] = time;
    rows.key[row] = key;
    rows.track[row] = track.id;
    rows.region[row] = region;
  }

  /** Slices that never end last until `last`. Returns how many ends had no beginning. */
  finish(last: number): number {
    const { length, time, key, track, region } = this.ends.view();
    const { spool, tracks } = this.unsorted;
    const write = (row: number, end: number, flags: number) =>
      spool.add(tracks[track[row]], time[row], Kind.slice, 0, region[row], 0, flags, end);
    const open = new OpenRequests();
    const outer = new Int32Array(length);
    /** Ends that may belong to a beginning of the same time. */
    const early = new OpenRequests();
    let unmatched = 0;
    for (const row of sortedOrder(time, length)) {
      if (region[row] === NONE) {
        const begin = open.take(key[row]);
        if (begin === NONE) {
          early.put(key[row], row);
          unmatched++;
          continue;
        }
        write(begin, time[row], 0);
        if (outer[begin] !== NONE) open.put(key[row], outer[begin]);
      } else if (time[early.take(key[row])] === time[row]) {
        write(row, time[row], 0);
        unmatched--;
      } else outer[row] = open.put(key[row], row);
    }
    for (const [, innermost] of open.drain())
      for (let row = innermost; row !== NONE; row = outer[row]) write(row, last, Flag.unfinished);
    return unmatched;
  }
}
