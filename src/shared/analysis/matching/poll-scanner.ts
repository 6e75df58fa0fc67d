import type { Trace } from '../../index/trace';
import { type CallTree, type PathIndex, ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Region, type Ticks } from '../../trace/definitions';
import { isEnter } from '../../trace/steps';
import { GrowingTable } from '../../trace/table';
import type { AllRows, CallIndex } from '../../trace/tables';
import { testsRequest } from './call-roles';

/** The code of a busy loop takes less than this between two polls. A longer pause is a nap, or untraced work. */
const LONGEST_SPIN_SECONDS = 10e-6;
/** A traced function that takes longer between two polls does more than check whether the loop is done. */
const LONGEST_CHECK_SECONDS = 1e-6;
/** With fewer pauses, a loop says nothing of their kind: a single one may be the computation before it. */
const FEWEST_NAPS = 3;
/** What follows a poll within this share of a nap follows at once. After a piece of work, a whole one would pass. */
const PROMPT_SHARE_OF_NAP = 0.5;

const SLEEPS = /sleep|yield|back_?off|(^|_)(nap|pause|relax)(_|$)/i;

/** What a call means for a polling loop around it. */
const Kind = { work: 0, idle: 1, test: 2, probe: 3, blocks: 4, interrupts: 5 } as const;

function kindOf(region: Region): number {
  const { name, paradigm, role } = region;
  if (role === 'test') return testsRequest(region) ? Kind.test : Kind.probe;
  if (role === 'wait' || role === 'receive' || role === 'probe') return Kind.blocks;
  if (paradigm !== 'mpi') return SLEEPS.test(name) ? Kind.idle : Kind.work;
  return role === 'management' || role === 'postReceive' ? Kind.idle : Kind.interrupts;
}

/** By call path. */
export function kindsOfPaths({ callTree, definitions }: Trace): Uint8Array {
  const ofRegion = definitions.regions.map(kindOf);
  const kinds = new Uint8Array(callTree.length);
  for (let path = 1; path < callTree.length; path++)
    kinds[path] = ofRegion[callTree.region[path]] || (kinds[callTree.parent[path]] && Kind.idle);
  return kinds;
}

function commonCaller({ parent }: CallTree, a: PathIndex, b: PathIndex): PathIndex {
  while (a !== b) {
    if (a > b) a = parent[a];
    else b = parent[b];
  }
  return a;
}

/** A loop runs from `firstPoll`, and has no long pause from `spinStart` on. `poll` is the path of its last poll. */
export const foundSchema = {
  call: 'i32',
  firstPoll: 'f64',
  spinStart: 'f64',
  end: 'f64',
  entered: 'f64',
  path: 'i32',
  poll: 'i32',
} as const;

/**
 * Finds runs of polls that have no traced work between them, and the call that ends each:
 *
 *     poll ···· poll ···· poll poll poll receive
 *     ↑ firstPoll         ↑ spinStart
 */
export class PollScanner {
  readonly found = new GrowingTable(foundSchema);
  /** By the path of the poll: its loops with long pauses, and those of them that ended when it succeeded. */
  readonly endings = new Map<PathIndex, { poll: PathIndex; loops: number; bySuccess: number }>();
  private readonly longestSpin: Ticks;
  private readonly longestCheck: Ticks;

  // The open loop, if `poll` is not NONE. `path` is the innermost call path that holds all of it.
  private poll: PathIndex = NONE;
  private path: PathIndex = ROOT;
  private firstPoll: Ticks = 0;
  private spinStart: Ticks = 0;
  private lastLeave: Ticks = 0;
  private naps = 0;
  private napTicks = 0;
  // The time since its last poll: in other traced functions, and in the functions that hold the loop.
  private worked = 0;
  private paused = 0;
  /** A loop of naps that has succeeded, until the thread shows by its next call whether the loop ended there. */
  private succeeded: { poll: PathIndex; path: PathIndex; leave: Ticks; deadline: Ticks } | null = null;

  constructor(
    private readonly trace: Trace,
    private readonly calls: AllRows<'calls'>,
    private readonly kinds: Uint8Array,
  ) {
    const { definitions } = trace;
    this.longestSpin = LONGEST_SPIN_SECONDS * definitions.ticksPerSecond;
    this.longestCheck = LONGEST_CHECK_SECONDS * definitions.ticksPerSecond;
  }

  scan(location: LocationIndex): void {
    const { calls, kinds } = this;
    const endCall = calls.first[location + 1];
    let next = calls.first[location];
    for (const steps of this.trace.steps(location)) {
      for (let row = 1; row < steps.length; row++) {
        const time = steps.time[row];
        const path = steps.path[row];
        const enters = isEnter(steps, row);
        if (this.succeeded) this.judgeSuccess(time, path, enters);
        if (this.poll !== NONE) this.pass(steps.path[row - 1], steps.time[row - 1], time);
        const kind = kinds[path];
        if (!enters || kind <= Kind.idle || (this.poll === NONE && kind > Kind.probe)) continue;
        while (next < endCall && calls.enter.get(next) < time) next++;
        // Only a poll that completed something has a row.
        const call = next < endCall && calls.enter.get(next) === time && calls.path.get(next) === path ? next++ : NONE;
        if (kind <= Kind.probe) this.enterPoll(path, time, call);
        else if (kind === Kind.blocks && call !== NONE) this.enterBlockingCall(call);
        else this.abandon();
      }
    }
    this.abandon();
    this.succeeded = null;
  }

  private pass(path: PathIndex, from: Ticks, to: Ticks): void {
    if (path === this.poll) this.lastLeave = to;
    else if (this.kinds[path] !== Kind.work) return;
    else if (path !== this.path && commonCaller(this.trace.callTree, path, this.poll) !== path)
      this.worked += to - from;
    else {
      this.paused += to - from;
      this.path = Math.min(this.path, path);
    }
  }

  /** In a loop that has been spinning for longer than a pause lasts, that pause is the operating system's doing. */
  private get hasNapped(): boolean {
    return this.paused > Math.max(this.longestSpin, this.lastLeave - this.spinStart);
  }

  private enterPoll(path: PathIndex, time: Ticks, call: CallIndex): void {
    if (this.worked > this.longestCheck) this.abandon();
    if (this.poll === NONE) {
      this.firstPoll = this.spinStart = time;
      this.path = path;
      this.naps = this.napTicks = 0;
    } else if (this.hasNapped) {
      this.spinStart = time;
      this.naps++;
      this.napTicks += this.paused;
    }
    if (path !== this.poll) this.path = commonCaller(this.trace.callTree, this.path, path);
    this.poll = path;
    this.worked = this.paused = 0;
    this.lastLeave = time;
    if (call !== NONE) this.succeed(call, this.calls.leave.get(call));
  }

  /** A receive ends a loop of probes that found its message. After tests, the loop gave up, and only its spin counts. */
  private enterBlockingCall(call: CallIndex): void {
    const gap = this.worked + this.paused;
    const prompt =
      gap <=
      Math.max(
        this.longestSpin,
        this.lastLeave - this.spinStart,
        (PROMPT_SHARE_OF_NAP * this.napTicks) / this.naps || 0,
      );
    if (prompt && this.kinds[this.poll] === Kind.probe) this.succeed(call, this.lastLeave);
    else {
      if (prompt && this.worked <= this.longestCheck) this.add(call, this.spinStart, this.lastLeave);
      this.abandon();
    }
  }

  private succeed(call: CallIndex, end: Ticks): void {
    const nap = this.napTicks / this.naps;
    // A loop that spun for long at its end did not nap before that, but worked.
    if (this.naps > 0 && this.lastLeave - this.spinStart > nap) this.add(call, this.spinStart, end);
    else {
      this.add(call, this.firstPoll, end);
      const leave = this.calls.leave.get(call);
      if (this.naps >= FEWEST_NAPS)
        this.succeeded = { poll: this.poll, path: this.path, leave, deadline: leave + PROMPT_SHARE_OF_NAP * nap };
      this.poll = NONE;
    }
    this.abandon();
  }

  private judgeSuccess(time: Ticks, path: PathIndex, enters: boolean): void {
    const { succeeded } = this;
    if (!succeeded || time < succeeded.leave || (!enters && path >= succeeded.path)) return;
    this.countEnding(succeeded.poll, time <= succeeded.deadline);
    this.succeeded = null;
  }

  private abandon(): void {
    if (this.poll !== NONE && this.naps >= FEWEST_NAPS) this.countEnding(this.poll, false);
    this.poll = NONE;
  }

  private countEnding(poll: PathIndex, bySuccess: boolean): void {
    const ending = this.endings.get(poll) ?? { poll, loops: 0, bySuccess: 0 };
    this.endings.set(poll, ending);
    ending.loops++;
    ending.bySuccess += Number(bySuccess);
  }

  private add(call: CallIndex, firstPoll: Ticks, end: Ticks): void {
    const row = this.found.add();
    const { rows } = this.found;
    rows.call[row] = call;
    rows.firstPoll[row] = firstPoll;
    rows.spinStart[row] = this.spinStart;
    rows.end[row] = end;
    rows.entered[row] = this.calls.enter.get(call);
    rows.path[row] = this.path;
    rows.poll[row] = this.poll;
  }
}
