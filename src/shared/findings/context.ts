import { sharedPaths } from '../analysis/delays/shared-paths';
import { dependenciesLayer } from '../analysis/dependencies/dependencies-layer';
import { deviceTimeLayer } from '../analysis/device-time/device-time-layer';
import { deviceWorkLayer } from '../analysis/devices/device-work-layer';
import { handOffsLayer } from '../analysis/devices/hand-offs-layer';
import { type Efficiency, efficiencyOf } from '../analysis/efficiency/efficiency';
import { phasesLayer } from '../analysis/efficiency/phases';
import { mainTimeLayer } from '../analysis/efficiency/useful-time';
import { healthLayer } from '../analysis/health/health-layer';
import { iterationsLayer } from '../analysis/iterations/iterations-layer';
import { iterationSummaryLayer } from '../analysis/iterations/summary-layer';
import type { Input } from '../analysis/layer';
import { communicationLayer } from '../analysis/matching/communication-layer';
import { messageCountsLayer } from '../analysis/matching/message-counts';
import { locationOfRow } from '../analysis/matching/rows';
import { tasksLayer } from '../analysis/tasks/tasks-layer';
import { waitTotalsLayer } from '../analysis/waits/totals-layer';
import { waitsLayer } from '../analysis/waits/waits-layer';
import { wavesLayer } from '../analysis/waves/waves-layer';
import { formatRoughShare, formatSeconds } from '../text/format';
import { shortNameOf } from '../text/short-names';
import { type PathIndex, ROOT } from '../trace/call-tree';
import { type LocationIndex, NONE, type Rank, type RegionIndex, type TimeRange } from '../trace/definitions';
import { numbered, rankNumber, rankNumbers } from '../trace/rank-numbers';
import { isState } from '../trace/regions';
import { type Evidence, type Interval, NOTABLE, type Subject } from './finding';
import { sumWaiting, type WaitingSums } from './waiting-sums';

export const findingNeeds = {
  communication: communicationLayer,
  counts: messageCountsLayer,
  dependencies: dependenciesLayer,
  deviceTime: deviceTimeLayer,
  deviceWork: deviceWorkLayer,
  handOffs: handOffsLayer,
  iterations: iterationsLayer,
  found: wavesLayer,
  health: healthLayer,
  iterationSummary: iterationSummaryLayer,
  phases: phasesLayer,
  spent: mainTimeLayer,
  tasks: tasksLayer,
  totals: waitTotalsLayer,
  waits: waitsLayer,
};

/** Generated kernels have names of hundreds of letters. */
const LONGEST_NAME = 70;

/** The results that findings rest on, and the words in which all of them speak. Durations are ticks. */
export class Context {
  readonly waiting: WaitingSums;
  /** Between MPI_Init and MPI_Finalize, whatever the format. */
  readonly efficiency: Efficiency;
  /** The time of all threads between MPI_Init and MPI_Finalize. */
  readonly capacity: number;
  /** The ticks from MPI_Init to MPI_Finalize. */
  readonly runtime: number;
  /** What the run is made of. */
  readonly unit: 'rank' | 'thread';

  constructor(readonly input: Input<typeof findingNeeds>) {
    const { phases } = input;
    const efficiency = efficiencyOf(input.trace, input.spent);
    this.efficiency = efficiency;
    this.waiting = sumWaiting(input.trace, input.waits, input.totals, phases.main);
    this.runtime = phases.main.to - phases.main.from;
    this.capacity = Math.max(1, efficiency.threads) * this.runtime;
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
    if (this.efficiency.threads <= 1) return `${this.time(ticks)} (${this.share(ticks)} of the run)`;
    return `${this.time(ticks)} in all (${this.share(ticks)} of all ${this.unit} time)`;
  }

  share(ticks: number): string {
    return formatRoughShare(ticks / this.capacity);
  }

  /** Whether the region is one of the program or of a library, rather than a state or the time between calls. */
  isFunction(region: RegionIndex): boolean {
    const { definitions } = this.input.trace;
    return region !== NONE && !isState(definitions, definitions.regions[region]);
  }

  name(region: RegionIndex): string {
    if (!this.isFunction(region)) return 'untraced code';
    const name = shortNameOf(this.input.trace.definitions.regions, region);
    return name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
  }

  /** The function of a call path, with its caller if it is called from several places. */
  place(path: PathIndex): string {
    const { callTree, definitions } = this.input.trace;
    const { region, parent } = callTree;
    const shared = sharedPaths(this.input.trace);
    const name = this.name(region[path]);
    if (!this.isFunction(region[path])) return name;
    if (!region.some((other, at) => other === region[path] && shared[at] !== shared[path])) return name;
    let caller = parent[path];
    while (caller > ROOT && definitions.regions[region[caller]].paradigm !== 'user') caller = parent[caller];
    if (caller <= ROOT) caller = parent[path];
    return this.isFunction(region[caller]) && region[caller] !== region[path]
      ? `${this.name(region[caller])} › ${name}`
      : name;
  }

  /** "solve (solver.c:12)". For a call into a library, that of its caller: "MPI_Send in exchange (halo.c:7)". */
  placeInSource(path: PathIndex): string {
    const { region } = this.input.trace.callTree;
    const source = this.sourceOf(path);
    if (source === ROOT || source === path) return this.nameInSource(region[path], this.place(path));
    return `${this.name(region[path])} in ${this.nameInSource(region[source])}`;
  }

  nameInSource(region: RegionIndex, name = this.name(region)): string {
    const { file, line } = this.subject(null, region);
    const where = `${file?.split(/[\\/]/).at(-1)}:${line}`;
    // An OpenMP construct has its place in its name.
    return !file || name.endsWith(where) ? name : `${name} (${where})`;
  }

  /** The path itself or its caller, whichever has a file and a line, or else ROOT. */
  private sourceOf(path: PathIndex): PathIndex {
    const { callTree, definitions } = this.input.trace;
    const hasLine = (own: PathIndex) => {
      const { file, line } = definitions.regions[callTree.region[own]] ?? {};
      return Boolean(file && line);
    };
    return [path, callTree.parent[path]].find(hasLine) ?? ROOT;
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

  /** "rank 5", "ranks 2, 5 and 8 to 11", or "40 ranks (1, 3, 5, 7, 9, 11, …)". */
  ranks(ranks: Rank[]): string {
    return numbered('rank', rankNumbers(this.input.trace.definitions, ranks));
  }

  interval({ from, to }: TimeRange): Interval {
    return { from: this.input.trace.secondsAt(from), to: this.input.trace.secondsAt(to) };
  }

  subject(location: LocationIndex | null, region: RegionIndex): Partial<Subject> {
    const { definitions } = this.input.trace;
    const rank = location === null ? null : rankNumber(definitions, definitions.locations[location].rank);
    const own = this.isFunction(region) ? definitions.regions[region] : null;
    return {
      location,
      rank,
      ranks: rank === null ? null : [rank],
      region: own?.name ?? null,
      regionIndex: own && region,
      file: (own?.line && own.file) || null,
      line: (own?.file && own.line) || null,
    };
  }

  /** A call path on some ranks, or on all. */
  subjectAt(path: PathIndex, ranks: Rank[] | null = null): Partial<Subject> {
    const { callTree, definitions } = this.input.trace;
    const { file, line } = this.subject(null, callTree.region[this.sourceOf(path)]);
    return {
      ...this.subject(
        ranks?.length === 1 ? definitions.processes[ranks[0]].firstLocation : null,
        callTree.region[path],
      ),
      ranks: ranks && rankNumbers(definitions, ranks).sort((a, b) => a - b),
      file,
      line,
      path,
    };
  }

  /** A wait with the time before it, in which its cause lies. It is a row of the whole run's waits, unless others are given. */
  evidenceOfWait(
    wait: number,
    { waits, communication }: Pick<Context['input'], 'waits' | 'communication'> = this.input,
  ): Evidence {
    const { trace, phases } = this.input;
    const [start, end] = [waits.start.get(wait), waits.end.get(wait)];
    return {
      range: this.interval({ from: Math.max(phases.whole.from, start - (end - start)), to: end }),
      location: locationOfRow(waits, wait),
      call: {
        time: trace.secondsAt(Math.floor((start + end) / 2)),
        depth: trace.callTree.depth[communication.calls.path.get(waits.call.get(wait))],
      },
    };
  }
}
