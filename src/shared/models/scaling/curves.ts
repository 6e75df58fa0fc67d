import { groupBy } from '../../base/lists';
import { type Measurements, onlyRegion } from '../measurements';
import { Fitter } from './fitter';
import type { ModelOptions } from './models';
import { independentParameters, scaleOf } from './parameters';
import { type Prediction, predict } from './prediction';

/** One model along one parameter, with the others fixed. */
export interface Curve {
  /** The other parameters' values, such as "n = 100". */
  label: string;
  /** Every repetition. */
  measured: { x: number; value: number }[];
  fitted: ({ x: number } & Prediction)[];
  /** Whether it leads to the prediction. */
  isTarget: boolean;
}

const STEPS = 48;
const MOST_MEASURED_CURVES = 5;

/** For plotting: the model of one function from its smallest run to the predicted scale. */
export function curvesOf(
  measurements: Measurements,
  subject: { region: number; metric: number; along: string },
  options: ModelOptions,
): Curve[] {
  const { usable } = independentParameters(onlyRegion(measurements, subject.region));
  const { parameters, runs } = usable;
  const fit = new Fitter(usable, options).fit(0)[subject.metric];
  if (!fit) return [];
  const axis = Math.max(0, parameters.indexOf(subject.along));
  const target = scaleOf(usable, options.at);
  const places = [target, ...runs].map((at) => at[axis]).sort((a, b) => a - b);
  const [from, to] = [places[0], places[places.length - 1]];
  const labelOf = (at: number[]) =>
    parameters.flatMap((name, other) => (other === axis ? [] : `${name} = ${at[other]}`)).join(', ');
  const { values } = usable.metrics[subject.metric];
  const curveThrough = (at: number[], members: number[]): Curve => ({
    label: labelOf(at),
    measured: members.map((run) => ({ x: runs[run][axis], value: values[run] })),
    fitted: Array.from({ length: STEPS + 1 }, (_, step) => {
      const x = from * (to / from) ** (step / STEPS);
      const place = at.map((value, other) => (other === axis ? x : value));
      return { x, ...predict(fit, place) };
    }),
    isTarget: labelOf(at) === labelOf(target),
  });
  const present = [...runs.keys()].filter((run) => !Number.isNaN(values[run]));
  const curves = groupBy(present, (run) => labelOf(runs[run]))
    .slice(-MOST_MEASURED_CURVES)
    .map((members) => curveThrough(runs[members[0]], members));
  return curves.some(({ isTarget }) => isTarget) ? curves : [...curves, curveThrough(target, [])];
}
