import { InputError } from '../../base/input-error';
import { GrowingTable } from '../../trace/table';
import { allocateValues, type Measurements, Numbering } from '../measurements';

/** What Extra-P calls the region and the metric of a value that names none. */
export const WHOLE_PROGRAM = '<root>';
export const DEFAULT_METRIC = 'time';

/** Gathers values in any order. The n-th value of a function and metric at a point goes to that point's n-th run. */
export class Collector {
  private parameters: string[] | null = null;
  private readonly points: number[][] = [];
  private readonly pointNumbers = new Numbering();
  private readonly regions = new Numbering();
  private readonly metrics = new Numbering();
  /** By a metric's name in lower case: how it was first spelled. */
  private readonly spellings = new Map<string, string>();
  private readonly units = new Map<string, string>();
  private readonly entries = new GrowingTable({ point: 'i32', region: 'i32', metric: 'i32', value: 'f64' } as const);

  /** All files and lines must have the same parameters, in any order. Returns the point's number. */
  point(names: string[], values: number[]): number {
    this.parameters ??= names;
    const { parameters } = this;
    if (names.length !== parameters.length || !parameters.every((name) => names.includes(name)))
      throw new InputError(`the parameters are ${names.join(', ')} here, but ${parameters.join(', ')} before.`);
    if (values.length !== names.length)
      throw new InputError(`the point (${values.join(' ')}) needs one value for each of ${names.join(', ')}.`);
    const at = parameters.map((name) => values[names.indexOf(name)]);
    const point = this.pointNumbers.numberOf(at.join());
    this.points[point] = at;
    return point;
  }

  setUnit(spelled: string, unit: string): void {
    const metric = this.metricNamed(spelled);
    const known = this.units.get(metric);
    if (known && unit && known !== unit)
      throw new InputError(`${metric} is in ${unit} here, but in ${known} before; use one unit in all files.`);
    this.units.set(metric, known || unit);
  }

  add(point: number, region: string, metric: string, value: number): void {
    const row = this.entries.add();
    const { rows } = this.entries;
    rows.point[row] = point;
    rows.region[row] = this.regions.numberOf(region.trim().normalize() || WHOLE_PROGRAM);
    rows.metric[row] = this.metrics.numberOf(this.metricNamed(metric));
    rows.value[row] = value;
  }

  private metricNamed(spelled: string): string {
    const name = spelled.trim().normalize() || DEFAULT_METRIC;
    const key = name.length > 1 ? name.toLowerCase() : name;
    if (!this.spellings.has(key)) this.spellings.set(key, name);
    return this.spellings.get(key) as string;
  }

  get size(): number {
    return this.entries.view().length;
  }

  finish(): Measurements {
    const { length, point, region, metric, value } = this.entries.view();
    const { points, regions, metrics } = this;
    const seen = allocateValues(regions.size * metrics.size, points.length, 1).fill(0);
    const repetition = new Int32Array(length);
    const firstRun = new Int32Array(points.length + 1);
    for (let row = 0; row < length; row++) {
      repetition[row] = seen[(metric[row] * regions.size + region[row]) * points.length + point[row]]++;
      firstRun[point[row] + 1] = Math.max(firstRun[point[row] + 1], repetition[row] + 1);
    }
    const runs = points.flatMap((at, index) => new Array<number[]>(firstRun[index + 1]).fill(at));
    for (let index = 0; index < points.length; index++) firstRun[index + 1] += firstRun[index];
    const columns = [...metrics.keys()].map((name) => ({
      name,
      unit: this.units.get(name) ?? '',
      values: allocateValues(regions.size, runs.length, metrics.size),
    }));
    for (let row = 0; row < length; row++)
      columns[metric[row]].values[region[row] * runs.length + firstRun[point[row]] + repetition[row]] = value[row];
    return { parameters: this.parameters ?? [], runs, regions: [...regions.keys()], metrics: columns };
  }
}

/** Puts a place, such as "line 3", before any complaint. */
export function at<Result>(place: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${place}: ${error.message}`) : error;
  }
}

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** NaN unless it is a finite number with a decimal point. */
export function plainNumber(text: string): number {
  const value = NUMBER.test(text) ? Number(text) : Number.NaN;
  return Number.isFinite(value) ? value : Number.NaN;
}
