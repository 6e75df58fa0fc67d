import { isOne, type Term, termAt } from './terms';

/** Extra-P takes a constant below this share of the smallest value for a rounding error. */
export const NEGLIGIBLE = 0.0005;

function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

function addScaled(target: Float64Array, source: Float64Array, factor: number): void {
  for (let index = 0; index < target.length; index++) target[index] += factor * source[index];
}

/** One point's share of the symmetric mean absolute percentage error. */
function symmetricError(predicted: number, measured: number): number {
  const size = Math.abs(predicted) + Math.abs(measured);
  return size > 0 ? (2 * Math.abs(predicted - measured)) / size : 0;
}

/**
 * Least squares for a sum of terms at fixed points. All that does not depend on the measured values is worked out
 * once, so that fitting one more function, with its cross-validation, takes a few products.
 */
export class Design {
  /** By term: its value at each point. */
  readonly columns: Float64Array[];
  /** By term: the weight of each point's value in its coefficient. */
  readonly weights: Float64Array[] = [];
  /** False if the points cannot tell the terms apart. */
  readonly isRegular: boolean = true;
  readonly hasConstant: boolean;
  /** Of the last `fit`. */
  readonly coefficients: Float64Array;
  readonly residuals: Float64Array;
  private readonly leverage: Float64Array;

  /** A constant term comes first. */
  constructor(
    readonly terms: Term[],
    points: number[][],
    columnOf = (term: Term) => Float64Array.from(points, (at) => termAt(term, at)),
  ) {
    this.columns = terms.map(columnOf);
    this.hasConstant = terms[0].every(isOne);
    this.coefficients = new Float64Array(terms.length);
    this.residuals = new Float64Array(points.length);
    this.leverage = new Float64Array(points.length);
    // Greville's recursion: the pseudo-inverse grows by one column at a time.
    for (const column of this.columns) {
      const rest = column.slice();
      const overlaps = this.weights.map((weights) => dot(weights, column));
      for (const [earlier, overlap] of overlaps.entries()) addScaled(rest, this.columns[earlier], -overlap);
      const length = dot(rest, rest);
      if (!(length > 1e-16 * dot(column, column))) this.isRegular = false;
      for (let point = 0; point < rest.length; point++) {
        this.leverage[point] += rest[point] ** 2 / length;
        rest[point] /= length;
      }
      for (const [earlier, overlap] of overlaps.entries()) addScaled(this.weights[earlier], rest, -overlap);
      this.weights.push(rest);
    }
  }

  fit(values: Float64Array): this {
    this.residuals.set(values);
    for (let term = 0; term < this.columns.length; term++) {
      this.coefficients[term] = dot(this.weights[term], values);
      addScaled(this.residuals, this.columns[term], -this.coefficients[term]);
    }
    return this;
  }

  get squaredError(): number {
    return dot(this.residuals, this.residuals);
  }

  /** SMAPE of the last fit, as a share. */
  error(values: Float64Array): number {
    let sum = 0;
    for (let point = 0; point < values.length; point++)
      sum += symmetricError(values[point] - this.residuals[point], values[point]);
    return sum / values.length;
  }

  /** The same when each point is predicted from all the others. That needs no refit: see `missed`. */
  crossValidatedError(values: Float64Array, smallest: number): number {
    let sum = 0;
    for (let point = 0; point < values.length; point++) {
      const missed = this.residuals[point] / (1 - this.leverage[point]);
      const constant = this.hasConstant ? this.coefficients[0] - this.weights[0][point] * missed : 0;
      const dropped = Math.abs(constant) < NEGLIGIBLE * smallest ? constant : 0;
      sum += symmetricError(values[point] - missed - dropped, values[point]);
    }
    return sum / values.length;
  }

  /** The weight of each point's value in the prediction at a place. */
  weightsAt(at: number[]): Float64Array {
    const weights = new Float64Array(this.residuals.length);
    for (const [index, term] of this.terms.entries()) addScaled(weights, this.weights[index], termAt(term, at));
    return weights;
  }

  predict(values: Float64Array, at: number[]): number {
    return dot(this.weightsAt(at), values);
  }
}
