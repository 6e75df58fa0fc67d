import type { Design } from './design';
import type { Fit } from './fitter';

export interface Prediction {
  value: number;
  /** The 95% confidence interval, widened to take in those of the laws that fit nearly as well. Null with too few points. */
  interval: [low: number, high: number] | null;
}

const STUDENT_T = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447];
const studentT = (freedom: number) => STUDENT_T[freedom - 1] ?? 1.96 + 2.4 / freedom + 3 / freedom ** 2;

/** Of a fit whose law changes, the part that holds at a place. */
export const lawAt = (fit: Fit, at: number[]): Fit =>
  fit.earlier && at[0] < fit.search.points[0][0] ? fit.earlier : fit;

export function predict(fit: Fit, at: number[]): Prediction {
  const { design, rivals, values, variances } = lawAt(fit, at);
  const floor = values.some((value) => value < 0) ? -Infinity : 0;
  const value = Math.max(floor, design.predict(values, at));
  const freedom = values.length - design.terms.length;
  if (freedom < 1) return { value, interval: null };
  const scatter = design.fit(values).squaredError / freedom;
  const interval: [number, number] = [value, value];
  const takeIn = (law: Design) => {
    const weights = law.weightsAt(at);
    let [centre, variance] = [0, 0];
    for (let point = 0; point < values.length; point++) {
      centre += weights[point] * values[point];
      variance += weights[point] ** 2 * Math.max(scatter, variances[point]);
    }
    const reach = studentT(freedom) * Math.sqrt(variance);
    interval[0] = Math.max(floor, Math.min(interval[0], centre - reach));
    interval[1] = Math.max(interval[1], centre + reach);
  };
  [design, ...rivals].forEach(takeIn);
  return { value, interval };
}
