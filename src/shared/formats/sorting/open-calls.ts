import type { Builder } from '../../trace/builder';
import { NONE, type Region, type RegionIndex, type Ticks } from '../../trace/definitions';
import { isRuntime } from '../../trace/regions';
import { Flag } from './records';

interface OpenCall {
  region: RegionIndex;
  key: number;
  flags: number;
  /** Infinity unless it is a slice. */
  end: Ticks;
}

/**
 * The calls of the location that is being played. Beneath them lies its state, which becomes a call of its own
 * wherever the innermost call would misstate whether the thread works:
 *
 *     state    running ──── blocked ──── running ──── blocked ──
 *     calls                 MPI_Recv ─── solve ─────────────────
 *     result   running ──── MPI_Recv ─── solve ─────────────────
 *                                                     blocked ──
 */
export class OpenCalls {
  depth = 0;
  private builder!: Builder;
  /** The entries are reused. */
  private readonly calls: OpenCall[] = [];
  private readonly runtime: Uint8Array;
  private now: Ticks = -Infinity;
  private state = NONE;
  private stateEnd: Ticks = Infinity;
  private stateFlags = 0;
  private nextState = NONE;
  private shownState = NONE;
  /** The keys of leaves at this time that came before their enters, and the call that one of them will end. */
  private readonly earlyLeaves: number[] = [];
  private endsAtOnce = false;

  constructor(
    regions: Region[],
    private readonly beforeLeave: () => void,
  ) {
    this.runtime = Uint8Array.from(regions, (region) => Number(isRuntime(region)));
  }

  /** The innermost region, or NONE. */
  get region(): RegionIndex {
    return this.shownState !== NONE || this.depth === 0 ? this.shownState : this.calls[this.depth - 1].region;
  }

  get inRuntimeCall(): boolean {
    return this.depth > 0 && this.runtime[this.calls[this.depth - 1].region] === 1;
  }

  begin(builder: Builder): void {
    this.builder = builder;
    this.now = -Infinity;
    this.depth = this.earlyLeaves.length = 0;
    this.state = this.shownState = NONE;
  }

  /** Slices that end at `time` stay open, since what happens then may be theirs. */
  advance(time: Ticks): void {
    if (time === this.now) return;
    if (this.endsAtOnce || this.earlyLeaves.length > 0) this.endInstant();
    if (this.state !== NONE || this.shownState !== NONE) {
      this.showState();
      if (this.stateEnd < time) {
        this.builder.at(Math.max(this.now, this.stateEnd));
        this.hideState();
      }
      if (this.stateEnd <= time) {
        const hasGap = this.stateEnd < time;
        this.setState(this.nextState, Infinity, 0, NONE);
        if (hasGap) this.showState();
      }
    }
    while (this.depth > 0 && this.calls[this.depth - 1].end < time) this.endSlice();
    this.now = time;
    this.builder.at(time);
  }

  slice(region: RegionIndex, end: Ticks, flags: number): void {
    while (this.depth > 0) {
      const outer = this.calls[this.depth - 1];
      // An unfinished call ends with the last event, and still holds that.
      if (outer.end > this.now || (outer.flags & Flag.unfinished && end <= outer.end)) break;
      this.endSlice();
    }
    this.push(region, 0, flags, end);
  }

  enter(region: RegionIndex, key: number, flags: number): void {
    if (this.endsAtOnce) this.pop(false);
    if (flags & Flag.replaces) this.leaveFrom(this.depthOf(key));
    this.push(region, key, flags, Infinity);
    const early = this.earlyLeaves.length > 0 ? this.earlyLeaves.lastIndexOf(key) : NONE;
    this.endsAtOnce = early !== NONE;
    if (this.endsAtOnce) this.earlyLeaves.splice(early, 1);
  }

  leave(key: number): void {
    const depth = this.depthOf(key);
    if (depth !== NONE) this.leaveFrom(depth);
    else if (key === 0) this.builder.defect('unbalancedLeave');
    else this.earlyLeaves.push(key);
  }

  reset(): void {
    while (this.depth > 0) this.pop(false);
  }

  setState(region: RegionIndex, end: Ticks, flags: number, next: RegionIndex): void {
    this.state = region;
    this.nextState = next;
    this.stateEnd = end;
    this.stateFlags = flags;
  }

  /** Makes the state's call agree with the others. It waits for this until all calls of the same time are known. */
  showState(): void {
    let wanted = this.stateEnd > this.now ? this.state : NONE;
    if (wanted !== NONE && this.depth > 0) {
      const differs = this.inRuntimeCall !== (this.runtime[wanted] === 1);
      if (!differs || !(this.stateFlags & Flag.overridesCalls)) wanted = NONE;
    }
    if (wanted === this.shownState) return;
    this.hideState();
    if (wanted !== NONE) this.builder.enter(wanted);
    this.shownState = wanted;
  }

  end(): void {
    if (this.state !== NONE && this.stateEnd < Infinity) this.advance(Math.max(this.now, this.stateEnd));
    this.endInstant();
    this.hideState();
    while (this.depth > 0) {
      const { end, flags } = this.calls[this.depth - 1];
      if (end < Infinity) this.endSlice();
      else this.pop(!(flags & Flag.openEnded));
    }
  }

  private endInstant(): void {
    if (this.endsAtOnce) this.pop(false);
    while (this.earlyLeaves.length > 0) {
      this.earlyLeaves.pop();
      this.builder.defect('unbalancedLeave');
    }
  }

  private depthOf(key: number): number {
    let depth = this.depth - 1;
    while (depth >= 0 && this.calls[depth].key !== key) depth--;
    return depth;
  }

  private leaveFrom(depth: number): void {
    if (depth === NONE) return;
    while (this.depth > depth) this.pop(this.depth > depth + 1);
  }

  private hideState(): void {
    if (this.shownState !== NONE) this.builder.leave();
    this.shownState = NONE;
  }

  private push(region: RegionIndex, key: number, flags: number, end: Ticks): void {
    this.hideState();
    this.builder.enter(region);
    if (this.depth === this.calls.length) this.calls.push({ region, key, flags, end: Infinity });
    const call = this.calls[this.depth++];
    call.region = region;
    call.key = key;
    call.flags = flags;
    call.end = end;
  }

  private endSlice(): void {
    const { end, flags } = this.calls[this.depth - 1];
    this.builder.at(end);
    this.pop((flags & Flag.unfinished) !== 0);
  }

  private pop(isUnfinished: boolean): void {
    this.hideState();
    this.beforeLeave();
    this.depth--;
    this.endsAtOnce = false;
    if (isUnfinished) this.builder.abandon();
    else this.builder.leave();
  }
}
