import type { PathIndex } from '../../trace/call-tree';
import type { Ticks } from '../../trace/definitions';
import type { Steps } from '../../trace/steps';

/** Ticks by call path. Reading and clearing it cost only as much as the paths or steps that were added. */
export class PathSums {
  readonly ticks: Float64Array;
  /** The first `count` may have ticks. */
  paths: Int32Array;
  count = 0;
  private used: Uint8Array;
  private readonly listed: { paths: Int32Array; used: Uint8Array };
  /** After many steps for a small tree, all paths count as used, which is quicker than noting them. */
  private all: { paths: Int32Array; used: Uint8Array } | null = null;

  constructor(pathCount: number) {
    this.ticks = new Float64Array(pathCount);
    this.paths = new Int32Array(pathCount);
    this.used = new Uint8Array(pathCount);
    this.listed = { paths: this.paths, used: this.used };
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
    // The innermost loops of the analysis: `add` is spelled out so that its arrays stay in registers.
    const { ticks } = this;
    const last = length - 1;
    const far = row + (ticks.length >> 1);
    if (this.count < ticks.length && far < last && time[far] < to) this.useAll();
    const { used, paths } = this;
    let { count } = this;
    let now = +from;
    for (; count === ticks.length && row + 4 <= last && time[row + 4] < to; row += 4) {
      const second = time[row + 1];
      const third = time[row + 2];
      const fourth = time[row + 3];
      ticks[path[row]] += weight * (second - now);
      now = time[row + 4];
      ticks[path[row + 1]] += weight * (third - second);
      ticks[path[row + 2]] += weight * (fourth - third);
      ticks[path[row + 3]] += weight * (now - fourth);
    }
    for (; row < last; row++) {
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

  addSums({ count, paths, ticks }: PathSums): void {
    for (let index = 0; index < count; index++) this.add(paths[index], ticks[paths[index]]);
  }

  /** Appends the paths with positive ticks to a table that has room for all paths. Returns their sum. */
  appendPositive(into: { length: number; path: Int32Array; ticks: Float64Array }): number {
    const { count, paths, ticks } = this;
    const { path: keptPaths, ticks: keptTicks } = into;
    let kept = into.length;
    for (let index = 0; index < count; index++) {
      // Half of all differences are positive, at random, so arithmetic is much quicker here than a branch.
      const path = paths[index];
      keptPaths[kept] = path;
      kept += +(ticks[path] > 0);
    }
    let sum = 0;
    for (let row = into.length; row < kept; row++) {
      const difference = ticks[keptPaths[row]];
      keptTicks[row] = difference;
      sum += difference;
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
    const { ticks, used, paths, count, listed } = this;
    if (paths === listed.paths)
      for (let index = 0; index < count; index++) ticks[paths[index]] = used[paths[index]] = 0;
    else for (let path = 0; path < count; path++) ticks[path] = 0;
    this.paths = listed.paths;
    this.used = listed.used;
    this.count = 0;
  }

  private useAll(): void {
    const { used, paths, count } = this;
    for (let index = 0; index < count; index++) used[paths[index]] = 0;
    this.all ??= { paths: paths.map((_, path) => path), used: used.map(() => 1) };
    this.paths = this.all.paths;
    this.used = this.all.used;
    this.count = this.ticks.length;
  }
}
