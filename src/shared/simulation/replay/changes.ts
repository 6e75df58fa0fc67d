import { pathsUnder } from '../../analysis/matching/call-roles';
import { InputError } from '../../base/input-error';
import { grouped } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { formatSeconds } from '../../text/format';
import type { LocationIndex, Ticks, TimeRange } from '../../trace/definitions';
import { isOnDevice } from '../../trace/devices';
import { rankNumber, ranksNumbered } from '../../trace/rank-numbers';
import { allocateSteps } from '../../trace/steps';
import { Contention } from './contention';
import { LevelledWork } from './levelled-work';
import type { MeasuredRun } from './measured-run';
import { pathsInside } from './paths';
import { PieceTimes } from './pieces';
import { RemovedDelays } from './removed-delays';
import type { Code, FoundDelay, Levelling, Scenario } from './scenario';

/** How a scenario changes the time that each location spends by itself. */
export class Changes {
  readonly trace: Trace;
  readonly range: TimeRange;
  /** Then a location that is neither delayed nor scaled keeps all its own time, and its steps need not be read. */
  readonly onlyDelaysAndScales: boolean;
  /** By call path: what `scale` asks for on all ranks. It holds for the cost of communication too. */
  readonly scale: Float64Array;
  readonly isWork: Uint8Array;
  /** By call path, or null if noise stays. */
  readonly isCalmed: Uint8Array | null;
  readonly steps = allocateSteps();
  readonly levelled: LevelledWork;
  readonly contention: Contention | null;
  /** By call path: `scale`, without the time that another network replaces. */
  private readonly factors: Float64Array;
  private readonly localScales: { holdsOn(location: LocationIndex): boolean; isInside: Uint8Array; factor: number }[] =
    [];
  private readonly times: PieceTimes;
  private readonly removed: Map<LocationIndex, FoundDelay[]>;

  constructor(
    private readonly measured: MeasuredRun,
    readonly scenario: Scenario,
  ) {
    const { trace, range, isWork } = measured.workload;
    const { network, scale = [], removeNoise, memoryBound, addNoise, addDelays = [], removeDelays = [] } = scenario;
    const levellings = [...(scenario.level ?? []), ...this.balancing()];
    this.trace = trace;
    this.range = range;
    this.isWork = isWork;
    this.onlyDelaysAndScales = !(network || removeNoise || memoryBound || addNoise?.share) && levellings.length === 0;
    this.scale = new Float64Array(trace.callTree.length).fill(1);
    for (const { region, factor, ranks, on } of scale) {
      const isInside = pathsInside(trace, region);
      const chosen = ranks && new Set(ranks);
      const holdsOn = (location: LocationIndex) =>
        (!chosen || chosen.has(trace.definitions.locations[location].rank)) &&
        !(on && isOnDevice(trace.definitions, location));
      if (ranks || on) this.localScales.push({ holdsOn, isInside, factor });
      else for (const path of isInside.keys()) if (isInside[path]) this.scale[path] *= factor;
    }
    // Another network changes nothing about files. The ideal run has no tracer either, and all its ranks start at once.
    const replaced = pathsUnder(
      trace,
      ({ paradigm, role }) =>
        (paradigm === 'mpi' && role !== 'file') || (network === 'ideal' && (role === 'flush' || role === 'idle')),
    );
    this.factors = this.scale.map((factor, path) => (network && replaced[path] ? 0 : factor));
    const workInside = (code: Code) => pathsInside(trace, code).map((isInside, path) => isInside & isWork[path]);
    this.times = new PieceTimes(trace, range);
    // Stalls in MPI go only with the noise of the whole program.
    this.isCalmed = removeNoise === true ? pathsInside(trace, true) : removeNoise ? workInside(removeNoise) : null;
    this.contention = memoryBound ? new Contention(trace, range, workInside(memoryBound.region), memoryBound) : null;
    this.removed = grouped(removeDelays, ({ location }) => location);
    this.levelled = new LevelledWork(measured, levellings, (location) => this.workBeforeLevelling(location));
    if (addDelays.length > 0)
      ranksNumbered(
        trace.definitions,
        addDelays.map(({ rank }) => rank),
      );
    for (const { at } of addDelays) this.checkDelay(at);
  }

  /** By call path. */
  factorsOn(location: LocationIndex): Float64Array {
    return this.localScales.reduce(
      (factors, { holdsOn, isInside, factor }) =>
        holdsOn(location) ? factors.map((own, path) => (isInside[path] ? own * factor : own)) : factors,
      this.factors,
    );
  }

  /** By piece: its mean length on a location. */
  meansOf(location: LocationIndex): Float64Array {
    const { ticks, counts } = this.times.measure(location);
    return ticks.map((sum, piece) => sum / counts[piece]);
  }

  /** Latest first. */
  addedTo(location: LocationIndex): { time: Ticks; ticks: number }[] {
    const { processes, ticksPerSecond } = this.trace.definitions;
    const { rank: own } = this.trace.definitions.locations[location];
    if (processes[own].firstLocation !== location) return [];
    return (this.scenario.addDelays ?? [])
      .filter(({ rank }) => rank === rankNumber({ processes }, own))
      .map(({ at, seconds }) => ({ time: this.trace.timeAt(at), ticks: seconds * ticksPerSecond }))
      .sort((a, b) => b.time - a.time);
  }

  removedFrom(location: LocationIndex): RemovedDelays {
    return new RemovedDelays(this.trace, this.isWork, this.removed.get(location) ?? []);
  }

  /** `balance` levels the threads of each team, and then the ranks. */
  private balancing(): Levelling[] {
    const { balance: code } = this.scenario;
    if (!code) return [];
    const { workload } = this.measured;
    const ranks = [...workload.trace.definitions.processes.keys()];
    const isInCode = pathsInside(workload.trace, code);
    const paths = [...isInCode.keys()].filter((path) => isInCode[path] && workload.isInParallelRegion[path]);
    return [
      { code: { paths }, pools: ranks.map((rank) => workload.teamOf(rank)), differences: 'all' },
      { code, pools: workload.poolsAcross(ranks), differences: 'all' },
    ];
  }

  private workBeforeLevelling(location: LocationIndex): Float64Array {
    const { length, start, path, work } = this.measured.workload.track(location);
    const [factors, removed] = [this.factorsOn(location), this.removedFrom(location)];
    const changed = new Float64Array(length);
    for (let row = 0; row < length; row++)
      if (work[row] > 0) changed[row] = work[row] * factors[path[row]] * (removed.factorAt(start[row], path[row]) ?? 1);
    return changed;
  }

  private checkDelay(at: number): void {
    const { trace, range } = this;
    if (trace.timeAt(at) >= range.from && trace.timeAt(at) < range.to) return;
    const [from, to] = [range.from, range.to].map((time) => formatSeconds(trace.secondsAt(time)));
    throw new InputError(
      `A delay at ${formatSeconds(at)} lies outside the replayed part of the run; give a time from ${from} to ${to}.`,
    );
  }
}
