import { meanOf, median } from '../../base/statistics';
import { isCalls, isTime, type Measurements, type Metric, type Point, pointsOf, valuesByRun } from '../measurements';
import { LEAST_REPETITIONS, RESILIENT_DEVIATION } from '../noise';
import { splitAtChange } from './change-point';
import type { Design } from './design';
import { type Choice, DRIFT, type Sample } from './line-search';
import { cached, Search } from './search';
import { isOne, ONE } from './terms';

export interface FitOptions {
  /** Sum up repetitions by their median, rather than their mean. */
  median?: boolean;
  /** The metric whose law time takes. By default any that resists noise and agrees with time. Null for none. */
  prior?: string | null;
}

interface Averaged extends Sample {
  /** Indexes of the points that it has values at. */
  present: number[];
  search: Search;
  /** Whether the function's repetitions agree so well that the metric counts as free of noise. */
  isResilient: boolean;
}

export interface Fit extends Choice, Averaged {
  /** The metric that chose the terms, if another did. */
  prior: string | null;
  /** If the law changes: that of the points before these. */
  earlier?: Fit;
}

/** A borrowed law may miss time by this many standard errors of its noise. */
const PRIOR_TOLERANCE = 2;
const MOST_SEARCHES = 256;

/** Fits the metrics of one function after another. */
export class Fitter {
  readonly points: Point[];
  /** By the points that a function has values at. */
  private readonly searches = new Map<string, Search>();

  constructor(
    private readonly measurements: Measurements,
    private readonly options: FitOptions,
  ) {
    this.points = pointsOf(measurements.runs);
  }

  /** By metric. Null where the function has no value of it, or only zeros. */
  fit(region: number): (Fit | null)[] {
    const { metrics } = this.measurements;
    const fits = metrics.map((metric): Fit | null => {
      const byRun = valuesByRun(this.measurements, metric, region);
      const whole = this.fitAt(byRun, [...this.points.keys()]);
      if (!whole || this.measurements.parameters.length > 1) return whole;
      const laws = splitAtChange(whole, (from, to) => this.fitAt(byRun, whole.present.slice(from, to)));
      return laws ? { ...laws.later, earlier: laws.earlier } : whole;
    });
    return fits.map((fit, metric) => (fit && isTime(metrics[metric]) ? this.withPrior(fit, fits) : fit));
  }

  private fitAt(byRun: Float64Array, points: number[]): Fit | null {
    const sample = this.average(byRun, points);
    return sample && { ...sample, ...sample.search.choose(sample), prior: null };
  }

  private withPrior(time: Fit, fits: (Fit | null)[]): Fit {
    const { prior } = this.options;
    const tolerated = time.values.reduce(
      (sum, value, point) => sum + PRIOR_TOLERANCE ** 2 * time.variances[point] + (DRIFT * value) ** 2,
      0,
    );
    let best = { fit: time, error: prior ? Infinity : tolerated };
    for (const [index, metric] of this.measurements.metrics.entries()) {
      const counter = fits[index];
      if (!counter || counter === time || counter.search !== time.search) continue;
      if (prior === undefined ? !mayGuide(metric, counter) : metric.name !== prior) continue;
      const design = this.neverNegative(counter.design, time);
      const error = design.fit(time.values).squaredError;
      if (error < best.error) best = { fit: { ...time, design, rivals: [], prior: metric.name }, error };
    }
    return best.fit;
  }

  /** Time may have a constant part where the counter has none, but it cannot fall to less than 0. */
  private neverNegative({ terms, hasConstant }: Design, { search, values }: Fit): Design {
    const varying = terms.slice(Number(hasConstant));
    const whole = search.design([terms[0].map(() => ONE), ...varying]);
    const falls = varying.length > 0 && varying.flat().every((factor) => isOne(factor) || factor.exponent < 0);
    return falls && whole.fit(values).coefficients[0] < 0 ? search.design(varying) : whole;
  }

  private average(byRun: Float64Array, points: number[]): Averaged | null {
    const [values, counts, present]: number[][] = [[], [], []];
    let [squares, freedom, deviation, mostCount] = [0, 0, 0, 0];
    for (const index of points) {
      const { runs } = this.points[index];
      const repeated = runs.map((run) => byRun[run]).filter((value) => !Number.isNaN(value));
      if (repeated.length === 0) continue;
      const mean = meanOf(repeated);
      present.push(index);
      values.push(this.options.median ? median(repeated) : mean);
      counts.push(repeated.length);
      mostCount = Math.max(mostCount, repeated.length);
      if (mean === 0) continue;
      freedom += repeated.length - 1;
      for (const value of repeated) {
        squares += (value / mean - 1) ** 2;
        deviation = Math.max(deviation, Math.abs(value / mean - 1));
      }
    }
    if (values.every((value) => value === 0)) return null;
    // A few repetitions say little about one point, so all points share one relative variance.
    const relative = freedom > 0 ? squares / freedom : 0;
    const key = present.length === this.points.length ? '' : present.join();
    const makeSearch = () => new Search(present.map((index) => this.points[index].at));
    return {
      values: new Float64Array(values),
      variances: new Float64Array(values.map((value, point) => (relative * value ** 2) / counts[point])),
      present,
      search: cached(this.searches, key, makeSearch, MOST_SEARCHES),
      isResilient: mostCount >= LEAST_REPETITIONS && deviation < RESILIENT_DEVIATION,
    };
  }
}

/** Cycles are time by another name, and a fixed number of calls says nothing of what each call does. */
function mayGuide(metric: Metric, { isResilient, design }: Fit): boolean {
  const isConstant = design.hasConstant && design.terms.length === 1;
  if (isConstant && isCalls(metric)) return false;
  return isResilient && !isTime(metric) && !/cyc|clk/i.test(metric.name);
}
