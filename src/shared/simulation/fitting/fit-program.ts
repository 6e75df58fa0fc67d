import type { Phases } from '../../analysis/efficiency/phases';
import type { Iterations } from '../../analysis/iterations/iterations-layer';
import { InputError } from '../../base/input-error';
import { grouped, maxOf, sumOf } from '../../base/lists';
import { meanOf, median } from '../../base/statistics';
import { formatRoughShare } from '../../text/format';
import type { Rank } from '../../trace/definitions';
import { rankNumber } from '../../trace/rank-numbers';
import type { Machine } from '../machine';
import type { Grid } from '../skeleton/grid';
import { isDue, type LoopProgram, parityOf, type Step } from '../skeleton/loop-program';
import { actionsOn, communicatingThread, type MeasuredRun } from './actions';
import { type CommonCalls, commonCalls } from './common-calls';
import { findComputations } from './computations';
import { findGrid } from './find-grid';
import { findLoop, type Loop } from './find-loop';
import { tooIrregular } from './irregular';
import { evenlySpread, loopSteps, type MeasuredLoops } from './loop-steps';
import { fitMachine, NetworkRules, transfersOf } from './network';
import { measureLoop, type RankLoop } from './rank-loop';
import { sameOrEach } from './work-series';

/** The network is fitted to so many ranks. A prime, so that they do not all have one place in their nodes. */
const NETWORK_RANKS = 61;
/** A loop that takes less of the run does not describe it. */
const LEAST_LOOP_SHARE = 0.5;
/** Ranks that start the loop less than this share of the run apart start it together. */
const SAME_START_SHARE = 0.005;

export interface FitInput extends MeasuredRun {
  iterations: Iterations;
  phases: Phases;
}

export interface FittedProgram {
  program: LoopProgram;
  machine: Machine;
  machineNotes: string[];
  /** The share of the run that the loop takes. */
  loopShare: number;
}

function usesAllRanks({ trace, communication }: MeasuredRun, { regular, period, occasional }: Loop): boolean {
  const { communicators, processes } = trace.definitions;
  return [...regular.slice(0, period), ...occasional.map(({ action }) => action)].every(
    ({ table, row }) =>
      table !== 'collectives' ||
      communicators[communication.collectives.communicator.get(row)]?.members.length === processes.length,
  );
}

/** What all skeletons of one run have in common. */
export function fitNetworkOf(input: FitInput) {
  const { definitions } = input.trace;
  if (definitions.isProfile) throw new InputError('A profile has no events to fit a skeleton to; use a trace.');
  const threads = definitions.processes.map((_, rank) => communicatingThread(input, rank));
  const rules = new NetworkRules(input);
  const transfers = evenlySpread(threads.length, NETWORK_RANKS).flatMap((rank) =>
    transfersOf(input, rules, rank, actionsOn(input, threads[rank])),
  );
  const { machine, notes } = fitMachine(input, rules, transfers);
  return { threads, machine, machineNotes: notes, endOf: rules.endsOn(machine) };
}

type FittedNetwork = ReturnType<typeof fitNetworkOf>;

function measureLoops(input: FitInput, { threads, endOf }: FittedNetwork, expected: number | null): MeasuredLoops {
  const { trace } = input;
  const name = (rank: Rank) => rankNumber(trace.definitions, rank);
  const loops: RankLoop[] = [];
  for (const [rank, thread] of threads.entries()) {
    const loop = findLoop(actionsOn(input, thread), expected);
    if (!loop) throw tooIrregular(`Rank ${name(rank)} does not repeat one sequence of MPI calls.`);
    if (!usesAllRanks(input, loop)) throw tooIrregular('Its loop has collectives among only some of the ranks.');
    if (rank > 0 && loop.iterations !== loops[0].iterations)
      throw tooIrregular(
        `Rank ${name(0)} repeats its MPI calls ${loops[0].iterations} times, and rank ${name(rank)} ${loop.iterations} times.`,
      );
    loops.push(measureLoop(loop, (action) => endOf(rank, action)));
  }
  const iteration = median(loops.map(({ starts, end, iterations }) => (end - starts[0]) / iterations));
  return { trace, loops, threads, iteration };
}

/** One list of calls for all ranks. With blocking calls, even and odd ranks often take turns, and then each has its own. */
function groupsOfRanks(grid: Grid, loops: RankLoop[]): (CommonCalls & { parity?: number[] })[] {
  const ranks = [...loops.keys()];
  const callsOf = (some: Rank[]) => commonCalls(grid, some, (rank) => loops[rank].body);
  const ofAll = callsOf(ranks);
  if (ofAll) return [ofAll];
  return [...grouped(ranks, (rank) => String(parityOf(grid, rank))).values()].map((some) => {
    const calls = callsOf(some);
    if (calls) return { ...calls, parity: parityOf(grid, some[0]) };
    throw tooIrregular('Its ranks make different MPI calls in an iteration.');
  });
}

/** Work such as a checkpoint that follows the loop's very last call. The gaps between calls do not hold it. */
function periodicWorkAtEnd(steps: Step[], iterations: number): number {
  const lastCall = steps.map((step) => step.do !== 'compute').lastIndexOf(true);
  return sumOf(steps.slice(lastCall + 1), (step) =>
    step.every && isDue(step, iterations - 1) ? sumOf(step.time ?? []) : 0,
  );
}

/** Throws an `InputError` that says why, if no skeleton can describe the run. `expected` is as in `findLoop`. */
export function fitProgram(input: FitInput, network: FittedNetwork, expected: number | null): FittedProgram {
  const { trace, phases } = input;
  const measured = measureLoops(input, network, expected);
  const { loops } = measured;
  const grid = findGrid(
    loops.map(({ body }) => [...new Set(body.filter(({ kind }) => kind.endsWith('send')).map(({ peer }) => peer))]),
  );
  if (!grid) throw tooIrregular('The partners of its ranks do not form a chain, a ring or a grid.');

  const { from, to } = phases.main;
  const [starts, ends] = [new Array<number>(loops.length), new Array<number>(loops.length)];
  const loop = groupsOfRanks(grid, loops).flatMap(({ parity, ...common }) => {
    const { computations, edges } = findComputations(common, (rank) => loops[rank]);
    const ranks = [...common.stepsOfRank.keys()];
    // Did the work between two iterations fit before the first one better than after the last?
    const misfit = (room: (rank: Rank) => number) =>
      median(ranks.map((rank, index) => Math.max(0, edges[index].leading - room(rank))));
    const startsWithCall = misfit((rank) => loops[rank].starts[0] - from) > misfit((rank) => to - loops[rank].end);
    const steps = loopSteps(measured, common, computations, startsWithCall);
    const closing = startsWithCall
      ? periodicWorkAtEnd(steps, loops[0].iterations) * trace.definitions.ticksPerSecond
      : 0;
    for (const [index, rank] of ranks.entries()) {
      const { leading, trailing } = edges[index];
      starts[rank] = loops[rank].starts[0] - from - (startsWithCall ? 0 : leading);
      ends[rank] = loops[rank].end - from + trailing + (startsWithCall ? leading : 0) + closing;
    }
    return steps.map((step) => ({ ...step, parity }));
  });

  const loopShare = Math.min(1, (maxOf(ends) - meanOf(starts)) / (to - from));
  if (loopShare < LEAST_LOOP_SHARE)
    throw tooIrregular(
      `The longest stretch in which it repeats its MPI calls is ${formatRoughShare(loopShare)} of the run.`,
    );
  const program: LoopProgram = {
    grid,
    iterations: loops[0].iterations,
    scaling: 'weak',
    before: sameOrEach(starts, SAME_START_SHARE * (to - from)).map((ticks) => trace.seconds(ticks)),
    loop,
    after: [trace.seconds(Math.max(0, to - from - maxOf(ends)))],
  };
  return { program, loopShare, machine: network.machine, machineNotes: network.machineNotes };
}
