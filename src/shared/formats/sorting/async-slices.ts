import { NONE, type RegionIndex } from '../../trace/definitions';
import { OpenRequests } from '../../trace/open-requests';
import { GrowingTable } from '../../trace/table';
import { Flag, Kind } from './records';
import { sortedOrder } from './sort';
import type { Track, UnsortedTrace } from './unsorted-trace';

const schema = { time: 'f64', key: 'f64', track: 'i32', region: 'i32', isEnd: 'u8' } as const;

/** How far below the innermost open slice of its key an end looks for one of its name. */
const MOST_SKIPPED = 64;

/** Slices whose two ends are joined by a key, and may lie on different threads. */
export class AsyncSlices {
  private readonly ends = new GrowingTable(schema);

  constructor(private readonly unsorted: UnsortedTrace) {}

  begin(track: Track, time: number, key: number, region: RegionIndex): void {
    this.add(track, time, key, region, 0);
  }

  /** It ends the innermost slice of its key that has its region, or else the innermost. */
  end(track: Track, time: number, key: number, region: RegionIndex): void {
    this.add(track, time, key, region, 1);
  }

  private add(track: Track, time: number, key: number, region: RegionIndex, isEnd: number): void {
    const row = this.ends.add();
    const { rows } = this.ends;
    rows.time[row] = time;
    rows.key[row] = key;
    rows.track[row] = track.id;
    rows.region[row] = region;
    rows.isEnd[row] = isEnd;
  }

  /** Slices that never end last until `last`. Returns how many ends had no beginning. */
  finish(last: number): number {
    const { length, time, key, track, region, isEnd } = this.ends.view();
    const { spool, tracks } = this.unsorted;
    const write = (row: number, end: number, flags: number) =>
      spool.add(tracks[track[row]], time[row], Kind.slice, 0, region[row], 0, flags, end);
    const open = new OpenRequests();
    const outer = new Int32Array(length);
    /** Ends that may belong to a beginning of the same time. */
    const early = new OpenRequests();
    const takeBeginning = (end: number) => {
      const innermost = open.take(key[end]);
      if (innermost === NONE) return NONE;
      let inner = innermost;
      for (let skipped = 0; region[innermost] !== region[end] && skipped < MOST_SKIPPED; skipped++) {
        const begin = outer[inner];
        if (begin === NONE) break;
        if (region[begin] === region[end]) {
          outer[inner] = outer[begin];
          open.put(key[end], innermost);
          return begin;
        }
        inner = begin;
      }
      if (outer[innermost] !== NONE) open.put(key[end], outer[innermost]);
      return innermost;
    };
    let unmatched = 0;
    for (const row of sortedOrder(time, length)) {
      if (isEnd[row]) {
        const begin = takeBeginning(row);
        if (begin === NONE) {
          early.put(key[row], row);
          unmatched++;
          continue;
        }
        write(begin, time[row], 0);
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
