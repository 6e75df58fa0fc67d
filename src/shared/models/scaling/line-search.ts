import { maxOf, minOf, sumOf } from '../../base/lists';
import { Design } from './design';
import { type Factor, fallingFactors, ONE, risingFactors } from './terms';

/** The values at some points, and the variance of each, which is 0 without repetitions. */
export interface Sample {
  values: Float64Array;
  variances: Float64Array;
}

export interface Choice {
  design: Design;
  /** The next best, if they predict nearly as well. */
  rivals: Design[];
}

/** An error below this is rounding. */
export const EXACT = 1e-9;
/** Timings drift by about this share for no reason in the program. */
export const DRIFT = 0.01;
const STANDARD_ERRORS = 3;
const RIVAL_ERROR = 1.5;
const MOST_RIVALS = 6;
/** A valley is one where both ends lie this far above the lowest value. */
const VALLEY = 1.15;

/** Finds the law of one parameter, for any number of functions that were measured at the same places. */
export class LineSearch {
  private readonly constant: Design;
  private readonly rising: Design[];
  private readonly falling: Design[];
  private readonly fallingToZero: Design[];
  private readonly valleys: Design[];

  /** `places` rise. With `oneTerm`, a law is a constant and at most one term. */
  constructor(places: number[], oneTerm: boolean) {
    const points = places.map((place) => [place]);
    const designs = (sums: Factor[][]) =>
      sums
        .filter((sum) => places[0] >= 1 || sum.every(({ logs }) => logs === 0))
        .map(
          (sum) =>
            new Design(
              sum.map((factor) => [factor]),
              points,
            ),
        );
    [this.constant] = designs([[ONE]]);
    this.rising = designs(risingFactors.map((factor) => [ONE, factor]));
    this.falling = designs(fallingFactors.map((factor) => [ONE, factor]));
    this.fallingToZero = designs(fallingFactors.map((factor) => [factor]));
    const inverse = { exponent: -1, logs: 0 };
    this.valleys = oneTerm || places.length < 5 ? [] : designs(risingFactors.map((factor) => [ONE, inverse, factor]));
  }

  choose(sample: Sample): Choice {
    const { values } = sample;
    const constant = { design: this.constant, rivals: [] };
    const constantError = this.constant.fit(values).error(values);
    if (constantError < EXACT) return constant;

    const smallest = values.reduce((least, value) => Math.min(least, Math.abs(value)), Infinity);
    const scored: { design: Design; error: number }[] = [];
    for (const design of this.candidates(values)) {
      if (!design.isRegular) continue;
      // Two points leave none to validate with. The law that needs the least constant is the best guess then.
      const error =
        values.length > 2
          ? design.fit(values).crossValidatedError(values, smallest)
          : design.fit(values).error(values) +
            (design.hasConstant ? 0.01 * Math.abs(design.coefficients[0] / (smallest || 1)) : 0);
      if (error < constantError) scored.push({ design, error: Math.max(error, EXACT) });
    }
    const [best, ...others] = scored.sort((a, b) => a.error - b.error);
    if (!best || (best.error > EXACT && !standsOut(best.design, sample))) return constant;
    const noise = sumOf(values, (value, point) => Math.sqrt(sample.variances[point]) / Math.abs(value) || 0);
    const tolerated = RIVAL_ERROR * (best.error + noise / values.length);
    const rivals = others.slice(0, MOST_RIVALS).filter(({ error }) => error <= tolerated);
    return { design: best.design, rivals: rivals.map(({ design }) => design) };
  }

  /** A rising term with a negative coefficient, or a falling one with a negative constant, would predict less than 0. */
  private candidates(values: Float64Array): Design[] {
    const [first, last] = [values[0], values[values.length - 1]];
    const lowest = minOf(values);
    const valleys =
      Math.min(first, last) > VALLEY * lowest
        ? this.valleys.filter((design) => design.fit(values).coefficients[2] > 0)
        : [];
    if (lowest < 0) return [...this.rising, ...this.falling];
    if (last >= first) return [...this.rising.filter((design) => design.fit(values).coefficients[1] > 0), ...valleys];
    const falling = this.falling.map((design, index) =>
      design.fit(values).coefficients[0] >= 0 ? design : this.fallingToZero[index],
    );
    return [...falling, ...valleys];
  }
}

/** Whether a law changes, over the measured range, by more than drift and the scatter of repetitions would. */
function standsOut(design: Design, { values, variances }: Sample): boolean {
  const fitted = design.fit(values).residuals.map((residual, point) => values[point] - residual);
  const [lowest, highest] = [minOf(fitted), maxOf(fitted)];
  if (highest - lowest < DRIFT * Math.abs(highest)) return false;
  return design.weights.some((weights, term) => {
    const variance = sumOf(weights, (weight, point) => weight ** 2 * variances[point]);
    const varies = term > 0 || !design.hasConstant;
    return varies && Math.abs(design.coefficients[term]) > STANDARD_ERRORS * Math.sqrt(variance);
  });
}
