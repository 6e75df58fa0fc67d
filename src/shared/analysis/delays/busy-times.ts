import { firstAbove, firstAtLeast } from '../../base/sorted';
import type { LocationIndex, Ticks } from '../../trace/definitions';
import type { AllRows } from '../../trace/tables';
import type { StepPages } from '../step-pages';
import { isPolling, type Waits } from '../waits/waits';
import { PathSums } from './path-sums';
import { addStepTimes } from './step-times';
import { WaitLanes } from './wait-lanes';

/** A location gets checkpoints once long ranges have covered its steps this often. */
const MOST_PASSES = 4;
const LONG_STEPS = 128;
/** Checkpoints are this many steps apart for each path that they hold, so they take a byte a step. */
const STEPS_PER_PATH = 8;

/** Running totals: before `times[i]`, the location was busy in `paths[k]` for `totals[i * paths.length + k]`. */
interface Checkpoints {
  times: Float64Array;
  paths: Int32Array;
  totals: Float64Array;
}

/**
 * The time that a location spent in each call path without waiting, in any range. A rank with many partners is asked
 * about long, overlapping ranges, which would take quadratic time; it is then given checkpoints.
 */
export class BusyTimes {
  readonly lanes: WaitLanes;
  private readonly visited: Float64Array;
  private readonly checkpoints: (Checkpoints | null)[];

  constructor(
    readonly pages: StepPages,
    private readonly calls: AllRows<'calls'>,
    waits: Waits,
  ) {
    const { trace } = pages;
    this.lanes = new WaitLanes(waits);
    this.visited = new Float64Array(trace.definitions.locations.length);
    this.checkpoints = new Array(this.visited.length).fill(null);
  }

  /** Says that the questions move on to another span of time. */
  moveOn(): void {
    this.pages.startOver();
    this.lanes.moveOn();
  }

  add(location: LocationIndex, from: Ticks, to: Ticks, weight: number, sums: PathSums): void {
    const checkpoints = this.checkpointsIfDue(location);
    if (checkpoints) {
      this.addByCheckpoints(checkpoints, location, from, to, weight, sums);
      return;
    }
    const visited = this.scan(location, from, to, weight, sums);
    if (visited >= LONG_STEPS) this.visited[location] += visited;
  }

  private checkpointsIfDue(location: LocationIndex): Checkpoints | null {
    if (this.visited[location] > MOST_PASSES * this.pages.listOf(location).stepCount)
      this.checkpoints[location] ??= this.makeCheckpoints(location);
    return this.checkpoints[location];
  }

  private scan(location: LocationIndex, from: Ticks, to: Ticks, weight: number, sums: PathSums): number {
    if (from >= to) return 0;
    const lane = this.lanes.of(location);
    const { path } = this.calls;
    let wait = lane.waitAfter(from);
    do {
      const { start, end, call, pattern } = lane.rows;
      for (let at = wait - lane.from; at < lane.length && start[at] < to; at++, wait++) {
        const waitFrom = Math.max(start[at], from);
        const waitTo = Math.min(end[at], to);
        if (isPolling[pattern[at]]) addStepTimes(this.pages, location, waitFrom, waitTo, -weight, sums);
        else sums.add(path.get(call[at]), weight * (waitFrom - waitTo));
      }
    } while (wait === lane.from + lane.length && lane.holdNext());
    return addStepTimes(this.pages, location, from, to, weight, sums);
  }

  private addByCheckpoints(
    { times, paths, totals }: Checkpoints,
    location: LocationIndex,
    from: Ticks,
    to: Ticks,
    weight: number,
    sums: PathSums,
  ): void {
    const first = firstAtLeast(times, from);
    const last = firstAbove(times, to, first) - 1;
    if (last <= first) {
      this.scan(location, from, to, weight, sums);
      return;
    }
    this.scan(location, from, times[first], weight, sums);
    const { length } = paths;
    for (let index = 0; index < length; index++)
      sums.add(paths[index], weight * (totals[last * length + index] - totals[first * length + index]));
    this.scan(location, times[last], to, weight, sums);
  }

  private makeCheckpoints(location: LocationIndex): Checkpoints {
    const { pages } = this;
    const sums = new PathSums(pages.trace.callTree.length);
    this.scan(location, -Infinity, Infinity, 1, sums);
    const paths = sums.paths.subarray(0, sums.count).filter((path) => sums.ticks[path] !== 0);
    sums.clear();
    const spacing = STEPS_PER_PATH * Math.max(1, paths.length);
    const times: number[] = [];
    const { starts, stepCount } = pages.listOf(location);
    const totals = new Float64Array(paths.length * Math.ceil(stepCount / spacing));
    for (let page = 0, row = 0; page < starts.length; page++) {
      const made = times.length;
      const { steps } = pages.read(location, page);
      for (; row < steps.length; row += spacing) times.push(steps.time[row]);
      row -= steps.length;
      for (let point = Math.max(1, made); point < times.length; point++) {
        this.scan(location, times[point - 1], times[point], 1, sums);
        for (let index = 0; index < paths.length; index++)
          totals[point * paths.length + index] = sums.ticks[paths[index]];
      }
    }
    return { times: Float64Array.from(times), paths, totals };
  }
}
