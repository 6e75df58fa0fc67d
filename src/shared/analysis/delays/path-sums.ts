import type { PathIndex } from '../../trace/call-tree';
import type { Ticks } from '../../trace/definitions';
import type { Steps } from '../../trace/steps';

/** Ticks by call path. Reading and clearing it cost only as much as the paths that were used. */
export class PathSums {
  readonly ticks: Float64Array;
  /** The first `count` are in use. */
  readonly paths: Int32Array;
  count = 0;
  private readonly used: Uint8Array;

  constructor(pathCount: number) {
    this.ticks = new Float64Array(pathCount);
    this.paths = new Int32Array(pathCount);
    this.used = new Uint8Array(pathCount);
  }

  add(path: PathIndex, ticks: number): void {
    if (this.used[path] === 0) {
      this.used[path] = 1;
      this.paths[this.count++] = path;
    }
    this.ticks[path] += ticks;
  }

  /** Adds a page's time from `from`, which lies in `row`, up to `to`. Returns the row that it ends in. */
  addSteps({ length, time, path }: Steps, row: number, from: Ticks, to: Ticks, weight: number): number {
    // The innermost loop of the analysis: `add` is spelled out so that its arrays stay in registers.
    const { ticks, used, paths } = this;
    let { count } = this;
    for (let now = from, last = length - 1; row < last; row++) {
      const current = path[row];
      const next = time[row + 1];
      if (used[current] === 0) {
        used[current] = 1;
        paths[count++] = current;
      }
      if (next >= to) {
        ticks[current] += weight * (to - now);
        break;
      }
      ticks[current] += weight * (next - now);
      now = next;
    }
    this.count = count;
    return row;
  }

  /** Appends the paths with positive ticks to a table that has room for all paths. Returns their sum. */
  appendPositive(into: { length: number; path: Int32Array; ticks: Float64Array }): number {
    const { count, paths, ticks } = this;
    const { path: keptPaths, ticks: keptTicks } = into;
    let kept = into.length;
    let sum = 0;
    for (let index = 0; index < count; index++) {
      // Half of all differences are positive, at random, so arithmetic is much quicker here than a branch.
      const difference = ticks[paths[index]];
      keptPaths[kept] = paths[index];
      keptTicks[kept] = difference;
      kept += +(difference > 0);
      sum += (difference + Math.abs(difference)) / 2;
    }
    into.length = kept;
    return sum;
  }

  /** Moves each path's ticks to `targets[path]`. A target is its own target. */
  moveTo(targets: Int32Array): void {
    for (let index = this.count - 1; index >= 0; index--) {
      const path = this.paths[index];
      if (targets[path] === path) continue;
      this.add(targets[path], this.ticks[path]);
      this.ticks[path] = 0;
    }
  }

  clear(): void {
    const { ticks, used, paths, count } = this;
    for (let index = 0; index < count; index++) {
      const path = paths[index];
      ticks[path] = used[path] = 0;
    }
    this.count = 0;
  }
}
