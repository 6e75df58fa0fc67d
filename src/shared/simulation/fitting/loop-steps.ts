import { grouped, maxBy, sumOf } from '../../base/lists';
import { median } from '../../base/statistics';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Rank } from '../../trace/definitions';
import type { Step } from '../skeleton/loop-program';
import type { CommonCalls } from './common-calls';
import type { Computation } from './computations';
import { mainFunctions, type Sample, timeByFunction } from './function-shares';
import type { RankLoop } from './rank-loop';
import { modelWork } from './work-series';

/** Naming functions means reading events, which is done in so many iterations of so many ranks. */
const SAMPLED = 8;
/** As in the search for waves, a delay lasts half an iteration at least. */
const LEAST_DELAY = 0.5;

export interface MeasuredLoops {
  trace: Trace;
  /** By rank. */
  loops: RankLoop[];
  threads: LocationIndex[];
  /** The ticks of an average iteration. */
  iteration: number;
}

export function evenlySpread(count: number, most: number): number[] {
  const length = Math.min(count, most);
  return Array.from({ length }, (_, index) => Math.floor(((index + 0.5) * count) / length));
}

/** A list that has one period from the loop's start to its end is written as that period, so it suits a longer run too. */
function scheduleOf(iterations: number[], count: number): Pick<Step, 'iterations' | 'every' | 'first'> {
  const [first, second] = iterations;
  const every = second - first;
  const isPeriodic =
    first <= every &&
    iterations.every((each, nth) => each === first + nth * every) &&
    first + iterations.length * every >= count;
  return isPeriodic ? { every, first } : { iterations };
}

/** The usual work of a computation, then what some iterations and some ranks add to it. */
function workSteps({ trace, loops, threads, iteration }: MeasuredLoops, ranks: Rank[], work: Computation): Step[] {
  const { times, noise, slowIterations, delays } = modelWork(work.series, iteration, LEAST_DELAY * iteration);
  const count = work.series[0].length;
  const sampleOf = (index: number, turn: number): Sample[] => {
    const { gaps, starts, body } = loops[ranks[index]];
    const gap = work.firstGaps[index] + turn * body.length;
    return gaps[gap] > 0 ? [{ location: threads[ranks[index]], from: starts[gap] - gaps[gap], to: starts[gap] }] : [];
  };
  const busiest = times.indexOf(maxBy(times, Number));
  const functionsIn = (turns: number[], indexes = [...new Set([busiest, ...evenlySpread(ranks.length, SAMPLED)])]) =>
    timeByFunction(
      trace,
      indexes.flatMap((index) => turns.flatMap((turn) => sampleOf(index, turn))),
    );
  const unusual = new Set([...slowIterations, ...delays].map(({ iteration }) => iteration));
  const usual = functionsIn(evenlySpread(count, SAMPLED).filter((turn) => !unusual.has(turn)));

  // The file's lists go by rank, and these may be only some of the ranks.
  const byRank = new Array<number>(times.length > 1 ? loops.length : 1).fill(0);
  for (const [index, ticks] of times.entries()) byRank[times.length > 1 ? ranks[index] : 0] = trace.seconds(ticks);
  const steps: Step[] = [{ do: 'compute', ...mainFunctions(usual), time: byRank, noise: trace.seconds(noise) }];
  if (slowIterations.length > 0) {
    const turns = slowIterations.map(({ iteration }) => iteration);
    const time = [trace.seconds(sumOf(slowIterations, ({ excess }) => excess) / turns.length)];
    const functions = mainFunctions(functionsIn(turns.slice(0, SAMPLED)), usual);
    steps.push({ do: 'compute', ...functions, time, ...scheduleOf(turns, count) });
  }
  for (const { rank: index, iteration, excess } of delays) {
    const functions = mainFunctions(functionsIn([iteration], [index]), usual);
    steps.push({
      do: 'compute',
      ...functions,
      time: [trace.seconds(excess)],
      rank: ranks[index],
      iterations: [iteration],
    });
  }
  return steps;
}

/** All ranks call these collectives, so the rank with the most calls can place them for all. */
function occasionalSteps({ loops }: MeasuredLoops, { steps, stepsOfRank }: CommonCalls) {
  const [rank, places] = maxBy([...stepsOfRank], ([, places]) => places.length);
  const { occasional, iterations } = loops[rank];
  // Several equal collectives in a row are as many steps.
  const numbered = [...grouped(occasional, (each) => `${each.iteration} ${each.position}`).values()].flatMap((inRow) =>
    inRow.map((each, nth) => ({ ...each, key: [each.position, nth, each.action.kind, each.action.peer].join() })),
  );
  return [...grouped(numbered, ({ key }) => key).values()].map((all) => {
    const [{ action, position, isEarly }] = all;
    const step: Step = {
      do: action.kind,
      size: action.kind === 'barrier' ? undefined : Math.round(median(all.map(({ action }) => action.bytes))),
      root: action.peer === NONE ? undefined : action.peer,
      ...scheduleOf(
        all.map(({ iteration }) => iteration),
        iterations,
      ),
    };
    return { step, before: places[position] ?? steps.length, isEarly };
  });
}

/** The receive, send and wait that stand for an MPI_Sendrecv become that call again. */
function withSendrecvs(steps: Step[], parts: Set<Step>): Step[] {
  const joined: Step[] = [];
  for (const step of steps) {
    const [receive, send] = joined.slice(-2);
    const closes =
      step.do === 'waitall' && send?.to && receive.from && [receive, send, step].every((each) => parts.has(each));
    if (closes) joined.splice(-2, 2, { do: 'sendrecv', to: send.to, from: receive.from, size: send.size });
    else joined.push(step);
  }
  return joined;
}

/** `startsWithCall` says that the work before the first call is done at the end of an iteration, not at its start. */
export function loopSteps(
  measured: MeasuredLoops,
  common: CommonCalls,
  computations: Computation[],
  startsWithCall: boolean,
): Step[] {
  const ranks = [...common.stepsOfRank.keys()];
  const occasional = occasionalSteps(measured, common);
  const occasionalAt = (index: number, early: boolean) =>
    occasional.filter(({ before, isEarly }) => before === index && isEarly === early).map(({ step }) => step);
  const workAt = (index: number) =>
    computations.filter(({ before }) => before === index).flatMap((work) => workSteps(measured, ranks, work));
  const steps = common.steps.flatMap((call, index) => [
    ...occasionalAt(index, true),
    ...(index === 0 && startsWithCall ? [] : workAt(index)),
    ...occasionalAt(index, false),
    call,
  ]);
  steps.push(...occasionalAt(common.steps.length, true));
  if (startsWithCall) steps.push(...workAt(0).map(oneIterationEarlier));
  return withSendrecvs(steps, new Set(common.steps.filter((_, index) => common.isSendrecv[index])));
}

function oneIterationEarlier({ iterations, first, ...step }: Step): Step {
  return { ...step, iterations: iterations?.map((each) => each - 1), first: first && first - 1 };
}
