import type { Ticks } from '../../trace/definitions';
import { GrowingTable } from '../../trace/table';
import type { Track, UnsortedProcess, UnsortedTrace } from '../sorting/unsorted-trace';
import { PARALLEL_TYPE } from './extrae';

const [THREAD_DONE, JOIN, FORK] = [0, 1, 2];

/** Extrae records no barrier at the end of a parallel region. This finds the time that each thread spent in it. */
export class Joins {
  private readonly events = new GrowingTable({ time: 'f64', track: 'i32', kind: 'u8' });

  constructor(private readonly unsorted: UnsortedTrace) {}

  /** Takes the events of a parallel region, and those of the function that its threads run. */
  add(track: Track, time: Ticks, type: number, value: number): void {
    if (type !== PARALLEL_TYPE && value !== 0) return;
    const row = this.events.add();
    const { rows } = this.events;
    rows.time[row] = time;
    rows.track[row] = track.id;
    rows.kind[row] = type !== PARALLEL_TYPE ? THREAD_DONE : value === 0 ? JOIN : FORK;
  }

  /** Each thread of an outermost region idles from when it was last done up to the join. */
  forEachIdleThread(visit: (track: Track, from: Ticks, to: Ticks) => void): void {
    const { length, time, track, kind } = this.events.view();
    const { tracks } = this.unsorted;
    const teams = new Map<UnsortedProcess, { depth: number; doneAt: Map<Track, Ticks> }>();
    // At one time, threads are done before their join, and that comes before the next fork.
    const order = Array.from({ length }, (_, row) => row).sort((a, b) => time[a] - time[b] || kind[a] - kind[b]);
    for (const row of order) {
      const own = tracks[track[row]];
      const team = teams.get(own.process) ?? { depth: 0, doneAt: new Map() };
      teams.set(own.process, team);
      if (kind[row] === FORK) team.depth++;
      else if (team.depth === 0) continue;
      else if (kind[row] === THREAD_DONE) team.doneAt.set(own, time[row]);
      else if (--team.depth === 0) {
        for (const [thread, done] of team.doneAt) visit(thread, done, time[row]);
        team.doneAt.clear();
      }
    }
  }
}
