import { delayCostsLayer } from '../analysis/delays/delay-costs-layer';
import { efficiencyLayer } from '../analysis/efficiency/efficiency';
import { phasesLayer } from '../analysis/efficiency/phases';
import { mainTimeLayer } from '../analysis/efficiency/useful-time';
import { healthLayer } from '../analysis/health/health-layer';
import { iterationSummaryLayer } from '../analysis/iterations/summary-layer';
import type { Input } from '../analysis/layer';
import { communicationLayer } from '../analysis/matching/communication-layer';
import { locationOfRow } from '../analysis/matching/rows';
import { tasksLayer } from '../analysis/tasks/tasks-layer';
import { waitTotalsLayer } from '../analysis/waits/totals-layer';
import { waitsLayer } from '../analysis/waits/waits-layer';
import { wavesLayer } from '../analysis/waves/waves-layer';
import { formatCount, formatRoughShare, formatSeconds } from '../text/format';
import { type LocationIndex, NONE, type RegionIndex, type TimeRange } from '../trace/definitions';
import { rankNumber } from '../trace/rank-numbers';
import { type Evidence, type Interval, NOTABLE, type Subject } from './finding';
import { sumWaiting, type WaitingSums } from './waiting-sums';

export const findingNeeds = {
  communication: communicationLayer,
  costs: delayCostsLayer,
  efficiency: efficiencyLayer,
  found: wavesLayer,
  health: healthLayer,
  iterationSummary: iterationSummaryLayer,
  phases: phasesLayer,
  spent: mainTimeLayer,
  tasks: tasksLayer,
  totals: waitTotalsLayer,
  waits: waitsLayer,
};

const LONGEST_NAME = 60;

/** The results that findings rest on, and the words in which all of them speak. Durations are ticks. */
export class Context {
  readonly waiting: WaitingSums;
  /** The time of all threads between MPI_Init and MPI_Finalize. */
  readonly capacity: number;
  /** What the run is made of. */
  readonly unit: 'rank' | 'thread';

  constructor(readonly input: Input<typeof findingNeeds>) {
    const { phases, efficiency } = input;
    this.waiting = sumWaiting(input.trace, input.waits, input.communication, phases.main);
    this.capacity = Math.max(1, efficiency.threads) * (phases.main.to - phases.main.from);
    this.unit = efficiency.hybrid || input.trace.definitions.processes.length === 1 ? 'thread' : 'rank';
  }

  /** Whether the trace shows some waiting of a kind, but not all. */
  get missesWaiting(): boolean {
    return Object.keys(this.input.totals.incomplete).length > 0;
  }

  isNotable(ticks: number): boolean {
    return ticks > 0 && ticks >= NOTABLE * this.capacity;
  }

  time(ticks: number): string {
    return formatSeconds(this.input.trace.seconds(ticks));
  }

  /** "750 ms in all (13% of all rank time)". The sum must never read as time on the clock. */
  summed(ticks: number): string {
    if (this.input.efficiency.threads <= 1) return `${this.time(ticks)} (${this.share(ticks)} of the run)`;
    return `${this.time(ticks)} in all (${this.share(ticks)} of all ${this.unit} time)`;
  }

  share(ticks: number): string {
    return formatRoughShare(ticks / this.capacity);
  }

  name(region: RegionIndex): string {
    if (region === NONE) return 'untraced code';
    const { name } = this.input.trace.definitions.regions[region];
    return name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
  }

  /** "rank 5", "thread 1", or "thread 1 of rank 5". */
  who(location: LocationIndex): string {
    const { locations, processes } = this.input.trace.definitions;
    const { rank, kind, name } = locations[location];
    const { firstLocation } = processes[rank];
    const part = kind === 'thread' ? `thread ${location - firstLocation}` : name;
    if (processes.length === 1) return part;
    const owner = `rank ${rankNumber({ processes }, rank)}`;
    return this.unit === 'rank' && location === firstLocation ? owner : `${part} of ${owner}`;
  }

  /** A few locations by name, and more by their number. */
  whoAll(locations: LocationIndex[]): string {
    if (locations.length === 1) return this.who(locations[0]);
    const numbers = locations.map((location) => /^(?:rank|thread) (\d+)$/.exec(this.who(location))?.[1]);
    if (locations.length > 4 || numbers.includes(undefined)) return formatCount(locations.length, this.unit);
    return `${this.unit}s ${listOf(numbers.map(Number).sort((a, b) => a - b))}`;
  }

  interval({ from, to }: TimeRange): Interval {
    return { from: this.input.trace.secondsAt(from), to: this.input.trace.secondsAt(to) };
  }

  subject(location: LocationIndex | null, region: RegionIndex): Partial<Subject> {
    const { definitions } = this.input.trace;
    const { locations, regions } = definitions;
    return {
      location,
      rank: location === null ? null : rankNumber(definitions, locations[location].rank),
      region: regions[region]?.name ?? null,
      regionIndex: region === NONE ? null : region,
    };
  }

  /** A wait with the time before it, in which its cause lies. */
  evidenceOfWait(wait: number): Evidence {
    const { waits, trace, communication, phases } = this.input;
    const [start, end] = [waits.start[wait], waits.end[wait]];
    return {
      range: this.interval({ from: Math.max(phases.whole.from, start - (end - start)), to: end }),
      location: locationOfRow(waits, wait),
      call: {
        time: trace.secondsAt(Math.floor((start + end) / 2)),
        depth: trace.callTree.depth[communication.calls.path[waits.call[wait]]],
      },
    };
  }
}

function listOf(items: (string | number)[]): string {
  return new Intl.ListFormat('en-GB').format(items.map(String));
}

export function capitalised(text: string): string {
  return text.replace(/^(rank|thread)/, (word) => word[0].toUpperCase() + word.slice(1));
}
