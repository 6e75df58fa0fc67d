import { firstAbove } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { type Dependencies, type DependencyIndex, heldUp } from '../dependencies/dependencies';
import { hostThreadsOf } from '../devices/host-threads';
import type { WaitIndex, Waits } from '../waits/waits';

/**
 * Walks back in time from a point, and changes to the cause wherever the location was held up. Time never moves
 * forwards, even where clocks put a cause after its effect, so the pieces meet and the walk ends.
 */
export class BackwardWalk {
  /** The piece that `step` found: a stretch of one location without waiting. It may be empty. */
  location: LocationIndex = NONE;
  start: Ticks = 0;
  end: Ticks = 0;
  /** What held the location up until `start`. At least one of the two is NONE. */
  wait: WaitIndex = NONE;
  dependency: DependencyIndex = NONE;
  /** Where the walk goes on, at `start`. NONE at its beginning. */
  next: LocationIndex = NONE;
  private readonly visitedAt: Float64Array;
  private readonly visitedIn: Int32Array;
  private walks = 0;

  constructor(private readonly input: { trace: Trace; waits: Waits; dependencies: Dependencies }) {
    const { length } = input.trace.definitions.locations;
    this.visitedAt = new Float64Array(length);
    this.visitedIn = new Int32Array(length);
  }

  beginAt(location: LocationIndex, time: Ticks): this {
    this.next = location;
    this.start = time;
    this.walks++;
    return this;
  }

  /** Moves to the piece before, unless there is none after `limit`. */
  step(limit: Ticks = -Infinity): boolean {
    const { trace, waits, dependencies } = this.input;
    const [location, time] = [this.next, this.start];
    if (location === NONE || time <= limit) return false;
    const circled = this.visitedIn[location] === this.walks && this.visitedAt[location] === time;
    this.visitedIn[location] = this.walks;
    this.visitedAt[location] = time;
    let before = waits.start.firstAtLeast(time, waits.first[location], waits.first[location + 1]) - 1;
    // Locations cannot all have waited for each other at once, whatever the clocks say. This one is taken as busy.
    if (circled && waits.end.get(before) >= time) before--;
    const wait = before < waits.first[location] ? NONE : before;
    const resumed = wait === NONE ? -Infinity : Math.min(waits.end.get(wait), time);
    const dependency = lastHoldUp(dependencies, location, Math.max(resumed, limit), circled ? time - 1 : time);
    [this.location, this.end, this.dependency] = [location, time, dependency];
    this.wait = dependency === NONE ? wait : NONE;
    if (dependency !== NONE) {
      this.start = Math.max(
        resumed,
        Math.min(dependencies.sourceTime[dependency], dependencies.time[dependency], time),
      );
      this.next = dependencies.sourceLocation[dependency];
    } else if (wait !== NONE) {
      this.start = resumed;
      // A wait whose cause is unknown is stepped over.
      this.next = waits.causeLocation.get(wait) === NONE ? location : waits.causeLocation.get(wait);
    } else {
      this.start = Math.min(time, trace.rangeOf(location)?.from ?? time);
      // Something in its process started a thread or a stream, even if the trace does not say what.
      const { rank } = trace.definitions.locations[location];
      const main = hostThreadsOf(trace)[rank]?.main ?? trace.definitions.processes[rank].firstLocation;
      this.next = !circled && (trace.rangeOf(main)?.from ?? this.start) < this.start ? main : NONE;
    }
    this.start = Math.max(this.start, limit);
    return true;
  }

  /** Goes on before the wait that the piece follows, on the same location. */
  stepOverWait(): void {
    this.next = this.location;
    this.start = Math.min(this.start, this.input.waits.start.get(this.wait));
  }
}

/** The last dependency in [from, to] that held the location up, or NONE. */
function lastHoldUp(dependencies: Dependencies, location: LocationIndex, from: Ticks, to: Ticks): DependencyIndex {
  const { first, time } = dependencies;
  let row = firstAbove(time, to, first[location], first[location + 1]) - 1;
  for (; row >= first[location] && time[row] >= from; row--) if (heldUp(dependencies, row)) return row;
  return NONE;
}
