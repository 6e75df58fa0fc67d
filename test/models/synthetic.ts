import { describeTerm } from '../../src/shared/models/scaling/terms';
import { seededRandom } from '../support/random';

/** One function's metrics, each with a value for each run. */
export const seriesOf = (runs, metrics, parameters = ['p']) => ({
  parameters,
  runs: runs.map((run) => [run].flat()),
  regions: ['f'],
  metrics: Object.entries(metrics).map(([name, values]) => ({ name, unit: '', values: Float64Array.from(values) })),
});

const laws = [
  [0, 1],
  [0.5, 0],
  [2 / 3, 0],
  [1, 0],
  [1, 1],
  [1.5, 0],
  [2, 0],
  [3, 0],
  [-1, 0],
  [-0.5, 0],
].map(([exponent, logs]) => ({ exponent, logs }));

/**
 * Functions with known laws at p = 4 to 64. Time has normal noise with a standard deviation of `noise`, and a count of
 * flops has a fiftieth of that. `growth` is each function's true term.
 */
export function noisySeries({ functions, repetitions = 5, noise = 0.05, seed = 1 }) {
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const runs = [4, 8, 16, 32, 64].flatMap((p) => Array(repetitions).fill([p]));
  const [time, flops] = [0, 1].map(() => new Float64Array(functions * runs.length));
  const growth = Array.from({ length: functions }, (_, region) => {
    const law = laws[random.below(laws.length)];
    const term = (p) => p ** law.exponent * Math.log2(p) ** law.logs;
    const [constant, scale] = [random() * term(16), 0.01 + random()];
    for (const [run, [p]] of runs.entries()) {
      time[region * runs.length + run] = scale * (constant + term(p)) * (1 + noise * normal());
      flops[region * runs.length + run] = 1e9 * term(p) * (1 + (noise / 50) * normal());
    }
    return describeTerm([law], ['p']);
  });
  const metrics = [
    { name: 'time', unit: 's', values: time },
    { name: 'flops', unit: '', values: flops },
  ];
  return {
    measurements: { parameters: ['p'], runs, regions: growth.map((_, region) => `f${region}`), metrics },
    growth,
  };
}

/** The share of functions whose model of time has the true term. */
export function rightShare(models, growth) {
  const right = models.filter((model) => model.metric === 'time' && model.growth === growth[model.region.slice(1)]);
  return right.length / growth.length;
}
