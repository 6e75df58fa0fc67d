import type { PathIndex } from '../../trace/call-tree';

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
    while (this.count > 0) {
      const path = this.paths[--this.count];
      this.ticks[path] = this.used[path] = 0;
    }
  }
}
