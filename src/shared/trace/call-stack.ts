import { type GrowingCallTree, type PathIndex, ROOT } from './call-tree';
import { NONE, type Region, type RegionIndex, type Ticks } from './definitions';
import { checkLimit, limits } from './limits';
import { isRuntime, synchronises } from './regions';
import { allocateSteps, STEPS_PER_PAGE, type Steps } from './steps';
import { GrowingTable } from './table';
import { schemas } from './tables';

const SYNCHRONISES = 1;
const RUNTIME = 2;
// The fields of an entry of `frames`, and of `known`.
const REGION = 0;
const PATH = 1;
const CALL = 2;
const FRAME = 3;
const TRAITS = 0;
const CALLER = 1;
const CALLEE = 2;
const KNOWN = 3;
const MAX_DEPTH = limits['nested calls'];

/** The open calls of one location. It turns enters and leaves into pages of steps, and keeps the `calls` table. */
export class CallStack {
  readonly calls = new GrowingTable(schemas.calls);
  /** Every event passes through here, and a double that is passed to a function may have to be allocated. */
  now: Ticks = -Infinity;
  depth = 0;
  /** The innermost open region, or NONE. */
  region: RegionIndex = NONE;
  private path: PathIndex = ROOT;
  private readonly steps = allocateSteps();
  private stepCount = 0;
  /** By depth: the enter time, and the region, path and row in `calls`. */
  private readonly enterTimes = new Float64Array(MAX_DEPTH + 1);
  private readonly frames = new Int32Array(FRAME * (MAX_DEPTH + 1));
  /** By region: its traits, and the last path that it was called from with the path that this gave. */
  private readonly known: Int32Array;

  constructor(
    regions: Region[],
    private readonly tree: GrowingCallTree,
    private readonly onPage: (steps: Steps) => void,
  ) {
    this.known = new Int32Array(KNOWN * regions.length).fill(NONE);
    regions.forEach((region, index) => {
      this.known[KNOWN * index + TRAITS] =
        (synchronises(region) ? SYNCHRONISES : 0) | (isRuntime(region) ? RUNTIME : 0);
    });
    this.frames.set([NONE, ROOT, NONE]);
  }

  push(region: RegionIndex, partial: number): void {
    const { known, frames } = this;
    const entry = KNOWN * region;
    if (known[entry + CALLER] !== this.path) this.learnPath(region);
    const path = known[entry + CALLEE];
    const depth = ++this.depth;
    this.step(path, partial);
    this.region = region;
    this.enterTimes[depth] = this.now;
    frames[FRAME * depth + REGION] = region;
    frames[FRAME * depth + PATH] = path;
    frames[FRAME * depth + CALL] = known[entry + TRAITS] & SYNCHRONISES ? this.addCall(this.now) : NONE;
  }

  pop(partial: number): void {
    const { frames } = this;
    const frame = FRAME * --this.depth;
    const call = frames[frame + FRAME + CALL];
    if (call !== NONE) this.calls.rows.leave[call] = this.now;
    this.region = frames[frame + REGION];
    this.step(frames[frame + PATH], partial);
  }

  /** How many calls are open inside the innermost call of `region`, or NONE if it is not open. */
  callsInside(region: RegionIndex): number {
    const { rows } = this.tree.nodes;
    for (let path = this.path; path !== ROOT; path = rows.parent[path]) {
      if (rows.region[path] === region) return this.depth - rows.depth[path];
    }
    return NONE;
  }

  /** When the runtime call that holds an event began. An event directly in the program's code has only its own time. */
  get enterOfHoldingCall(): Ticks {
    return this.inRuntime() ? this.enterTimes[this.depth] : this.now;
  }

  /** The row in `calls` of the runtime call that holds an event. Outside one, that is a call of no length. */
  holdingCall(): number {
    const call = this.currentCall;
    return call !== NONE && this.inRuntime() ? call : this.addHoldingCall();
  }

  /** The row in `calls` of the innermost open call, or NONE if it has none. */
  get currentCall(): number {
    return this.frames[FRAME * this.depth + CALL];
  }

  /** Hands over the steps so far. */
  finish(): void {
    this.steps.length = this.stepCount;
    if (this.stepCount > 1) this.onPage(this.steps);
    this.stepCount = 0;
  }

  private inRuntime(): boolean {
    return this.depth > 0 && (this.known[KNOWN * this.region + TRAITS] & RUNTIME) !== 0;
  }

  private addCall(enter: Ticks): number {
    const call = this.calls.add();
    const { rows } = this.calls;
    rows.enter[call] = enter;
    rows.leave[call] = enter;
    rows.path[call] = this.path;
    return call;
  }

  private addHoldingCall(): number {
    if (!this.inRuntime()) return this.addCall(this.now);
    // A traced callback may have added rows since the call began, and the table must stay in order.
    const latest = this.calls.length > 0 ? this.calls.rows.enter[this.calls.length - 1] : -Infinity;
    const call = this.addCall(Math.max(this.enterTimes[this.depth], latest));
    this.frames[FRAME * this.depth + CALL] = call;
    return call;
  }

  /** A deeper call always has a new caller, so this is also where depth is checked. */
  private learnPath(region: RegionIndex): void {
    checkLimit('nested calls', this.depth + 1);
    this.known[KNOWN * region + CALLER] = this.path;
    this.known[KNOWN * region + CALLEE] = this.tree.child(this.path, region);
  }

  private step(path: PathIndex, partial: number): void {
    if (this.stepCount === 0 || this.stepCount > STEPS_PER_PAGE) this.turnPage();
    const { steps } = this;
    const row = this.stepCount++;
    steps.time[row] = this.now;
    steps.path[row] = path;
    steps.partial[row] = partial;
    this.path = path;
  }

  private turnPage(): void {
    const { steps } = this;
    const start = this.stepCount > 0 ? steps.time[this.stepCount - 1] : this.now;
    this.finish();
    steps.time[0] = start;
    steps.path[0] = this.path;
    this.stepCount = 1;
  }
}
