import { InputError } from '../../base/input-error';
import { Random } from '../../simulation/noise';
import { integrate, type Stall } from './integrate';
import { restingGap } from './potential';
import { type Recording, TURN } from './recording';
import type { OscillatorSettings } from './settings';
import { influencesOf } from './topology';

export interface Oscillation extends Recording {
  ranks: number;
  period: number;
  coupling: number;
  /** In radians: where two partners come to rest. */
  restingGap: number;
}

/** Lock-step is an unstable balance for a bottlenecked program, and only exact arithmetic would keep it. */
const NUDGE = 1e-6;

function startingPhases({ ranks, start, displacement, potential, seed }: OscillatorSettings): Float64Array {
  const random = new Random(seed, 0);
  const phaseOf = {
    displaced: (rank: number) => (rank === 0 ? -displacement : 0),
    equal: () => 0,
    spread: (rank: number) => (TURN * rank) / ranks,
    random: () => TURN * random.next(),
  }[start];
  const nudge = potential === 'bottlenecked' ? NUDGE : 0;
  return Float64Array.from({ length: ranks }, (_, rank) => phaseOf(rank) + nudge * random.next());
}

/** β·κ / period. β is 2 for rendezvous messages, and κ the sum of the distances, or the longest with one wait. */
function usualCoupling({ topology, distance, rendezvous, waitall, period }: OscillatorSettings): number {
  const reach = topology === 'all-to-all' ? 1 : distance;
  return ((rendezvous ? 2 : 1) * (waitall ? reach : (reach * (reach + 1)) / 2)) / period;
}

export function runOscillators(settings: OscillatorSettings): Oscillation {
  const { ranks, period, iterations } = settings;
  const stalls = settings.delay.map(({ rank, iteration, seconds }): Stall => {
    if (rank < ranks && iteration < iterations) return { rank, start: iteration * period, seconds };
    throw new InputError(`A delay needs a rank below ${ranks} and an iteration below ${iterations}.`);
  });
  const coupling = settings.coupling ?? usualCoupling(settings);
  const influences = influencesOf(settings);
  const recording = integrate({ ...settings, coupling, stalls, influences, phases: startingPhases(settings) });
  return { ...recording, ranks, period, coupling, restingGap: restingGap(settings) };
}
