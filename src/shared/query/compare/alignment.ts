import { type Both, both, type Side } from '../../analysis/compare/names';
import type { Pairing } from '../../analysis/compare/pairing';
import { phasesLayer } from '../../analysis/efficiency/phases';
import { boundariesOf, iterationsLayer } from '../../analysis/iterations/iterations-layer';
import { InputError } from '../../base/input-error';
import type { Trace } from '../../index/trace';
import { NONE, type Rank, type Ticks } from '../../trace/definitions';
import { rankNumber } from '../../trace/rank-numbers';
import { allocateSteps } from '../../trace/steps';
import { defineTask } from '../task';
import { type NameParameters, pairingOf, twoOf } from './paired-runs';
import { counterpartOf } from './twin';

export type Alignment =
  /** The last exit of MPI_Init. */
  | { by: 'start' }
  /** The first marker with this text, or else the first call of this function. */
  | { by: 'marker'; marker: string }
  /** The start of one of A's iterations, from 0, on the lowest rank that has it. */
  | { by: 'iteration'; iteration: number };

function firstCall(trace: Trace, nameOfPath: Int32Array, name: number): Ticks {
  const buffer = allocateSteps();
  let first = Infinity;
  for (const location of trace.definitions.locations.keys()) {
    for (const { length, time, path } of trace.steps(location, -Infinity, first, buffer)) {
      let row = 1;
      while (row < length && nameOfPath[path[row]] !== name) row++;
      if (row === length) continue;
      first = Math.min(first, time[row]);
      break;
    }
  }
  return first;
}

function timeOfMarker(trace: Trace, { names, nameOfPath }: Pairing, side: Side, marker: string): Ticks {
  const marked = trace.definitions.markers.filter(({ text }) => text.trim() === marker);
  if (marked.length > 0) return marked.reduce((first, { time }) => Math.min(first, time), Infinity);
  const name = names.findIndex((other) => other.names.includes(marker));
  if (name === NONE || names[name].names[side] === null)
    throw new InputError(`Run ${'AB'[side]} has no marker or function called “${marker}”; name one that both have.`);
  return firstCall(trace, nameOfPath[side], name);
}

const needs = { phases: phasesLayer, iterations: iterationsLayer };

export interface IterationParameters extends NameParameters {
  /** Of run A, from 0. */
  iteration: number;
  /** By default the lowest that has the iteration. */
  rank?: Rank;
}

/** One of A's iterations, and the same part of B's order of calls, in seconds. */
export const iterationInBoth = defineTask({
  needs,
  run(inputs, parameters: IterationParameters) {
    const runs = twoOf(inputs);
    const traces = both((side) => runs[side].trace);
    const { iterations } = runs[0];
    if (iterations.unavailable) throw new InputError(`Run A: ${iterations.unavailable}`);
    const edgesOn = (rank: Rank) =>
      boundariesOf(iterations, rank).subarray(parameters.iteration, parameters.iteration + 2);
    const rank = parameters.rank ?? iterations.locationOfRank.findIndex((_, rank) => edgesOn(rank).length === 2);
    const [from, to] = rank === NONE ? [] : edgesOn(rank);
    if (to === undefined) throw new InputError(`Run A has iterations 0 to ${iterations.count - 1}; name one of those.`);
    const own = { location: iterations.locationOfRank[rank], from, to };
    const other = counterpartOf(traces, pairingOf(runs, parameters), 0, own.location, own);
    if (!other)
      throw new InputError(
        `Run B has no calls on rank ${rankNumber(traces[0].definitions, rank)} to find the iteration by; align another way.`,
      );
    const places = [own, other];
    return {
      location: both((side) => places[side].location),
      start: both((side) => traces[side].secondsAt(places[side].from)),
      seconds: both((side) => traces[side].seconds(places[side].to - places[side].from)),
    };
  },
});

/** The moment of each run that is to lie at the same place, in seconds from its start. */
export const alignRuns = defineTask({
  needs,
  run(inputs, parameters: Alignment & NameParameters): Both<number> {
    if (parameters.by === 'iteration') return iterationInBoth.run(inputs, parameters).start;
    const runs = twoOf(inputs);
    return both((side) => {
      const { trace, phases } = runs[side];
      if (parameters.by === 'start') return trace.secondsAt(phases.main.from);
      return trace.secondsAt(timeOfMarker(trace, pairingOf(runs, parameters), side, parameters.marker));
    });
  },
});
