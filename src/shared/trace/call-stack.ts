import { batchCodes, batchTimes, isLeaveCode, leaveCode, regionOfCode } from './call-batch';
import { type GrowingCallTree, type PathIndex, ROOT } from './call-tree';
import { NONE, type Region, type RegionIndex, type Ticks } from './definitions';
import { checkLimit, limits } from './limits';
import { isRuntime, synchronises } from './regions';
import { allocateSteps, STEPS_PER_PAGE, type Steps } from './steps';
import { GrowingTable } from './table';
import { schemas } from './tables';

const SYNCHRONISES = 1;
const RUNTIME = 2;
const MAX_DEPTH = limits['nested calls'];

/** The open calls of one location. It turns enters and leaves into pages of steps, and keeps the `calls` table. */
export class CallStack {
  readonly calls = new GrowingTable(schemas.calls);
  /** Every event passes through here, and a double that is passed to a function may have to be allocated. */
  now: Ticks = -Infinity;
  depth = 0;
  private path: PathIndex = ROOT;
  private readonly steps = allocateSteps();
  private stepCount = 0;
  /** By depth. */
  private readonly enterTimes = new Float64Array(MAX_DEPTH + 1);
  private readonly paths = new Int32Array(MAX_DEPTH + 1);
  /** By depth: the call's `leaveCode`. It is complemented if the call has a row in `calls`, which `callRows` then gives. */
  private readonly exits = new Int32Array(MAX_DEPTH + 1);
  private readonly callRows = new Int32Array(MAX_DEPTH + 1);
  /** By region. */
  private readonly traits: Uint8Array;
  /** Pairs by region, unless it synchronises: the last path that it was called from, and the path that this gave. */
  private readonly lastCalls: Int32Array;

  constructor(
    regions: Region[],
    private readonly tree: GrowingCallTree,
    private readonly onPage: (steps: Steps) => void,
  ) {
    this.traits = Uint8Array.from(
      regions,
      (region) => (synchronises(region) ? SYNCHRONISES : 0) | (isRuntime(region) ? RUNTIME : 0),
    );
    this.lastCalls = new Int32Array(2 * regions.length).fill(NONE);
  }

  /** The innermost open region, or NONE. */
  get region(): RegionIndex {
    const exit = this.exits[this.depth];
    return this.depth === 0 ? NONE : regionOfCode(exit < 0 ? ~exit : exit);
  }

  push(region: RegionIndex, partial: number): void {
    if (this.depth === MAX_DEPTH) checkLimit('nested calls', this.depth + 1);
    const { lastCalls, path: caller } = this;
    const path = lastCalls[2 * region] === caller ? lastCalls[2 * region + 1] : this.tree.child(caller, region);
    const depth = ++this.depth;
    this.step(path, partial);
    this.enterTimes[depth] = this.now;
    this.paths[depth] = path;
    this.exits[depth] = leaveCode(region);
    if (this.traits[region] & SYNCHRONISES) this.setCurrentCall(this.addCall(this.now));
    else {
      lastCalls[2 * region] = caller;
      lastCalls[2 * region + 1] = path;
    }
  }

  pop(partial: number): void {
    const call = this.currentCall;
    if (call !== NONE) this.calls.rows.leave[call] = this.now;
    this.step(this.paths[--this.depth], partial);
  }

  /**
   * `push` and `pop` for the events of a batch, with the state in locals. Returns the index of the first that needs
   * more: a new caller, a row in `calls`, a new page, a leave out of turn, or an event of another kind. `now` stays.
   */
  followPlainCalls(from: number, length: number): number {
    const { lastCalls, paths, exits, enterTimes } = this;
    const { time: stepTimes, path: stepPaths } = this.steps;
    let depth = this.depth | 0;
    let path = this.path | 0;
    const shift = (this.stepCount - from) | 0;
    const end = Math.min(length, this.stepCount === 0 ? 0 : STEPS_PER_PAGE + 1 - shift) | 0;
    let at = from | 0;
    for (; at < end; at = (at + 1) | 0) {
      const code = batchCodes[at];
      if (code < 0) break;
      let now = batchTimes[at];
      if (isLeaveCode(code)) {
        if (exits[depth] !== code) break;
        depth = (depth - 1) | 0;
        path = paths[depth];
      } else {
        // An enter's code is twice its region.
        if (lastCalls[code] !== path) break;
        const callee = lastCalls[code | 1];
        const next = (at + 1) | 0;
        if (next < end && batchCodes[next] === (code | 1)) {
          // Most calls make no other, and need no place on the stack.
          stepTimes[(at + shift) | 0] = now;
          stepPaths[(at + shift) | 0] = callee;
          now = batchTimes[next];
          at = next;
        } else {
          path = callee;
          depth = (depth + 1) | 0;
          enterTimes[depth] = now;
          paths[depth] = path;
          exits[depth] = code | 1;
        }
      }
      stepTimes[(at + shift) | 0] = now;
      stepPaths[(at + shift) | 0] = path;
    }
    this.depth = depth;
    this.path = path;
    this.stepCount = at + shift;
    return at;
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
    return this.exits[this.depth] < 0 ? this.callRows[this.depth] : NONE;
  }

  /** Hands over the steps so far. */
  finish(): void {
    this.steps.length = this.stepCount;
    if (this.stepCount > 1) this.onPage(this.steps);
    this.steps.partial.fill(0, 1, this.stepCount);
    this.stepCount = 0;
  }

  private inRuntime(): boolean {
    return this.depth > 0 && (this.traits[this.region] & RUNTIME) !== 0;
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
    this.setCurrentCall(call);
    return call;
  }

  private setCurrentCall(call: number): void {
    this.exits[this.depth] = ~this.exits[this.depth];
    this.callRows[this.depth] = call;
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
