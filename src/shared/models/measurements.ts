import { InputError } from '../base/input-error';
import { groupBy } from '../base/lists';

export interface Metric {
  name: string;
  /** "s" for times. Empty for counts, and where the source does not say. */
  unit: string;
  /** At `region * runs + run`. NaN where the run has no value. */
  values: Float64Array;
}

/** What a series of runs measured. Runs with equal parameters are repetitions. */
export interface Measurements {
  parameters: string[];
  /** By run: the value of each parameter. */
  runs: number[][];
  regions: string[];
  metrics: Metric[];
}

/** One setting of the parameters, with the runs that repeat it. */
export interface Point {
  at: number[];
  runs: number[];
}

export const isTime = ({ name, unit }: Metric) => unit === 's' || /time|^seconds$/i.test(name);
export const isCalls = ({ name }: Metric) => /^(calls|visits)$/i.test(name);

/** Of a file of measurements. */
export const MOST_TEXT_BYTES = 256 << 20;
const MOST_VALUES = 2 ** 26;

export function allocateValues(regions: number, runs: number, metrics: number): Float64Array {
  if (regions * runs * metrics > MOST_VALUES)
    throw new InputError(`The series has over ${MOST_VALUES} values (functions × runs × metrics); use fewer runs.`);
  return new Float64Array(regions * runs).fill(Number.NaN);
}

/** In rising order of the parameters. */
export function pointsOf(runs: number[][]): Point[] {
  const order = (a: Point, b: Point) => a.at.reduce((sign, value, axis) => sign || value - b.at[axis], 0);
  return groupBy(runs.keys(), (run) => runs[run].join())
    .map((group) => ({ at: runs[group[0]], runs: group }))
    .sort(order);
}

export function valuesByRun({ runs }: Measurements, metric: Metric, region: number): Float64Array {
  return metric.values.subarray(region * runs.length, (region + 1) * runs.length);
}

export function onlyRegion(measurements: Measurements, region: number): Measurements {
  return {
    ...measurements,
    regions: [measurements.regions[region]],
    metrics: measurements.metrics.map((metric) => ({ ...metric, values: valuesByRun(measurements, metric, region) })),
  };
}

/** Numbers things in the order in which they first appear. */
export class Numbering extends Map<string, number> {
  numberOf(name: string): number {
    const number = this.get(name) ?? this.size;
    if (number === this.size) this.set(name, number);
    return number;
  }
}
