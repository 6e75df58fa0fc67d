import { firstAtLeast } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { isRuntime } from '../../trace/regions';
import type { Dependencies } from '../dependencies/dependencies';
import { dependenciesLayer } from '../dependencies/dependencies-layer';
import { markPaths } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import { communicationLayer } from '../matching/communication-layer';
import type { Groups } from '../matching/rows';
import { groupByKey } from '../matching/rows';
import { StepPages } from '../step-pages';
import { Pattern, type Waits } from '../waits/waits';
import { waitsLayer } from '../waits/waits-layer';
import { BusyTimes } from './busy-times';
import { Meetings } from './meetings';
import { PathSums } from './path-sums';
import { sharedPaths } from './shared-paths';

export const intervalNeeds = { communication: communicationLayer, waits: waitsLayer, dependencies: dependenciesLayer };

export interface IntervalInput {
  trace: Trace;
  communication: Communication;
  waits: Waits;
  dependencies: Dependencies;
}

/** The rows of the waits that each location caused. */
export function waitsByCause({ length, first, causeLocation }: Waits): Groups {
  return groupByKey(length, first.length - 1, (wait) => causeLocation[wait], SharedArrayBuffer);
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
  from: Ticks = 0;
  private waiterFrom: Ticks = 0;
  firstWait = 0;
  endWait = 0;
  /** The cause's busy time minus the waiter's, by shared path. */
  readonly excess: PathSums;
  readonly busy: BusyTimes;
  readonly shared: Int32Array;
  private readonly sharesPaths: boolean;
  private readonly meetings: Meetings;
  private readonly runtime: Uint8Array;
  private readonly streams: Uint8Array;

  constructor(
    private readonly input: IntervalInput,
    private readonly caused = waitsByCause(input.waits),
  ) {
    const { trace, communication, waits, dependencies } = input;
    const { locations } = trace.definitions;
    this.excess = new PathSums(trace.callTree.length);
    this.busy = new BusyTimes(new StepPages(trace, { exact: true }), communication.calls, waits);
    this.shared = sharedPaths(trace);
    this.sharesPaths = this.shared.some((shared, path) => shared !== path);
    this.meetings = new Meetings(trace, communication, dependencies);
    this.runtime = markPaths(trace, isRuntime);
    this.streams = Uint8Array.from(locations, ({ kind }) => Number(kind === 'stream'));
  }

  compare(waiter: LocationIndex, wait: number): void {
    const { busy, excess } = this;
    const { waits } = this.input;
    const cause = waits.causeLocation[wait];
    excess.clear();
    this.firstWait = this.endWait = 0;
    if (cause === NONE) return;
    const causeTime = waits.causeTime[wait];
    this.findStart(waiter, wait);
    const { from } = this;
    this.firstWait = busy.waitAfter(cause, from);
    busy.add(cause, from, causeTime, 1, excess);
    if (this.streams[cause] && this.streams[waiter]) this.addOtherWork(waiter, wait);
    // A stream outside its kernels is idle, whereas a thread outside any function runs code that was not traced.
    if (this.streams[cause]) excess.ticks[ROOT] = 0;
    busy.add(waiter, this.waiterFrom, waits.start[wait], -1, excess);
    if (this.sharesPaths) excess.moveTo(this.shared);
    // Where clocks disagree, a wait that ends later still cannot be the reason for this one.
    this.endWait = Math.max(this.firstWait, busy.waitAfter(cause, Math.min(causeTime, waits.end[wait])));
  }

  /** A collective's own stream is idle until it starts. What held it up ran on the rank's other streams, or its host. */
  private addOtherWork(waiter: LocationIndex, wait: number): void {
    const { trace, waits } = this.input;
    const { locations, processes } = trace.definitions;
    const { busy, excess } = this;
    const addSide = (own: LocationIndex, from: Ticks, to: Ticks, weight: number, onHost: boolean) => {
      const { firstLocation, locationCount } = processes[locations[own].rank];
      for (let other = firstLocation; other < firstLocation + locationCount; other++)
        if (other !== own && locations[other].kind === (onHost ? 'thread' : 'stream'))
          busy.add(other, from, to, weight, excess);
    };
    for (const onHost of [false, true]) {
      addSide(waits.causeLocation[wait], this.from, waits.causeTime[wait], 1, onHost);
      addSide(waiter, this.waiterFrom, waits.start[wait], -1, onHost);
      let explained = 0;
      for (const path of excess.paths.subarray(0, excess.count))
        if (path !== ROOT && !this.runtime[path]) explained += excess.ticks[path];
      if (2 * explained >= waits.end[wait] - waits.start[wait]) return;
    }
  }

  private findStart(waiter: LocationIndex, wait: number): void {
    const { waits } = this.input;
    const cause = waits.causeLocation[wait];
    const start = waits.start[wait];
    const met = this.meetings.last(waiter, start, cause, waits.causeTime[wait]);
    const own = this.lastWaitFor(waiter, cause, wait);
    const theirs = this.lastWaitFor(cause, waiter, this.busy.waitAfter(cause, start));
    const previous = own === NONE || (theirs !== NONE && waits.end[theirs] > waits.end[own]) ? theirs : own;
    this.from = this.waiterFrom = met;
    if (previous !== NONE && waits.end[previous] > met) this.startAfter(previous, previous === own, start);
  }

  /** The last row before `end` in which `waiter` waited for `cause`, or NONE. */
  private lastWaitFor(waiter: LocationIndex, cause: LocationIndex, end: number): number {
    const { rows, first: firstCaused } = this.caused;
    const { first, causeLocation } = this.input.waits;
    const near = Math.max(first[waiter], end - NEARBY_WAITS);
    for (let wait = end - 1; wait >= near; wait--) if (causeLocation[wait] === cause) return wait;
    const index = firstAtLeast(rows, near, firstCaused[cause], firstCaused[cause + 1]) - 1;
    return index >= firstCaused[cause] && rows[index] >= first[waiter] ? rows[index] : NONE;
  }

  /** After a wait, two locations are in step until the first of them leaves its call. */
  private startAfter(previous: number, sameWaiter: boolean, latest: Ticks): void {
    const { waits, communication } = this.input;
    const { pages } = this.busy;
    const end = waits.end[previous];
    const causeTime = waits.causeTime[previous];
    const leave = communication.calls.leave[waits.call[previous]];
    const found = pages.seek(waits.causeLocation[previous], causeTime) !== NONE;
    const causePath = found ? pages.steps.path[pages.row] : ROOT;
    const causeLeave = this.runtime[causePath] ? pages.steps.time[pages.row + 1] : end;
    const together = Math.min(leave, causeLeave, latest);
    // Scalasca leaves out the whole of a send that waited, and the same rule keeps the costs comparable.
    const waited = waits.pattern[previous] === Pattern.lateReceiver ? leave : together;
    // Where clocks put the cause after its effect, the difference goes to its call, not to the work before that.
    const caused = Math.max(together, causeTime);
    if (caused > together) this.excess.add(causePath, sameWaiter ? caused - together : together - caused);
    this.waiterFrom = sameWaiter ? waited : caused;
    this.from = sameWaiter ? caused : waited;
  }
}

/** Neighbours wait for each other so often that looking back a few rows usually saves the search. */
const NEARBY_WAITS = 8;
