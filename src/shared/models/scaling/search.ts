import { groupBy, maxBy } from '../../base/lists';
import { Design } from './design';
import { type Choice, EXACT, LineSearch, type Sample } from './line-search';
import { type Factor, isOne, ONE, type Term, termAt } from './terms';

/** One more term must lower the error to this share. */
const GAIN = 0.8;
const MOST_CACHED = 20_000;

/** The lines along one parameter, with the others fixed, that pass through the same values of it. */
interface Lines {
  search: LineSearch;
  /** By value of the parameter: the points that have it. */
  crossings: number[][];
}

/** Every way to add up at most `count` products that together use all of `count` factors. A product is a bit set. */
function combinations(count: number): number[][] {
  const all = 2 ** count - 1;
  let sums: number[][] = [[]];
  for (let product = 1; product <= all; product++)
    sums = sums.flatMap((sum) => (sum.length < count ? [sum, [...sum, product]] : [sum]));
  return sums.filter((sum) => sum.reduce((a, b) => a | b, 0) === all).sort((a, b) => a.length - b.length);
}

const COMBINATIONS = [0, 1, 2, 3].map(combinations);

/** The points of the longest lines along a parameter. If no two differ in it alone, all points. */
export function pointsOnLines(points: number[][], axis: number): number[] {
  const lines = groupBy(points.keys(), (point) => points[point].filter((_, other) => other !== axis).join());
  const longest = maxBy(lines, (line) => line.length);
  const placesOf = (line: number[]) => line.map((point) => points[point][axis]).join();
  if (longest.length < 2) return [...points.keys()];
  return lines.filter((line) => placesOf(line) === placesOf(longest)).flat();
}

/** Finds laws of one to three parameters, for any number of functions that were measured at the same points. */
export class Search {
  private readonly lines: Lines[];
  private readonly designs = new Map<string, Design>();
  private readonly columns = new Map<string, Float64Array<ArrayBuffer>>();

  /** `points` are in rising order. */
  constructor(readonly points: number[][]) {
    this.lines = points[0].map((_, axis) => {
      const crossings = groupBy(pointsOnLines(points, axis), (point) => String(points[point][axis])).sort(
        (a, b) => points[a[0]][axis] - points[b[0]][axis],
      );
      const places = crossings.map(([point]) => points[point][axis]);
      return { search: new LineSearch(places, points[0].length > 1), crossings };
    });
  }

  choose(sample: Sample): Choice {
    if (this.lines.length === 1) return this.lines[0].search.choose(sample);
    const choices = this.lines.map(({ search, crossings }) => search.choose(summed(sample, crossings)));
    const factorOf = ({ terms }: Design) => terms[terms.length - 1][0];
    const factors = choices.map(({ design }) => factorOf(design));
    const varying = [...factors.keys()].filter((axis) => !isOne(factors[axis]));
    const designOf = (sum: number[], used: Factor[]) =>
      this.design(
        [0, ...sum].map((product) =>
          used.map((factor, axis) => (varying.includes(axis) && (product >> varying.indexOf(axis)) & 1 ? factor : ONE)),
        ),
      );

    let best = { sum: [] as number[], error: Infinity };
    for (const sum of COMBINATIONS[varying.length]) {
      const design = designOf(sum, factors);
      const error = design.isRegular ? design.fit(sample.values).error(sample.values) + EXACT : Infinity;
      if (error < best.error * (sum.length > best.sum.length ? GAIN : 1)) best = { sum, error };
    }
    const rivals = choices.flatMap(({ rivals }, axis) =>
      rivals.slice(0, 1).map((rival) =>
        designOf(
          best.sum,
          factors.map((factor, other) => (other === axis ? factorOf(rival) : factor)),
        ),
      ),
    );
    return { design: designOf(best.sum, factors), rivals: rivals.filter(({ isRegular }) => isRegular) };
  }

  design(terms: Term[]): Design {
    const keyOf = (term: Term) => term.map(({ exponent, logs }) => Math.round(exponent * 60) * 3 + logs).join();
    const columnOf = (term: Term) =>
      cached(this.columns, keyOf(term), () => Float64Array.from(this.points, (at) => termAt(term, at)));
    return cached(this.designs, terms.map(keyOf).join(';'), () => new Design(terms, this.points, columnOf));
  }
}

export function cached<Value>(cache: Map<string, Value>, key: string, make: () => Value, most = MOST_CACHED): Value {
  if (!cache.has(key)) {
    if (cache.size >= most) cache.clear();
    cache.set(key, make());
  }
  return cache.get(key) as Value;
}

/** The mean of parallel lines has the shape of each, and less noise. */
function summed({ values, variances }: Sample, crossings: number[][]): Sample {
  const mean = { values: new Float64Array(crossings.length), variances: new Float64Array(crossings.length) };
  for (const [place, points] of crossings.entries())
    for (const point of points) {
      mean.values[place] += values[point] / points.length;
      mean.variances[place] += variances[point] / points.length ** 2;
    }
  return mean;
}
