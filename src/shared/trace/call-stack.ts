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
  path: PathIndex = ROOT;
  depth = 0;
  private readonly steps = allocateSteps();
  private stepCount = 0;
  /** By depth. */
  private readonly enterTimes = new Float64Array(MAX_DEPTH + 1);
  private readonly callRows = new Int32Array(MAX_DEPTH + 1).fill(NONE);
  private readonly traits: Uint8Array;

  constructor(
    regions: Region[],
    private readonly tree: GrowingCallTree,
    private readonly onPage: (steps: Steps) => void,
  ) {
    this.traits = Uint8Array.from(
      regions,
      (region) => (synchronises(region) ? SYNCHRONISES : 0) | (isRuntime(region) ? RUNTIME : 0),
    );
  }

  /** The innermost open region, or NONE. */
  get region(): RegionIndex {
    return this.tree.nodes.rows.region[this.path];
  }

  push(time: Ticks, region: RegionIndex, partial: number): void {
    if (this.depth === MAX_DEPTH) checkLimit('nested calls', MAX_DEPTH + 1);
    const depth = ++this.depth;
    this.step(time, this.tree.child(this.path, region), partial);
    this.enterTimes[depth] = time;
    this.callRows[depth] = this.traits[region] & SYNCHRONISES ? this.addCall(time) : NONE;
  }

  pop(time: Ticks, partial: number): void {
    const call = this.callRows[this.depth--];
    if (call !== NONE) this.calls.rows.leave[call] = time;
    this.step(time, this.tree.nodes.rows.parent[this.path], partial);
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
  enterOfCallAt(time: Ticks): Ticks {
    return this.inRuntime() ? this.enterTimes[this.depth] : time;
  }

  /** The row in `calls` of the runtime call that holds an event. Outside one, that is a call of no length. */
  callAt(time: Ticks): number {
    if (!this.inRuntime()) return this.addCall(time);
    if (this.callRows[this.depth] === NONE) {
      // A traced callback may have added rows since the call began, and the table must stay in order.
      const latest = this.calls.length > 0 ? this.calls.rows.enter[this.calls.length - 1] : -Infinity;
      this.callRows[this.depth] = this.addCall(Math.max(this.enterTimes[this.depth], latest));
    }
    return this.callRows[this.depth];
  }

  /** The row in `calls` of the innermost open call, or NONE if it has none. */
  get currentCall(): number {
    return this.callRows[this.depth];
  }

  /** Hands over the last page. No call may be open. */
  finish(): void {
    if (this.stepCount > 1) this.flush();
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

  private step(time: Ticks, path: PathIndex, partial: number): void {
    if (this.stepCount === 0) this.startPage(time);
    const { steps } = this;
    const row = this.stepCount++;
    steps.time[row] = time;
    steps.path[row] = path;
    steps.partial[row] = partial;
    this.path = path;
    if (row === STEPS_PER_PAGE) {
      this.flush();
      this.startPage(time);
    }
  }

  private startPage(time: Ticks): void {
    this.steps.time[0] = time;
    this.steps.path[0] = this.path;
    this.stepCount = 1;
  }

  private flush(): void {
    this.steps.length = this.stepCount;
    this.onPage(this.steps);
  }
}
