import { InputError } from '../../base/input-error';
import { minOf } from '../../base/lists';
import { clamp } from '../../base/numbers';
import { formatSeconds, formatShare } from '../../text/format';
import { type LoopProgram, skeletonOf } from '../skeleton/loop-program';
import { parseSettings, setupOf } from '../skeleton/settings';
import { Simulation } from '../skeleton/simulation';
import { type FitInput, type FittedProgram, fitNetworkOf, fitProgram } from './fit-program';
import { tooIrregular } from './irregular';

/**
 * By how much a skeleton misses the measured runtime. Up to `exact`, another seed would change as much. Up to `good`, no
 * other way to fit is tried. Beyond `most`, the skeleton has not caught what the program does.
 */
export const FIT_ERROR = { exact: 0.003, good: 0.02, most: 0.1 };
/** The noise may be corrected within these factors. More would make it stand in for a fault of the skeleton. */
const NOISE_FACTOR = { least: 0.25, most: 2 };

export interface CheckedProgram extends FittedProgram {
  seconds: number;
  error: number;
}

function checked(fitted: FittedProgram, measuredSeconds: number): CheckedProgram {
  const { program, machine } = fitted;
  const settings = parseSettings({ ranks: String(program.grid.ranks), iterations: String(program.iterations) });
  try {
    const { seconds } = new Simulation(skeletonOf(program, settings.ranks), setupOf(settings, machine)).report;
    return { ...fitted, seconds, error: seconds / measuredSeconds - 1 };
  } catch (error) {
    throw error instanceof InputError ? tooIrregular(`The nearest skeleton does not run. ${error.message}`) : error;
  }
}

/** The mean of each computation stays as it is. */
function withNoise(program: LoopProgram, factor: number): LoopProgram {
  const loop = program.loop.map((step) => {
    const { time = [], noise } = step;
    if (!noise) return step;
    const added = Math.min((factor - 1) * noise, minOf(time.filter(Boolean)));
    return { ...step, time: time.map((seconds) => Math.max(0, seconds - added)), noise: noise + added };
  });
  return { ...program, loop };
}

const better = (a: CheckedProgram, b: CheckedProgram) => (Math.abs(b.error) < Math.abs(a.error) ? b : a);

/**
 * Real noise is not exponential, and strikes neighbours together, so the same spread costs another amount of waiting.
 * This scales the noise until it costs what it did. The cost is close to linear in it, so one step is enough.
 */
function calibrated(fitted: FittedProgram, measuredSeconds: number): CheckedProgram {
  const scaled = (factor: number) =>
    checked({ ...fitted, program: withNoise(fitted.program, factor) }, measuredSeconds);
  const plain = scaled(1);
  if (Math.abs(plain.error) <= FIT_ERROR.exact) return plain;
  const limit = plain.error > 0 ? NOISE_FACTOR.least : NOISE_FACTOR.most;
  const atLimit = scaled(limit);
  if (plain.error * atLimit.error >= 0) return better(plain, atLimit);
  const between = clamp(plain.error / (plain.error - atLimit.error), 0, 1);
  return better(plain, scaled(1 + between * (limit - 1)));
}

/** Tries the iterations that the analysis found, and then those that the MPI calls alone show. */
export function bestFit(input: FitInput, measuredSeconds: number): CheckedProgram {
  const network = fitNetworkOf(input);
  let best: CheckedProgram | undefined;
  let refusal: unknown;
  for (const expected of input.iterations.unavailable ? [null] : [input.iterations.count, null]) {
    try {
      const fit = calibrated(fitProgram(input, network, expected), measuredSeconds);
      best = best ? better(best, fit) : fit;
      if (Math.abs(best.error) <= FIT_ERROR.good) break;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusal ??= error;
    }
  }
  if (!best) throw refusal;
  if (Math.abs(best.error) <= FIT_ERROR.most) return best;
  throw tooIrregular(
    `The nearest skeleton takes ${formatSeconds(best.seconds)}, which is ${formatShare(Math.abs(best.error))} off the measured ${formatSeconds(measuredSeconds)}.`,
  );
}
