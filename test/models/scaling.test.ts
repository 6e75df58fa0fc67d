import { describe, expect, test } from 'vitest';
import { measureNoise, relativeDeviations } from '../../src/shared/models/noise';
import { curvesOf } from '../../src/shared/models/scaling/curves';
import { Design } from '../../src/shared/models/scaling/design';
import { fitModels } from '../../src/shared/models/scaling/models';
import { ONE, risingFactors } from '../../src/shared/models/scaling/terms';
import { seededRandom } from '../support/random';
import { noisySeries, rightShare, seriesOf } from './synthetic';

const P = [2, 4, 8, 16, 32];
const modelOf = (series, options = {}) => fitModels(series, { at: { p: 64 }, ...options }).models[0];
const grid = (...axes) => axes.reduce((points, axis) => points.flatMap((at) => axis.map((x) => [...at, x])), [[]]);
const thrice = (values) => values.flatMap((value) => [value, value, value]);

describe('one parameter', () => {
  test('finds the laws that Extra-P finds, strong scaling included', () => {
    expect(risingFactors).toHaveLength(42);
    expect(modelOf(seriesOf(P, { time: [4, 7, 15, 35, 83] })).formula).toBe('3 + 0.5 * p * log2(p)');
    const strong = modelOf(seriesOf(P, { time: [52, 27, 14.5, 8.25, 5.125] }));
    expect(strong.formula).toBe('2 + 100 * p^(-1)');
    expect(strong.prediction).toBeCloseTo(3.5625, 9);
  });

  test('recovers each of the terms, a constant, and a valley', () => {
    for (const { exponent, logs } of risingFactors) {
      const law = (p) => 5 + 3 * p ** exponent * Math.log2(p) ** logs;
      expect(modelOf(seriesOf(P, { time: P.map(law) })).prediction / law(64)).toBeCloseTo(1, 6);
    }
    expect(modelOf(seriesOf(P, { time: [20.06, 20.1, 20.13, 20.2, 20.14] })).growth).toBe('1');
    expect(modelOf(seriesOf(P, { calls: P.map((p) => 1e6 + p * p) })).growth).toBe('p^2');
    expect(modelOf(seriesOf(P, { time: P.map((p) => 1 + 64 / p + p) })).formula).toBe('1 + 64 * p^(-1) + 1 * p');
  });

  test('never predicts a negative time for what falls faster than 1/p', () => {
    const model = modelOf(seriesOf(P, { time: [100, 47, 22, 9.5, 4] }), { at: { p: 1e6 } });
    expect(model.prediction).toBeGreaterThan(0);
  });

  test('cross-validates in closed form as refitting would', () => {
    const random = seededRandom(3);
    for (let round = 0; round < 50; round++) {
      const points = [2, 3, 5, 9, 14, 40].map((p) => [p]);
      const values = Float64Array.from(points, () => 50 + 10 * random());
      const terms = [[ONE], [risingFactors[random.below(42)]], ...(round % 2 ? [[{ exponent: -1, logs: 0 }]] : [])];
      const errors = points.map((at, left) => {
        const others = (_, point) => point !== left;
        const predicted = new Design(terms, points.filter(others)).predict(values.filter(others), at);
        return (2 * Math.abs(predicted - values[left])) / (Math.abs(predicted) + values[left]);
      });
      const design = new Design(terms, points).fit(values);
      expect(design.crossValidatedError(values, 50)).toBeCloseTo(errors.reduce((a, b) => a + b) / 6, 7);
    }
  });

  test('warns of too few points, and refuses one', () => {
    const { warnings, models } = fitModels(seriesOf([2, 4], { time: [8, 4] }), { at: { p: 8 } });
    expect(warnings[0]).toMatch(/Too few points: p has only 2 values/);
    expect(models[0].prediction).toBeCloseTo(2);
    expect(models[0].interval).toBeNull();
    expect(() => fitModels(seriesOf([2, 2], { time: [8, 4] }))).toThrow(/Too few points/);
    expect(() => modelOf(seriesOf(P, { time: P }), { at: { n: 3 } })).toThrow(/no parameter n; predict for p/);
  });

  test('the interval mostly holds the truth', () => {
    const random = seededRandom(5);
    const runs = thrice(P);
    const hits = Array.from({ length: 200 }, () => {
      const { interval } = modelOf(seriesOf(runs, { time: runs.map((p) => (10 + p) * (0.95 + 0.1 * random())) }));
      return interval[0] < 74 && interval[1] > 74;
    });
    expect(hits.filter(Boolean).length).toBeGreaterThan(170);
  });
});

describe('several parameters', () => {
  const fit = (points, law, names) =>
    fitModels(seriesOf(points, { time: points.map((at) => law(...at)) }, names), { at: { p: 64 } });

  test.each([
    ['2 + 3 * p * n^2', (p, n) => 2 + 3 * p * n * n],
    ['2 + 3 * log2(p) + 4 * n', (p, n) => 2 + 3 * Math.log2(p) + 4 * n],
    ['2 + 5 * n + 3 * p^(-1) * n', (p, n) => 2 + 5 * n + (3 * n) / p],
    ['7 + 1 * n', (_, n) => 7 + n],
  ])('%s', (formula, law) => {
    expect(fit(grid(P, [10, 20, 30, 40, 50]), law, ['p', 'n']).models[0].formula).toBe(formula);
  });

  test('three, from lines and a few points off them', () => {
    const law = (p, n, d) => 1 + 2 * p * n + 3 * d * d;
    const points = [...grid(P, [2], [2]), ...grid([2], P, [2]), ...grid([2], [2], P), ...grid([4, 8], [4, 8], [4, 8])];
    expect(fit(points, law, ['p', 'n', 'd']).models[0].formula).toBe('1 + 2 * p * n + 3 * d^2');
  });

  test('one that follows another is left out, with a warning', () => {
    const { parameters, warnings } = fit(
      P.map((p) => [p, 100 * p]),
      (p) => p,
      ['p', 'n'],
    );
    expect(parameters).toEqual(['p']);
    expect(warnings[0]).toMatch(/n changes only together with p/);
  });

  test('curves pass through the runs and end at the prediction', () => {
    const points = grid(P, [1, 2]);
    const series = seriesOf(points, { time: points.map(([p, n]) => p * n) }, ['p', 'n']);
    const curves = curvesOf(series, { region: 0, metric: 0, along: 'p' }, { at: { p: 64, n: 8 } });
    expect(curves.map(({ label }) => label)).toEqual(['n = 1', 'n = 2', 'n = 8']);
    expect(curves[2].fitted.at(-1).value).toBeCloseTo(512);
  });
});

describe('noise', () => {
  test('deviations are relative to the mean, and weighted by the share of the metric', () => {
    expect(relativeDeviations([9, 10, 11])).toEqual([-0.1, 0, 0.1]);
    const series = {
      ...seriesOf([2, 2, 2], { time: [9, 10, 11, 1, 1, 1], flops: [1000, 1000, 1000, 1, 2, 3] }),
      regions: ['large', 'tiny'],
    };
    const [flops, time] = measureNoise(series).metrics;
    expect(flops).toMatchObject({ metric: 'flops', percentile95: 0, largest: 0.5, resilient: true, noisiest: 'tiny' });
    expect(time).toMatchObject({ percentile95: 0.1, resilient: false });
    expect(time.histogram[15]).toBeCloseTo(10 / 33);
    expect(measureNoise(seriesOf([2, 2], { time: [1, 2] })).unavailable).toMatch(/at least 3 runs/);
  });

  test('a prior fixes the shape, and time the coefficients', () => {
    const series = seriesOf(P, { time: [12, 14, 18, 26, 50], flops: P });
    const [free, guided] = [modelOf(series), modelOf(series, { prior: 'flops' })];
    expect(free.formula).toBe('11.37 + 0.3787 * p^(4/3)');
    expect(free.prediction).toBeCloseTo(108.3, 1);
    expect(guided).toMatchObject({ formula: '8.333 + 1.263 * p', prior: 'flops' });
    expect(guided.prediction).toBeCloseTo(89.2, 1);
  });

  test('a steady counter that contradicts time is no prior', () => {
    const runs = thrice(P);
    const model = modelOf(seriesOf(runs, { time: runs.map((p) => p * p), flops: runs }));
    expect(model).toMatchObject({ growth: 'p^2', prior: null });
  });

  test('with 5% noise, the prior finds the true term more often', () => {
    const { measurements, growth } = noisySeries({ functions: 1000 });
    const [guided, free] = [undefined, null].map((prior) =>
      rightShare(fitModels(measurements, { prior }).models, growth),
    );
    expect(guided).toBeGreaterThan(0.9);
    expect(guided).toBeGreaterThan(free + 0.2);
  });
});
