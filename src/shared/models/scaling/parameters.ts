import { InputError } from '../../base/input-error';
import { groupBy } from '../../base/lists';
import { formatCount } from '../../text/format';
import { type Measurements, pointsOf } from '../measurements';
import { pointsOnLines } from './search';

const MOST_PARAMETERS = 3;
const ENOUGH_VALUES = 5;
/** How far beyond the largest run a prediction lies by default. */
const REACH = 4;

/** Keeps the parameters that vary on their own, and says what is wrong with the rest and with the choice of points. */
export function independentParameters(measurements: Measurements): { usable: Measurements; warnings: string[] } {
  const { parameters, runs } = measurements;
  const distinct = (axes: number[]) => groupBy(runs, (run) => axes.map((axis) => run[axis]).join()).length;
  const kept: number[] = [];
  const warnings: string[] = [];
  for (const [axis, name] of parameters.entries()) {
    if (distinct([axis]) === 1) continue;
    if (distinct([...kept, axis]) > distinct(kept)) kept.push(axis);
    else {
      const others = kept.map((other) => parameters[other]).join(' and ');
      warnings.push(`${name} changes only together with ${others}, so the models in ${others} include its effect.`);
    }
  }
  const names = kept.map((axis) => parameters[axis]);
  if (kept.length === 0)
    throw new InputError('Too few points: no parameter varies. Give runs at five or more scales, or set parameters.');
  if (kept.length > MOST_PARAMETERS)
    throw new InputError(`A model takes up to three parameters, but ${names.join(', ')} all vary; use fewer runs.`);

  const usable = { ...measurements, parameters: names, runs: runs.map((run) => kept.map((axis) => run[axis])) };
  const points = pointsOf(usable.runs).map(({ at }) => at);
  for (const [axis, name] of names.entries()) {
    if (points.some((at) => !(at[axis] > 0)))
      throw new InputError(`${name} is 0 or less in some runs; a model needs parameters above 0.`);
    const count = new Set(pointsOnLines(points, axis).map((point) => points[point][axis])).size;
    if (count >= ENOUGH_VALUES) continue;
    const fixed = names.length > 1 ? ' with the other parameters fixed' : '';
    warnings.push(
      `Too few points: ${name} has only ${formatCount(count, 'value')}${fixed}. Measure at least ${ENOUGH_VALUES}, or the models may have the wrong shape.`,
    );
  }
  return { usable, warnings };
}

/** A parameter that is not named keeps its largest value. If none is named, the first goes beyond that. */
export function scaleOf(
  { parameters, runs }: Pick<Measurements, 'parameters' | 'runs'>,
  wanted: Record<string, number> = {},
): number[] {
  const named = new Map(Object.entries(wanted));
  const unknown = [...named.keys()].find((name) => !parameters.includes(name));
  if (unknown !== undefined)
    throw new InputError(`The models have no parameter ${unknown}; predict for ${parameters.join(' or ')}.`);
  return parameters.map((name, axis) => {
    const largest = runs.reduce((most, run) => Math.max(most, run[axis]), 0);
    return named.get(name) ?? largest * (axis === 0 && named.size === 0 ? REACH : 1);
  });
}
