import { InputError } from '../../base/input-error';
import { Random } from '../../simulation/noise';
import { horizonOf, type Potential, pull, steepestSlope } from './potential';
import { FRAMES, Recorder, type Recording, TURN } from './recording';
import { type Influences, mostInfluences } from './topology';

/** A rank stands still for a while. Both times are seconds. */
export interface Stall {
  rank: number;
  start: number;
  seconds: number;
}

/**
 * dθᵢ/dt = (ω + coupling / N · Σⱼ V(θⱼ(t − latency) − θᵢ(t))) · (1 + noise · r), with ω = 2π / period.
 * The sum runs over those that influence rank i, and r is drawn from [0, 1) for each rank and period.
 */
export interface System extends Potential {
  influences: Influences;
  /** Each rank's phase at the start. */
  phases: Float64Array;
  /** In seconds. */
  period: number;
  latency: number;
  /** Per second. */
  coupling: number;
  noise: number;
  seed: number;
  stalls: Stall[];
  iterations: number;
}

/** Steps as shares of the fastest time scale: fine enough for seven digits, and as coarse as stays close and stable. */
const [FINE_STEP, COARSE_STEP] = [0.05, 1.5];
/** In evaluations of a rank or a link. Large systems get coarser steps to stay near the first. */
const [USUAL_WORK, MOST_WORK] = [1e8, 4e9];
const MOST_HISTORY = 2 ** 25;

function stepsPerIteration(system: System): number {
  const { influences, phases, period, coupling, noise, iterations } = system;
  const fastest =
    ((2 * coupling * period) / phases.length) * mostInfluences(influences) * steepestSlope(system) * (1 + noise);
  const work = 4 * iterations * (phases.length + influences.ranks.length);
  const wanted = Math.max(fastest / COARSE_STEP, Math.min(fastest / FINE_STEP, USUAL_WORK / work));
  const steps = Math.ceil(Math.max(wanted, FRAMES / iterations));
  if (!(steps * work <= MOST_WORK))
    throw new InputError('That model would take minutes; use fewer ranks, partners or iterations, or weaker coupling.');
  return steps;
}

/** The leads of past steps, for partners that are seen late. Before the start they are as at the start. */
class History {
  private readonly past: Float64Array[];
  private readonly seen: Float64Array;

  constructor(
    /** In steps. */
    private readonly lag: number,
    start: Float64Array,
  ) {
    if ((lag + 2) * (start.length + 16) > MOST_HISTORY)
      throw new InputError('The latency spans too many steps of the model; shorten it, or use fewer ranks.');
    this.past = Array.from({ length: Math.ceil(lag) + 2 }, () => start.slice());
    this.seen = start.slice();
  }

  keep(step: number, leads: Float64Array): void {
    this.at(step).set(leads);
  }

  /** What is seen a `fraction` into a step, when the leads are `now`. */
  seenAt(step: number, fraction: number, now: Float64Array): Float64Array {
    const offset = fraction - this.lag;
    const whole = Math.floor(offset);
    const [before, after] = [this.at(step + whole), whole >= 0 ? now : this.at(step + whole + 1)];
    const weight = whole >= 0 ? offset / fraction : offset - whole;
    for (let rank = 0; rank < now.length; rank++)
      this.seen[rank] = before[rank] + weight * (after[rank] - before[rank]);
    return this.seen;
  }

  private at(step: number): Float64Array {
    return this.past[(step + this.past.length) % this.past.length];
  }
}

/** Each stage of the classic Runge–Kutta method: where in the step it looks, and its weight. */
const STAGES = [
  [0, 1 / 6],
  [0.5, 1 / 3],
  [0.5, 1 / 3],
  [1, 1 / 6],
];

/** It follows each rank's lead over ω·t, which stays small and so keeps its digits. Time is counted in periods. */
export function integrate(system: System): Recording {
  const { period, iterations, noise } = system;
  const { first, ranks } = system.influences;
  const count = system.phases.length;
  const perIteration = stepsPerIteration(system);
  const [steps, length] = [perIteration * iterations, 1 / perIteration];
  const strength = (system.coupling * period) / count;
  const horizon = horizonOf(system);
  const behind = (TURN * system.latency) / period;
  const history = behind > 0 ? new History((system.latency / period) * perIteration, system.phases) : null;

  const leads = system.phases.slice();
  const [trial, rates, change] = [0, 1, 2].map(() => new Float64Array(count));
  const [drawn, speeds] = [0, 1].map(() => new Float64Array(count).fill(1));
  const random = new Random(system.seed, 1);
  const recorder = new Recorder(system.influences, system, FRAMES + 1);
  recorder.record(0, leads);

  function findRates(seen: Float64Array): void {
    for (let rank = 0; rank < count; rank++) {
      const own = trial[rank] + behind;
      let sum = 0;
      for (let link = first[rank], end = first[rank + 1]; link < end; link++)
        sum += pull(seen[ranks[link]] - own, horizon);
      rates[rank] = TURN * (speeds[rank] - 1) + strength * sum * speeds[rank];
    }
  }

  function setSpeeds(step: number): void {
    if (noise > 0 && step % perIteration === 0)
      for (let rank = 0; rank < count; rank++) drawn[rank] = 1 + noise * random.next();
    speeds.set(drawn);
    for (const { rank, start, seconds } of system.stalls) {
      const [from, to] = [start / period / length, (start + seconds) / period / length];
      speeds[rank] *= 1 - Math.max(0, Math.min(to, step + 1) - Math.max(from, step));
    }
  }

  for (let step = 0, frame = 1; step < steps; step++) {
    setSpeeds(step);
    history?.keep(step, leads);
    change.fill(0);
    for (const [fraction, weight] of STAGES) {
      for (let rank = 0; rank < count; rank++) trial[rank] = leads[rank] + fraction * length * rates[rank];
      findRates(history ? history.seenAt(step, fraction, trial) : trial);
      for (let rank = 0; rank < count; rank++) change[rank] += weight * rates[rank];
    }
    for (let rank = 0; rank < count; rank++) leads[rank] += length * change[rank];
    if ((step + 1) * FRAMES < frame * steps) continue;
    recorder.record((step + 1) * length * period, leads);
    frame++;
  }
  return recorder.recording;
}
