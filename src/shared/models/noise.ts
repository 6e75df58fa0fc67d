import { sumOf } from '../base/lists';
import { meanOf } from '../base/statistics';
import { isCalls, isTime, type Measurements, type Metric, type Point, pointsOf, valuesByRun } from './measurements';

export const LEAST_REPETITIONS = 3;
/** A metric resists noise if 95% of it deviates by less than this. */
export const RESILIENT_DEVIATION = 0.01;

/** The histogram has bins of this width, with one centred on 0. The outermost take all that lies beyond. */
export const NOISE_BIN = 0.01;
export const NOISE_BINS_EACH_SIDE = 25;

/** Each deviation counts by its function's share of the metric, so tiny functions do not decide. */
export interface MetricNoise {
  metric: string;
  /** Of the absolute deviation of a repetition from the mean of all, relative to that mean. */
  median: number;
  percentile95: number;
  largest: number;
  resilient: boolean;
  /** The share of the metric in each bin of signed deviation. */
  histogram: number[];
  /** The function that adds most noise. */
  noisiest: string | null;
}

export interface NoiseReport {
  unavailable: string | null;
  /** The steadiest first. */
  metrics: MetricNoise[];
  hasCounters: boolean;
}

export function relativeDeviations(values: number[]): number[] {
  const mean = meanOf(values);
  return mean === 0 ? [] : values.map((value) => (value - mean) / mean);
}

function noiseOf(measurements: Measurements, metric: Metric, points: Point[]): MetricNoise | null {
  const [sizes, weights] = [new Float64Array(metric.values.length), new Float64Array(metric.values.length)];
  const histogram = new Array<number>(2 * NOISE_BINS_EACH_SIDE + 1).fill(0);
  let [count, total] = [0, 0];
  let noisiest = { name: null as string | null, noise: 0 };
  for (const [region, name] of measurements.regions.entries()) {
    const byRun = valuesByRun(measurements, metric, region);
    let noise = 0;
    for (const { runs } of points) {
      const values = runs.map((run) => byRun[run]).filter((value) => !Number.isNaN(value));
      if (values.length < LEAST_REPETITIONS) continue;
      const weight = Math.abs(sumOf(values)) / values.length ** 2;
      for (const deviation of relativeDeviations(values)) {
        const bin = Math.max(-NOISE_BINS_EACH_SIDE, Math.min(NOISE_BINS_EACH_SIDE, Math.round(deviation / NOISE_BIN)));
        histogram[NOISE_BINS_EACH_SIDE + bin] += weight;
        // The mean of equal values can miss them by a rounding error.
        sizes[count] = Math.abs(deviation) > 1e-12 ? Math.abs(deviation) : 0;
        noise += weight * sizes[count];
        weights[count++] = weight;
        total += weight;
      }
    }
    if (noise > noisiest.noise) noisiest = { name, noise };
  }
  if (count === 0) return null;

  const order = Int32Array.from({ length: count }, (_, index) => index).sort((a, b) => sizes[a] - sizes[b]);
  const quantile = (share: number) => {
    let index = 0;
    for (let sum = weights[order[0]]; sum < share * total && index < count - 1; ) sum += weights[order[++index]];
    return sizes[order[index]];
  };
  return {
    metric: metric.name,
    median: quantile(0.5),
    percentile95: quantile(0.95),
    largest: sizes[order[count - 1]],
    resilient: quantile(0.95) < RESILIENT_DEVIATION,
    histogram: histogram.map((weight) => weight / total),
    noisiest: noisiest.name,
  };
}

export function measureNoise(measurements: Measurements): NoiseReport {
  const points = pointsOf(measurements.runs);
  const metrics = measurements.metrics
    .flatMap((metric) => noiseOf(measurements, metric, points) ?? [])
    .sort((a, b) => a.percentile95 - b.percentile95);
  const advice = `Noise can be measured only in repeated runs: give at least ${LEAST_REPETITIONS} runs with the same parameters.`;
  const hasCounters = measurements.metrics.some((metric) => !isTime(metric) && !isCalls(metric));
  return { unavailable: metrics.length > 0 ? null : advice, metrics, hasCounters };
}
