import { sharedPaths } from '../../analysis/delays/shared-paths';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import type { LocationIndex } from '../../trace/definitions';
import { type PieceTimes, pathOfPiece } from './pieces';

/**
 * Gives each piece of code the same time on all threads that run it. Where ranks have one thread each, it then evens
 * out their sums too, which differ if some run code that others do not.
 */
export class Balance {
  /** By piece: the one that stands for it on all threads. */
  private readonly shared: Int32Array;
  private readonly means: Float64Array;
  private readonly meanSum: number | null;

  constructor(
    private readonly trace: Trace,
    private readonly times: PieceTimes,
    /** By call path. */
    private readonly selected: Uint8Array,
  ) {
    const { locations, processes } = trace.definitions;
    const paths = sharedPaths(trace);
    this.shared = times.counts.map((_, piece) => 2 * paths[piece >> 1] + (piece & 1));
    const [sums, counts] = [new Float64Array(this.shared.length), new Int32Array(this.shared.length)];
    let workers = 0;
    for (const location of locations.keys()) {
      const own = this.timesOf(location);
      if (own.some((ticks) => ticks > 0)) workers++;
      for (let piece = 0; piece < own.length; piece++) {
        if (own[piece] === 0) continue;
        sums[this.shared[piece]] += own[piece];
        counts[this.shared[piece]]++;
      }
    }
    this.means = sums.map((sum, piece) => sum && sum / counts[piece]);
    this.meanSum = locations.length === processes.length ? sums.reduce((a, b) => a + b) / workers : null;
  }

  /** By piece. */
  factorsOf(location: LocationIndex): Float64Array {
    const own = this.timesOf(location);
    const sum = own.reduce((total, ticks, piece) => total + (ticks > 0 ? this.means[this.shared[piece]] : 0), 0);
    const correction = this.meanSum === null ? 1 : this.meanSum / sum;
    return own.map((ticks, piece) => (ticks > 0 ? (correction * this.means[this.shared[piece]]) / ticks : 1));
  }

  private timesOf(location: LocationIndex): Float64Array {
    const { locations, processes } = this.trace.definitions;
    const isMain = processes[locations[location].rank].firstLocation === location;
    return this.times.measure(location).ticks.map((ticks, piece) => {
      const path = pathOfPiece(this.trace, piece);
      // Between calls, only a main thread works.
      return this.selected[path] && (isMain || path !== ROOT) ? ticks : 0;
    });
  }
}
