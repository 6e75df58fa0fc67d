import type { Trace } from '../../index/trace';
import type { PathIndex } from '../../trace/call-tree';
import type { Ticks } from '../../trace/definitions';
import { isRuntime } from '../../trace/regions';
import type { FoundDelay } from './scenario';

/** What remains of a removed delay's function, and of the other work around it. */
interface Removal extends FoundDelay {
  inRegion: number;
  elsewhere: number;
}

/** The delays that a scenario takes from one location. It must be asked about rising times. */
export class RemovedDelays {
  /** Latest first. */
  private readonly left: Removal[];

  /** `isWork` is by call path. */
  constructor(
    private readonly trace: Trace,
    private readonly isWork: Uint8Array,
    delays: FoundDelay[],
  ) {
    this.left = delays.map((delay) => this.removalOf(delay)).sort((a, b) => b.from - a.from);
  }

  get isEmpty(): boolean {
    return this.left.length === 0;
  }

  /** The factor on the time that passes in a call path, or null outside the delays. */
  factorAt(time: Ticks, path: PathIndex): number | null {
    const removal = this.at(time);
    if (removal?.region === this.trace.callTree.region[path]) return removal.inRegion;
    return removal && this.isWork[path] ? removal.elsewhere : null;
  }

  /** What remains of the stall in a call that ends at a time. */
  stallOf(stall: number, path: PathIndex, leave: Ticks): number {
    const removal = this.at(leave - 0.5);
    return removal?.region === this.trace.callTree.region[path] ? Math.max(0, stall - removal.ticks) : stall;
  }

  private at(time: Ticks): Removal | undefined {
    const { left } = this;
    while (left.length > 0 && left[left.length - 1].to <= time) left.pop();
    return left.length > 0 && left[left.length - 1].from <= time ? left[left.length - 1] : undefined;
  }

  private removalOf(delay: FoundDelay): Removal {
    const { callTree, definitions } = this.trace;
    let [inRegion, elsewhere] = [0, 0];
    for (const { length, time, path } of this.trace.steps(delay.location, delay.from, delay.to)) {
      for (let row = 1; row < length; row++) {
        const ticks = Math.max(0, Math.min(time[row], delay.to) - Math.max(time[row - 1], delay.from));
        if (callTree.region[path[row - 1]] === delay.region) inRegion += ticks;
        else if (this.isWork[path[row - 1]]) elsewhere += ticks;
      }
    }
    const left = (ticks: number, excess: number) => (ticks > 0 ? Math.max(0, 1 - Math.max(0, excess) / ticks) : 1);
    const region = definitions.regions[delay.region];
    const rest = region && isRuntime(region) ? 0 : delay.ticks - inRegion;
    return { ...delay, inRegion: left(inRegion, delay.ticks), elsewhere: left(elsewhere, rest) };
  }
}
