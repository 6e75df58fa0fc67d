import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { isOnDevice } from '../../trace/devices';
import { isRuntime } from '../../trace/regions';
import type { Dependencies } from '../dependencies/dependencies';
import { dependenciesLayer } from '../dependencies/dependencies-layer';
import { helperLocations } from '../devices/host-threads';
import { markPaths } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import { communicationLayer } from '../matching/communication-layer';
import { StepPages } from '../step-pages';
import { Pattern, type WaitIndex, type Waits } from '../waits/waits';
import { waitsLayer } from '../waits/waits-layer';
import { BusyTimes } from './busy-times';
import { Meetings } from './meetings';
import { type GroupMeetings, meetingsLayer } from './meetings-layer';
import { PathSums } from './path-sums';
import { sharedPaths } from './shared-paths';
import type { WaitLane } from './wait-lanes';
import { BackwardWalk } from './walk-back';

export const intervalNeeds = {
  communication: communicationLayer,
  waits: waitsLayer,
  dependencies: dependenciesLayer,
  meetings: meetingsLayer,
};

export interface IntervalInput {
  trace: Trace;
  communication: Communication;
  waits: Waits;
  dependencies: Dependencies;
  meetings: GroupMeetings;
}

/**
 * Compares what a waiter and its cause did since they were last in step:
 *
 *     cause    ──┬── f ──────── wait ░░░░── g ──── send
 *     waiter   ──┴── f ── receive ░░░░░░░░░░░░░░░░░┘
 *              from
 *
 * The wait is owed to the cause's `excess` in f and g, and to its own waits, rows `firstWait` to `endWait - 1`.
 */
export class Intervals {
  /** Where the interval begins on the cause, and on the waiter. */
  from: Ticks = -Infinity;
  private waiterFrom: Ticks = -Infinity;
  firstWait = 0;
  endWait = 0;
  waiting: Ticks = 0;
  /** The cause's busy time minus the waiter's, by shared path. */
  readonly excess: PathSums;
  readonly busy: BusyTimes;
  readonly shared: Int32Array;
  private readonly sharesPaths: boolean;
  private readonly meetings: Meetings;
  private readonly runtime: Uint8Array;
  /** By location: 1 if it runs on a device, and 1 if it only ever does what another asks of it. */
  private readonly onDevice: Uint8Array;
  private readonly isDriven: Uint8Array;
  private readonly walk: BackwardWalk;
  private readonly last: { cause: LocationIndex; from: Ticks; to: Ticks; isSummed: boolean; sums: PathSums };

  constructor(private readonly input: IntervalInput) {
    const { trace, communication, waits } = input;
    const { locations } = trace.definitions;
    this.excess = new PathSums(trace.callTree.length);
    this.busy = new BusyTimes(new StepPages(trace, { exact: true }), communication.calls, waits);
    this.shared = sharedPaths(trace);
    this.sharesPaths = this.shared.some((shared, path) => shared !== path);
    this.meetings = new Meetings(input);
    this.runtime = markPaths(trace, isRuntime);
    this.onDevice = new Uint8Array(locations.length).map((_, location) =>
      Number(isOnDevice(trace.definitions, location)),
    );
    this.isDriven = helperLocations(trace).map((isHelper, location) => isHelper | this.onDevice[location]);
    this.walk = new BackwardWalk(input);
    this.last = {
      cause: NONE,
      from: -Infinity,
      to: -Infinity,
      isSummed: false,
      sums: new PathSums(trace.callTree.length),
    };
  }

  compare(waiter: LocationIndex, wait: WaitIndex): void {
    const { excess } = this;
    const { lanes } = this.busy;
    const own = lanes.keep(waiter);
    own.hold(wait - 1, wait + 1);
    const { rows } = own;
    const at = wait - own.from;
    const cause = rows.causeLocation[at];
    excess.clear();
    this.firstWait = this.endWait = this.waiting = 0;
    if (cause === NONE) return;
    const start = rows.start[at];
    const end = rows.end[at];
    const causeTime = rows.causeTime[at];
    // A loop that gave up polling and then blocked has two rows for one cause.
    const continues = at > 0 && rows.call[at - 1] === rows.call[at] && rows.causeTime[at - 1] === causeTime;
    const met = this.meetings.last(waiter, start, cause, causeTime);
    const ownLast = own.lastFor(cause, continues ? wait - 1 : wait, met);
    this.from = this.waiterFrom = met;
    const since = ownLast === NONE ? met : own.rows.end[ownLast - own.from];
    const theirs = lanes.visit(cause);
    const theirLast = theirs.lastFor(waiter, theirs.waitAfter(start), since);
    if (theirLast !== NONE) this.startAfter(theirs, theirLast, false, start);
    else if (ownLast !== NONE) this.startAfter(own, ownLast, true, start);

    // Where clocks disagree, a wait that ends later still cannot be the reason for this one.
    const endWait = theirs.waitAfter(Math.min(causeTime, end));
    this.firstWait = theirs.waitAfter(this.from);
    this.endWait = Math.max(this.firstWait, endWait);
    this.waiting = theirs.ticksIn(this.firstWait, this.endWait);
    this.addWorkOfCause(cause, causeTime);
    this.addWork(waiter, this.waiterFrom, start, -1);
    if (this.sharesPaths) excess.moveTo(this.shared);
  }

  /** All members of a collective wait for the same stretch of its last member, so that is summed only twice. */
  private addWorkOfCause(cause: LocationIndex, to: Ticks): void {
    const { last, from } = this;
    if (cause !== last.cause || from !== last.from || to !== last.to || this.isDriven[cause]) {
      last.cause = cause;
      last.from = from;
      last.to = to;
      last.isSummed = false;
      this.addWork(cause, from, to, 1);
      return;
    }
    if (!last.isSummed) {
      last.sums.clear();
      this.busy.add(cause, from, to, 1, last.sums);
      last.isSummed = true;
    }
    this.excess.addSums(last.sums);
  }

  private addWork(location: LocationIndex, from: Ticks, to: Ticks, weight: number): void {
    if (!this.isDriven[location]) this.busy.add(location, from, to, weight, this.excess);
    else this.forEachStretch(location, from, to, (own, start, end) => this.addStretch(own, start, end, weight));
  }

  private addStretch(location: LocationIndex, from: Ticks, to: Ticks, weight: number): void {
    const { ticks } = this.excess;
    const untraced = ticks[ROOT];
    this.busy.add(location, from, to, weight, this.excess);
    // A stream outside its kernels is idle, whereas a thread outside any function runs code that was not traced.
    if (this.onDevice[location]) ticks[ROOT] = untraced;
  }

  /**
   * The work that brought a location to `to`, latest first. A stream or a helper thread is idle until it is given
   * something to do, so for them it is whatever held them up within their rank: other streams, and the host.
   */
  forEachStretch(
    location: LocationIndex,
    from: Ticks,
    to: Ticks,
    use: (location: LocationIndex, from: Ticks, to: Ticks) => void,
  ): void {
    if (!this.isDriven[location]) {
      use(location, from, to);
      return;
    }
    const { locations } = this.input.trace.definitions;
    const { rank } = locations[location];
    for (const walk = this.walk.beginAt(location, to); walk.step(from); ) {
      use(walk.location, walk.start, walk.end);
      if (walk.next === NONE || locations[walk.next].rank === rank) continue;
      if (walk.wait !== NONE) walk.stepOverWait();
      else walk.beginAt(walk.location, Math.min(walk.end - 1, this.input.dependencies.idleFrom[walk.dependency]));
    }
  }

  /** After a wait, two locations are in step until the first of them leaves its call. */
  private startAfter({ rows, from }: WaitLane, previous: WaitIndex, sameWaiter: boolean, latest: Ticks): void {
    const { pages } = this.busy;
    const at = previous - from;
    const end = rows.end[at];
    const causeTime = rows.causeTime[at];
    const leave = this.input.communication.calls.leave.get(rows.call[at]);
    const found = pages.seek(rows.causeLocation[at], causeTime) !== NONE;
    const causePath = found ? pages.steps.path[pages.row] : ROOT;
    const causeLeave = this.runtime[causePath] ? pages.steps.time[pages.row + 1] : end;
    const together = Math.min(leave, causeLeave, latest);
    // Scalasca leaves out the whole of a send that waited, and the same rule keeps the costs comparable.
    const waited = rows.pattern[at] === Pattern.lateReceiver ? leave : together;
    // Where clocks put the cause after its effect, the difference goes to its call, not to the work before that.
    const caused = Math.max(together, causeTime);
    if (caused > together) this.excess.add(causePath, sameWaiter ? caused - together : together - caused);
    this.waiterFrom = sameWaiter ? waited : caused;
    this.from = sameWaiter ? caused : waited;
  }
}
