import { InputError } from '../../base/input-error';
import { grouped } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { formatSeconds } from '../../text/format';
import type { LocationIndex, Ticks, TimeRange } from '../../trace/definitions';
import { rankNumber, ranksNumbered } from '../../trace/rank-numbers';
import { isRuntime } from '../../trace/regions';
import { allocateSteps } from '../../trace/steps';
import { Balance } from './balance';
import { Contention } from './contention';
import { pathsInside, pathsUnder, workPaths } from './paths';
import { PieceTimes } from './pieces';
import type { Code, FoundDelay, Scenario } from './scenario';

/** What remains of a removed delay's function, and of the other work around it. */
export interface Removal extends FoundDelay {
  inRegion: number;
  elsewhere: number;
}

/** How a scenario changes the time that each location spends by itself. */
export class Changes {
  /** Then a location without a delay keeps all its own time, and its steps need not be read. */
  readonly onlyDelays: boolean;
  /** By call path: what `scale` alone asks for. It holds for the cost of communication too. */
  readonly scale: Float64Array;
  readonly isWork: Uint8Array;
  /** By call path, or null if noise stays. */
  readonly isCalmed: Uint8Array | null;
  readonly steps = allocateSteps();
  /** By call path: `scale`, without the time that another network replaces. */
  readonly factors: Float64Array;
  readonly balance: Balance | null;
  readonly contention: Contention | null;
  private readonly times: PieceTimes;
  private readonly removed: Map<number, number[]>;

  constructor(
    readonly trace: Trace,
    readonly range: TimeRange,
    readonly scenario: Scenario,
  ) {
    const {
      network,
      scale = [],
      balance,
      removeNoise,
      memoryBound,
      addNoise,
      addDelays = [],
      removeDelays = [],
    } = scenario;
    this.onlyDelays = !(network || balance || removeNoise || memoryBound || addNoise?.share) && scale.length === 0;
    this.isWork = workPaths(trace);
    this.scale = new Float64Array(trace.callTree.length).fill(1);
    for (const { region, factor } of scale) {
      for (const [path, isInside] of pathsInside(trace, region).entries()) if (isInside) this.scale[path] *= factor;
    }
    // Another network changes nothing about files. The ideal run has no tracer either, and all its ranks start at once.
    const replaced = pathsUnder(
      trace,
      ({ paradigm, role }) =>
        (paradigm === 'mpi' && role !== 'file') || (network === 'ideal' && (role === 'flush' || role === 'idle')),
    );
    this.factors = this.scale.map((factor, path) => (network && replaced[path] ? 0 : factor));
    const workInside = (code: Code) => pathsInside(trace, code).map((isInside, path) => isInside & this.isWork[path]);
    this.times = new PieceTimes(trace, range);
    this.balance = balance ? new Balance(trace, this.times, workInside(balance)) : null;
    // Stalls in MPI go only with the noise of the whole program.
    this.isCalmed = removeNoise === true ? pathsInside(trace, true) : removeNoise ? workInside(removeNoise) : null;
    this.contention = memoryBound ? new Contention(trace, range, workInside(memoryBound.region), memoryBound) : null;
    this.removed = grouped(removeDelays.keys(), (index) => removeDelays[index].location);
    if (addDelays.length > 0)
      ranksNumbered(
        trace.definitions,
        addDelays.map(({ rank }) => rank),
      );
    for (const { at } of addDelays) this.checkDelay(at);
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

  /** Latest first. */
  removedFrom(location: LocationIndex): Removal[] {
    const { removeDelays = [] } = this.scenario;
    return (this.removed.get(location) ?? [])
      .map((index) => this.removalOf(removeDelays[index]))
      .sort((a, b) => b.from - a.from);
  }

  private removalOf(delay: FoundDelay): Removal {
    const { callTree, definitions } = this.trace;
    let [inRegion, elsewhere] = [0, 0];
    for (const { length, time, path } of this.trace.steps(delay.location, delay.from, delay.to, this.steps)) {
      for (let row = 1; row < length; row++) {
        const ticks = Math.max(0, Math.min(time[row], delay.to) - Math.max(time[row - 1], delay.from));
        if (callTree.region[path[row - 1]] === delay.region) inRegion += ticks;
        else if (this.isWork[path[row - 1]]) elsewhere += ticks;
      }
    }
    const left = (ticks: number, excess: number) => (ticks > 0 ? Math.max(0, 1 - Math.max(0, excess) / ticks) : 1);
    const region = definitions.regions[delay.region];
    const rest = region && isRuntime(region) ? 0 : delay.ticks - inRegion;
    return { ...delay, inRegion: left(inRegion, delay.ticks), elsewhere: left(elsewhere, rest) };
  }

  private checkDelay(at: number): void {
    const { trace, range } = this;
    if (trace.timeAt(at) >= range.from && trace.timeAt(at) < range.to) return;
    const [from, to] = [range.from, range.to].map((time) => formatSeconds(trace.secondsAt(time)));
    throw new InputError(
      `A delay at ${formatSeconds(at)} misses the replayed part of the run; give a time from ${from} to ${to}.`,
    );
  }
}
