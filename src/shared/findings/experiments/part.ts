import { locationOfRow } from '../../analysis/matching/rows';
import type { WaitIndex } from '../../analysis/waits/waits';
import { Changes } from '../../simulation/replay/changes';
import type { MeasuredRun, ReplayInput } from '../../simulation/replay/measured-run';
import type { Scenario } from '../../simulation/replay/scenario';
import type { Workload } from '../../simulation/replay/workload';
import type { PathIndex } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Rank, type TimeRange } from '../../trace/definitions';
import { type Sample, ticksOfSample } from './sample';

/** The whole run, or a sample of it. Its times and call paths are those of the run, but its rows are its own. */
export class Part implements Sample {
  readonly measured: MeasuredRun;
  readonly weight: number;
  readonly lead: number;
  readonly input: ReplayInput;
  readonly workload: Workload;
  /** Its length. */
  readonly ticks: number;
  private mains: LocationIndex[] | undefined;
  private readonly changes: Changes;
  private readonly delayed: Set<LocationIndex>;

  /** `settled` takes away what needs no further explanation. */
  constructor(sample: Sample, settled: Pick<Scenario, 'removeDelays'>) {
    const { measured } = sample;
    [this.measured, this.weight, this.lead] = [measured, sample.weight, sample.lead];
    this.input = measured.input;
    this.workload = measured.workload;
    this.ticks = ticksOfSample(sample);
    this.delayed = new Set(settled.removeDelays?.map(({ location }) => location));
    this.changes = new Changes(measured, settled);
  }

  /** The main thread of each rank that ran. It reads all their steps, which a mere replay does not keep. */
  get mainThreads(): LocationIndex[] {
    this.mains ??= this.input.trace.definitions.processes.flatMap((_, rank) => this.workload.threadsOf(rank)[0] ?? []);
    return this.mains;
  }

  readonly rankOf = (location: LocationIndex): Rank => this.input.trace.definitions.locations[location].rank;

  /** By row of the location's track, without the one-off delays. */
  readonly workOf = (location: LocationIndex): Float64Array =>
    this.delayed.has(location) ? this.changes.levelled.workOf(location) : this.workload.track(location).work;

  /** By shared call path: the work of these locations that begins within a range. */
  workByPath(locations: LocationIndex[], { from, to }: TimeRange = this.workload.range): Float64Array {
    const { shared } = this.workload;
    const sums = new Float64Array(shared.length);
    for (const location of locations) {
      const [{ length, start, path }, work] = [this.workload.track(location), this.workOf(location)];
      for (let row = 0; row < length; row++)
        if (start[row] >= from && start[row] < to) sums[shared[path[row]]] += work[row];
    }
    return sums;
  }

  readonly ticksOfWait = (wait: WaitIndex): number => this.overlap(wait, this.workload.range);

  readonly pathOfWait = (wait: WaitIndex): PathIndex =>
    this.input.communication.calls.path.get(this.input.waits.call.get(wait));

  locationOfWait(wait: WaitIndex): LocationIndex {
    return locationOfRow(this.input.waits, wait);
  }

  /** The waits within the part that pass a test. */
  waitsWhere(test: (wait: WaitIndex) => unknown): WaitIndex[] {
    const found: WaitIndex[] = [];
    for (let wait = 0; wait < this.input.waits.length; wait++)
      if (test(wait) && this.ticksOfWait(wait) > 0) found.push(wait);
    return found;
  }

  /** The wait of these locations that covers most of a range, or NONE. */
  longestWaitDuring(range: TimeRange, locations: LocationIndex[]): WaitIndex {
    const { first, start, end } = this.input.waits;
    let [longest, most] = [NONE, 0];
    for (const location of locations) {
      const last = first[location + 1];
      for (
        let wait = end.firstAbove(range.from, first[location], last);
        wait < last && start.get(wait) < range.to;
        wait++
      )
        if (this.overlap(wait, range) > most) [longest, most] = [wait, this.overlap(wait, range)];
    }
    return longest;
  }

  private overlap(wait: WaitIndex, { from, to }: TimeRange): number {
    const { start, end } = this.input.waits;
    return Math.max(0, Math.min(end.get(wait), to) - Math.max(start.get(wait), from));
  }
}
