import { InputError } from '../../base/input-error';
import { formatCount } from '../../text/format';
import { isTime, type Measurements } from '../measurements';
import { NEGLIGIBLE } from './design';
import { type Fit, type FitOptions, Fitter } from './fitter';
import { independentParameters, scaleOf } from './parameters';
import { lawAt, type Prediction, predict } from './prediction';
import { describeSum, describeTerm, termAt } from './terms';

export interface ModelOptions extends FitOptions {
  /** Where to predict. */
  at?: Record<string, number>;
}

export interface ScalingModel {
  region: string;
  metric: string;
  unit: string;
  formula: string;
  /** The constant's term is "". */
  terms: { coefficient: number; term: string }[];
  /** The term that is largest at the predicted scale, other than the constant, or "1". */
  growth: string;
  /** Null if the function ran at one point only. */
  prediction: number | null;
  interval: Prediction['interval'];
  /** Its part in the metric's sum over all functions, at the predicted scale and at the largest measured one. */
  share: number | null;
  measuredShare: number | null;
  /** The mean relative error at the measured points (SMAPE). */
  error: number;
  points: number;
  prior: string | null;
  /** If the law changes: the first measured value of the parameter that follows the later law. */
  changesAt: number | null;
}

export interface ScalingModels {
  parameters: string[];
  at: Record<string, number>;
  /** Time comes first, and each metric's largest prediction first. */
  models: ScalingModel[];
  warnings: string[];
}

function describeFit({ design, values }: Fit, parameters: string[], at: number[]) {
  const { coefficients, columns } = design.fit(values);
  const terms = design.terms
    .map((term, index) => ({
      coefficient: coefficients[index],
      term: describeTerm(term, parameters),
      size: Math.abs(coefficients[index] * termAt(term, at)),
    }))
    .filter(({ coefficient, term }, index) =>
      values.some(
        (value, point) =>
          Math.abs(coefficient * columns[index][point]) > (term ? 1e-9 : NEGLIGIBLE) * (Math.abs(value) || Infinity),
      ),
    );
  const [leading] = terms.filter(({ term }) => term).sort((a, b) => b.size - a.size);
  return {
    formula: describeSum(terms),
    terms: terms.map(({ coefficient, term }) => ({ coefficient, term })),
    growth: leading?.term ?? '1',
    error: design.error(values),
  };
}

function rank(models: ScalingModel[]): ScalingModel[] {
  const total = (values: (number | null)[]) => values.reduce<number>((sum, value) => sum + (value ?? 0), 0);
  const predicted = total(models.map(({ prediction }) => prediction));
  const measured = total(models.map(({ measuredShare }) => measuredShare));
  for (const model of models) {
    model.share = model.prediction === null || predicted <= 0 ? null : model.prediction / predicted;
    model.measuredShare = model.measuredShare === null || measured <= 0 ? null : model.measuredShare / measured;
  }
  return models.sort((a, b) => (b.prediction ?? -Infinity) - (a.prediction ?? -Infinity) || 0);
}

/** A model in the performance model normal form for each function and metric. */
export function fitModels(measurements: Measurements, options: ModelOptions = {}): ScalingModels {
  const { usable, warnings } = independentParameters(measurements);
  const { parameters, regions, metrics } = usable;
  if (options.prior && !metrics.some(({ name }) => name === options.prior))
    throw new InputError(`There is no metric ${options.prior}; use ${metrics.map(({ name }) => name).join(', ')}.`);
  const at = scaleOf(usable, options.at);
  const fitter = new Fitter(usable, options);
  const largest = fitter.points[fitter.points.length - 1].at;
  const byMetric = metrics.map((): ScalingModel[] => []);
  for (const [index, region] of regions.entries())
    for (const [metric, fit] of fitter.fit(index).entries()) {
      if (!fit) continue;
      const points = fit.values.length;
      const prediction = points > 1 ? predict(fit, at) : null;
      byMetric[metric].push({
        region,
        metric: metrics[metric].name,
        unit: metrics[metric].unit,
        ...describeFit(lawAt(fit, at), parameters, at),
        prediction: prediction?.value ?? null,
        interval: prediction?.interval ?? null,
        share: null,
        // A value, until `rank` knows the sum.
        measuredShare: fit.search.points[points - 1] === largest ? fit.values[points - 1] : null,
        points: points + (fit.earlier?.values.length ?? 0),
        prior: fit.prior,
        changesAt: fit.earlier ? fit.search.points[0][0] : null,
      });
    }

  const sparse = new Set(
    byMetric
      .flatMap((models) => models.filter(({ points }) => points < fitter.points.length))
      .map(({ region }) => region),
  );
  if (sparse.size > 0)
    warnings.push(
      `${sparse.size} of ${regions.length} functions have no value in some runs. Their models are fitted to the other runs.`,
    );
  const changing = byMetric.flat().filter(({ changesAt }) => changesAt !== null);
  if (changing.length > 0) {
    const [{ metric, region, changesAt }] = changing;
    const others = changing.length > 1 ? ` The same is true of ${formatCount(changing.length - 1, 'more model')}.` : '';
    warnings.push(
      `The ${metric} of ${region} follows another law from ${parameters[0]} = ${changesAt} on. Its model uses only the runs on the side of the prediction.${others}`,
    );
  }
  const order = [...metrics.keys()].sort((a, b) => Number(isTime(metrics[b])) - Number(isTime(metrics[a])));
  return {
    parameters,
    at: Object.fromEntries(parameters.map((name, axis) => [name, at[axis]])),
    models: order.flatMap((metric) => rank(byMetric[metric])),
    warnings,
  };
}
