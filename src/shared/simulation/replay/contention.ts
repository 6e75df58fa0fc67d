import { InputError } from '../../base/input-error';
import { firstAbove } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import type { LocationIndex, Ticks, TimeRange } from '../../trace/definitions';
import { GrowingTable } from '../../trace/table';
import type { MemoryLayout } from '../core/memory';
import type { MemoryBound } from './scenario';

/**
 * Finds how long memory-bound code would have taken alone, from how many ranks of its domain ran it at each measured
 * moment. The replay then shares the bandwidth anew.
 */
export class Contention {
  readonly layout: MemoryLayout;
  /** Of one domain at a time: from each `time` on ranks ran at `speed`, and until then they got `done`. */
  private readonly progress = new GrowingTable({ time: 'f64', done: 'f64', speed: 'f64' });
  private domain = -1;

  constructor(
    private readonly trace: Trace,
    private readonly range: TimeRange,
    /** By call path. */
    readonly isShared: Uint8Array,
    private readonly bound: MemoryBound,
  ) {
    const { processes, locations } = trace.definitions;
    if (locations.length > processes.length)
      throw new InputError('Memory-bound code can be replayed only with one thread on each rank.');
    if (!(bound.saturatingCores >= 1)) throw new InputError('It takes at least 1 core to saturate a memory domain.');
    const onFirstNode = processes.findIndex(({ node }) => node !== processes[0].node);
    this.layout = {
      lanesPerDomain: bound.ranksPerDomain ?? (onFirstNode < 0 ? processes.length : onFirstNode),
      kernels: [{ saturatedBandwidth: 1, requestFraction: 1 / bound.saturatingCores, gradual: false }],
    };
  }

  timeAlone(location: LocationIndex, from: Ticks, to: Ticks): number {
    const domain = Math.floor(location / this.layout.lanesPerDomain);
    if (domain !== this.domain) this.measure(domain);
    return this.doneBy(to) - this.doneBy(from);
  }

  private doneBy(moment: Ticks): number {
    const { time, done, speed } = this.progress.rows;
    const row = firstAbove(time, moment, 0, this.progress.length) - 1;
    return done[row] + (moment - time[row]) * speed[row];
  }

  private measure(domain: number): void {
    const { trace, range, isShared, progress } = this;
    const { lanesPerDomain } = this.layout;
    const spans = new GrowingTable({ start: 'f64', end: 'f64' });
    const last = Math.min(trace.definitions.locations.length, (domain + 1) * lanesPerDomain);
    for (let location = domain * lanesPerDomain; location < last; location++) {
      for (const { length, time, path } of trace.steps(location, range.from)) {
        for (let row = 1; row < length; row++) {
          if (!isShared[path[row - 1]] || time[row] === time[row - 1]) continue;
          const span = spans.add();
          spans.rows.start[span] = time[row - 1];
          spans.rows.end[span] = time[row];
        }
      }
    }
    const { length, start, end } = spans.finish();
    start.sort();
    end.sort();
    this.domain = domain;
    progress.length = 0;
    for (let started = 0, ended = 0; ended < length; ) {
      const time = started < length && start[started] <= end[ended] ? start[started++] : end[ended++];
      const done = progress.length > 0 ? this.doneBy(time) : 0;
      const row = progress.add();
      progress.rows.time[row] = time;
      progress.rows.done[row] = done;
      progress.rows.speed[row] = Math.min(1, this.bound.saturatingCores / (started - ended));
    }
  }
}
