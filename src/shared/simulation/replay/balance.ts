import { sharedPaths } from '../../analysis/delays/shared-paths';
import { sumOf } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { type PieceTimes, pathOfPiece } from './pieces';

/** What a piece takes when it next runs on a location, as a factor on its measured ticks. */
export type BalancedPace = (piece: number, ticks: number) => number;

/**
 * Gives each piece of code the same time on all threads that run it: turn by turn if they all run it equally often,
 * and otherwise in the sum. Where ranks have one thread each, it then evens out their sums over all pieces too, which
 * differ if some run code that others do not.
 */
export class Balance {
  /** By piece: the one that stands for it on all threads, or NONE if it stays as it is. */
  private readonly shared: Int32Array;
  /** By such a piece: its mean sum, and where its turns begin in `turnMeans`, or NONE. */
  private readonly means: Float64Array;
  private readonly firstTurn: Int32Array;
  private readonly turnMeans: Float64Array;
  private readonly meanSum: number | null;

  /** `selected` is by call path. */
  constructor(
    private readonly trace: Trace,
    private readonly times: PieceTimes,
    selected: Uint8Array,
  ) {
    const { locations, processes } = trace.definitions;
    const paths = sharedPaths(trace);
    this.shared = times.counts.map((_, piece) =>
      selected[pathOfPiece(trace, piece)] ? 2 * paths[piece >> 1] + (piece & 1) : NONE,
    );
    const sums = new Float64Array(this.shared.length);
    const [runners, turns] = [new Int32Array(sums.length), new Int32Array(sums.length)];
    let workers = 0;
    for (const location of locations.keys()) {
      const { ticks, counts } = times.measure(location, this.keysOf(location));
      if (counts.some((count) => count > 0)) workers++;
      for (let piece = 0; piece < sums.length; piece++) {
        if (counts[piece] === 0) continue;
        sums[piece] += ticks[piece];
        turns[piece] = runners[piece]++ === 0 || turns[piece] === counts[piece] ? counts[piece] : 0;
      }
    }
    this.means = sums.map((sum, piece) => sum && sum / runners[piece]);
    this.meanSum = locations.length === processes.length ? sumOf(sums) / workers : null;

    let total = 0;
    this.firstTurn = turns.map((count) => {
      total += count;
      return count > 0 ? total - count : NONE;
    });
    this.turnMeans = new Float64Array(total);
    for (const location of locations.keys()) {
      times.measure(location, this.keysOf(location), (piece, turn, ticks) => {
        if (turns[piece] > 0) this.turnMeans[this.firstTurn[piece] + turn] += ticks / runners[piece];
      });
    }
  }

  paceOf(location: LocationIndex): BalancedPace {
    const { means, firstTurn, turnMeans } = this;
    const keys = this.keysOf(location);
    const own = this.times.measure(location, keys);
    const [sums, left] = [own.ticks.slice(), own.counts.slice()];
    const turns = left.slice();
    const sum = sumOf(means, (mean, piece) => (turns[piece] > 0 ? mean : 0));
    const correction = this.meanSum === null ? 1 : this.meanSum / sum;
    return (ownPiece, ticks) => {
      const piece = keys[ownPiece];
      if (piece === NONE || left[piece] === 0) return 1;
      const turn = turns[piece] - left[piece]--;
      return (
        correction *
        (firstTurn[piece] === NONE ? means[piece] / sums[piece] : turnMeans[firstTurn[piece] + turn] / ticks)
      );
    };
  }

  /** Between calls, only a main thread works. */
  private keysOf(location: LocationIndex): Int32Array {
    const { locations, processes } = this.trace.definitions;
    if (processes[locations[location].rank].firstLocation === location) return this.shared;
    return this.shared.map((key, piece) => (pathOfPiece(this.trace, piece) === ROOT ? NONE : key));
  }
}
