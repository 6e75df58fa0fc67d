import { sharedPaths } from '../../analysis/delays/shared-paths';
import { pathsUnder } from '../../analysis/matching/call-roles';
import type { Communication } from '../../analysis/matching/communication';
import type { Waits } from '../../analysis/waits/waits';
import { groupBy } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import type { LocationIndex, Rank, TimeRange } from '../../trace/definitions';
import { allocateSteps } from '../../trace/steps';
import { allocateTable, GrowingTable, type Table } from '../../trace/table';
import { workPaths } from './paths';

const trackSchema = { start: 'f64', end: 'f64', path: 'i32', work: 'f64', waiting: 'f64' } as const;

/** The stretches between a location's steps. `work` went to the program's own code, and `waiting` to waits. */
export type Track = Table<typeof trackSchema>;

/** Short tracks share their memory, since allocating it would take longer than reading them. */
const SLAB_ROWS = 1 << 15;

/** What each location of a measured run did by itself within a range. A track stays in memory once it is read. */
export class Workload {
  /** All by call path. */
  readonly shared: Int32Array;
  readonly isWork: Uint8Array;
  readonly isInParallelRegion: Uint8Array;
  private readonly tracks: Track[] = [];
  private readonly threads: LocationIndex[][] = [];
  private readonly steps = allocateSteps();
  private readonly reading = new GrowingTable(trackSchema);
  private slab = allocateTable(trackSchema, 0);
  private slabUsed = 0;

  constructor(
    readonly trace: Trace,
    readonly range: TimeRange,
    readonly communication: Communication,
    private readonly waits: Waits,
  ) {
    this.shared = sharedPaths(trace);
    this.isWork = workPaths(trace);
    this.isInParallelRegion = pathsUnder(trace, ({ role }) => role === 'parallel');
  }

  track(location: LocationIndex): Track {
    this.tracks[location] ??= this.read(location);
    return this.tracks[location];
  }

  /** The CPU threads of a rank that ran within the range, the main one first. */
  threadsOf(rank: Rank): readonly LocationIndex[] {
    const { locations, processes } = this.trace.definitions;
    const { firstLocation, locationCount } = processes[rank];
    this.threads[rank] ??= Array.from({ length: locationCount }, (_, thread) => firstLocation + thread).filter(
      (location) => locations[location].kind === 'thread' && this.track(location).length > 0,
    );
    return this.threads[rank];
  }

  /** The threads of a rank that enter parallel regions. */
  teamOf(rank: Rank): LocationIndex[] {
    if (!this.isInParallelRegion.includes(1)) return [];
    return this.threadsOf(rank).filter((thread) =>
      this.track(thread).path.some((path) => this.isInParallelRegion[path]),
    );
  }

  /** The main threads of these ranks, then their second threads, and so on. */
  poolsAcross(ranks: Rank[]): LocationIndex[][] {
    const threads = ranks.flatMap((rank) => [...this.threadsOf(rank).entries()]);
    return groupBy(threads, ([place]) => place).map((pool) => pool.map(([, location]) => location));
  }

  private read(location: LocationIndex): Track {
    const { trace, range, waits, isWork } = this;
    const { locations, processes } = trace.definitions;
    const isMain = processes[locations[location].rank].firstLocation === location;
    const track = this.reading;
    track.length = 0;
    const endOfWaits = waits.first[location + 1];
    let firstWait = waits.first[location];
    for (const { length, time, path } of trace.steps(location, range.from, range.to, this.steps)) {
      for (let step = 1; step < length; step++) {
        const start = Math.max(time[step - 1], range.from);
        const end = Math.min(time[step], range.to);
        if (end < start) continue;
        let waiting = 0;
        while (firstWait < endOfWaits && waits.end.get(firstWait) <= start) firstWait++;
        for (let wait = firstWait; wait < endOfWaits && waits.start.get(wait) < end; wait++)
          waiting += Math.min(end, waits.end.get(wait)) - Math.max(start, waits.start.get(wait));
        // Between calls, only a main thread works.
        const works = isWork[path[step - 1]] && (isMain || path[step - 1] !== ROOT);
        const row = track.add();
        const { rows } = track;
        rows.start[row] = start;
        rows.end[row] = end;
        rows.path[row] = path[step - 1];
        // A loop that polls waits in the program's own code too.
        rows.work[row] = works ? end - start - waiting : 0;
        rows.waiting[row] = waiting;
      }
    }
    return this.keep(track.view());
  }

  private keep(track: Track): Track {
    const { length } = track;
    if (this.slabUsed + length > this.slab.length) {
      this.slab = allocateTable(trackSchema, Math.max(length, Math.min(SLAB_ROWS, 2 * this.slab.length)));
      this.slabUsed = 0;
    }
    const from = this.slabUsed;
    this.slabUsed += length;
    const copy = <Column extends Float64Array | Int32Array>(into: Column, column: Column) => {
      into.set(column.subarray(0, length), from);
      return into.subarray(from, from + length) as Column;
    };
    const { start, end, path, work, waiting } = this.slab;
    return {
      length,
      start: copy(start, track.start),
      end: copy(end, track.end),
      path: copy(path, track.path),
      work: copy(work, track.work),
      waiting: copy(waiting, track.waiting),
    };
  }
}
