import { batchCodes, batchTimes, isLeaveCode, regionOfCode } from './call-batch';
import { CallStack } from './call-stack';
import type { GrowingCallTree } from './call-tree';
import { type Definitions, type LocationIndex, NONE, type RegionIndex, type Ticks } from './definitions';
import { addDefect, type DefectKind, type Defects } from './health';
import { Operations } from './operations';
import { rankNumber } from './rank-numbers';
import type { Steps } from './steps';
import { GrowingTable } from './table';
import { RecordKind, type Rows, schemas, type TableName } from './tables';

/** Takes a location's pages as they fill. The builder reuses their memory. */
export interface PageSink {
  steps(steps: Steps): void;
  rows<Name extends TableName>(name: Name, rows: Rows<Name>): void;
}

const ROWS_PER_PAGE = 8192;

/**
 * The one way into a trace: readers, the simulator and the replay all call this, for one location at a time and
 * in time order. Move the clock with `at`, then say what happened.
 *
 *     builder.at(10).enter(mpiSend);
 *     builder.operations.send(peer, communicator, tag, bytes);
 *     builder.at(15).leave();
 */
export class Builder {
  readonly operations: Operations;
  readonly defects: Defects = {};
  /** How many event records the source has, which only the source can say: it adds to this. */
  events = 0;
  /** The first time of the current location. */
  start: Ticks = Infinity;
  private location: LocationIndex = NONE;
  private readonly stack: CallStack;
  private readonly records = new GrowingTable(schemas.records);
  private readonly samples = new GrowingTable(schemas.samples);
  private readonly attributes = new GrowingTable(schemas.attributes);
  /** The running explicit task and the depth at which its calls begin, and the open calls of suspended tasks. */
  private task: { key: string; depth: number } | null = null;
  private readonly suspended = new Map<string, RegionIndex[]>();

  constructor(
    private readonly definitions: Definitions,
    tree: GrowingCallTree,
    private readonly sink: PageSink,
  ) {
    this.stack = new CallStack(definitions.regions, tree, (steps) => sink.steps(steps));
    this.operations = new Operations(this.stack, this);
  }

  /** Takes all the events of a location. */
  build(location: LocationIndex, read: LocationReader): void {
    this.location = location;
    this.start = Infinity;
    this.stack.now = -Infinity;
    read(location, this);
    this.end();
  }

  at(time: Ticks): this {
    if (time < this.stack.now) this.defect('timeRanBackwards');
    else this.stack.now = time;
    if (this.start === Infinity) this.start = time;
    return this;
  }

  get now(): Ticks {
    return this.stack.now;
  }

  /** How many calls are open. */
  get depth(): number {
    return this.stack.depth;
  }

  enter(region: RegionIndex): void {
    this.stack.push(region, 0);
  }

  /** Leaves the innermost call. */
  leave(): void {
    if (this.stack.depth > 0) this.stack.pop(0);
    else this.defect('unbalancedLeave');
  }

  /** Leaves the innermost call, which the source says is unfinished. */
  abandon(): void {
    this.defect('unfinishedCall');
    if (this.stack.depth > 0) this.stack.pop(1);
  }

  /** Leaves a named call, and with it any that were left open inside it. */
  leaveRegion(region: RegionIndex): void {
    if (this.stack.region === region) this.stack.pop(0);
    else this.leaveOutOfTurn(region);
  }

  /** Takes a batch's enters and leaves from `from` on. Returns the index of the next other event, and moves to its time. */
  follow(from: number, end: number): number {
    const { stack } = this;
    for (let at = from; at < end; at++) {
      if (batchCodes[at] >= 0) at = stack.followPlainCalls(at, end);
      if (at === end) break;
      const code = batchCodes[at];
      stack.now = batchTimes[at];
      if (code < 0) return at;
      if (isLeaveCode(code)) this.leaveRegion(regionOfCode(code));
      else this.enter(regionOfCode(code));
    }
    stack.now = batchTimes[end - 1];
    return end;
  }

  /** Each explicit task has its own calls, which stand on those of the thread. Null switches back to the thread. */
  switchTask(key: string | null): void {
    if (key === (this.task?.key ?? null)) return;
    const { stack, task } = this;
    if (task && stack.depth > task.depth) {
      const open: RegionIndex[] = [];
      while (stack.depth > task.depth) {
        open.push(stack.region);
        stack.pop(1);
      }
      this.suspended.set(task.key, open.reverse());
    }
    this.task = key === null ? null : { key, depth: stack.depth };
    if (key === null) return;
    for (const region of this.suspended.get(key) ?? []) stack.push(region, 1);
    this.suspended.delete(key);
  }

  /** `RecordKind` says what the columns hold. */
  record(kind: number, subject = NONE, peer = NONE, id = 0, value = 0): void {
    const row = this.records.add();
    const { rows } = this.records;
    rows.time[row] = this.now;
    rows.kind[row] = kind;
    rows.call[row] = this.stack.currentCall;
    rows.subject[row] = subject;
    rows.peer[row] = peer;
    rows.id[row] = id;
    rows.value[row] = value;
    if (kind === RecordKind.bufferFlush) this.defect('bufferFlush');
    if (row === ROWS_PER_PAGE) this.flush('records', this.records);
  }

  sample(counter: number, value: number): void {
    const row = this.samples.add();
    const { rows } = this.samples;
    rows.time[row] = this.now;
    rows.counter[row] = counter;
    rows.value[row] = value;
    if (row === ROWS_PER_PAGE) this.flush('samples', this.samples);
  }

  /** Several calls may begin at one time, so `region` says whose it is. By default that is the innermost open call. */
  attribute(name: number, value: number, isText: boolean, region: RegionIndex = this.stack.region): void {
    const row = this.attributes.add();
    const { rows } = this.attributes;
    rows.time[row] = this.now;
    rows.region[row] = region;
    rows.name[row] = name;
    rows.isText[row] = isText ? 1 : 0;
    rows.value[row] = value;
    if (row === ROWS_PER_PAGE) this.flush('attributes', this.attributes);
  }

  /** `where` is a position in the file. Without it, the defect is placed by its location. */
  defect(kind: DefectKind, where?: string): void {
    const { name, rank } = this.definitions.locations[this.location];
    addDefect(this.defects, kind, where ?? `rank ${rankNumber(this.definitions, rank)}, ${name}`);
  }

  /** Closes what is still open, and hands over the location's last pages. */
  private end(): void {
    while (this.stack.depth > 0) this.abandon();
    this.task = null;
    this.suspended.clear();
    this.stack.finish();
    this.operations.finish();
    this.flush('calls', this.stack.calls);
    this.flush('sends', this.operations.sends);
    this.flush('receives', this.operations.receives);
    this.flush('collectives', this.operations.collectives);
    this.flush('records', this.records);
    this.flush('samples', this.samples);
    this.flush('attributes', this.attributes);
  }

  private leaveOutOfTurn(region: RegionIndex): void {
    // Tracers do not keep their own bookkeeping nested: EZTrace leaves the program after it enters its clean-up.
    const isTracers = [region, this.stack.region].some(
      (each) => this.definitions.regions[each]?.paradigm === 'measurement',
    );
    if (!isTracers) this.defect('unbalancedLeave');
    const inside = this.stack.callsInside(region);
    if (inside === NONE) return;
    for (let open = inside; open > 0; open--) this.stack.pop(isTracers ? 0 : 1);
    this.stack.pop(0);
  }

  private flush<Name extends TableName>(name: Name, table: GrowingTable<(typeof schemas)[Name]>): void {
    if (table.length > 0) this.sink.rows(name, table.view());
    table.length = 0;
  }
}

/** Gives the builder one location's events. */
export type LocationReader = (location: LocationIndex, builder: Builder) => void;
