import { type Both, both, type Side } from '../../analysis/compare/names';
import type { Pairing } from '../../analysis/compare/pairing';
import { phasesLayer } from '../../analysis/efficiency/phases';
import { boundariesOf, type Iterations, iterationsLayer } from '../../analysis/iterations/iterations-layer';
import type { Trace } from '../../index/trace';
import { InputError } from '../../input-error';
import { NONE, type Ticks } from '../../trace/definitions';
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

function timesOfIteration(traces: Both<Trace>, pairing: Pairing, iterations: Iterations, index: number): Both<Ticks> {
  if (iterations.unavailable) throw new InputError(`Run A: ${iterations.unavailable}`);
  const rank = iterations.locationOfRank.findIndex((_, rank) => index + 1 < boundariesOf(iterations, rank).length);
  if (rank === NONE) throw new InputError(`Run A has iterations 0 to ${iterations.count - 1}; name one of those.`);
  const from = boundariesOf(iterations, rank)[index];
  const place = counterpartOf(traces, pairing, 0, iterations.locationOfRank[rank], { from, to: from });
  if (!place) throw new InputError(`Run B has no calls on rank ${rank} to find the iteration by; align another way.`);
  return [from, place.from];
}

/** The moment of each run that is to lie at the same place, in seconds from its start. */
export const alignRuns = defineTask({
  needs: { phases: phasesLayer, iterations: iterationsLayer },
  run(inputs, parameters: Alignment & NameParameters): Both<number> {
    const runs = twoOf(inputs);
    const traces = both((side) => runs[side].trace);
    const times =
      parameters.by === 'start'
        ? both((side) => runs[side].phases.main.from)
        : parameters.by === 'marker'
          ? both((side) => timeOfMarker(traces[side], pairingOf(runs, parameters), side, parameters.marker))
          : timesOfIteration(traces, pairingOf(runs, parameters), runs[0].iterations, parameters.iteration);
    return both((side) => traces[side].secondsAt(times[side]));
  },
});
