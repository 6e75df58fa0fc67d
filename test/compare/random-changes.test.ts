import { expect, test } from 'vitest';
import { sumOf } from '../../src/shared/base/lists';
import { compareRuns } from '../../src/shared/query/compare/compare-runs';
import { randomChanges, randomProgram, simulateProgram, traceOf } from './random-programs';
import { runTask } from './runs';

const seeds = Array.from({ length: Number(process.env.SEEDS ?? 20) }, (_, seed) => seed + 1);
const compare = (a, b) => runTask(compareRuns, [traceOf(a), traceOf(b)]);
const subsetsOf = (items) =>
  Array.from({ length: 2 ** items.length }, (_, bits) => items.filter((_, at) => bits & (1 << at)));

// With seed 52, B's iterations are found as thirds of A's. With 57, the delay strikes a function that got quicker.
test.each([...new Set([...seeds, 52, 57])])(
  'the causes of random changes add up, and name each with its share (seed %i)',
  (seed) => {
    const program = randomProgram(seed);
    const changes = randomChanges(seed + 1000, program);
    const settings = { noise: ['0%', '1%', '5%'][seed % 3] };
    const changed = (made) =>
      simulateProgram(
        made.reduce((own, { apply }) => apply(own), program),
        settings,
      );
    const { causes, mainSeconds } = compare(changed([]), changed(changes));
    const difference = mainSeconds[1] - mainSeconds[0];
    expect(sumOf(causes, ({ seconds }) => seconds)).toBeCloseTo(difference, 9);

    for (const change of changes) {
      // Changes hide and multiply each other, so what one adds depends on which of the others came before it.
      const shares = subsetsOf(changes.filter((other) => other !== change)).map(
        (others) => changed([...others, change]).report.seconds - changed(others).report.seconds,
      );
      const named = sumOf(causes.filter(change.isNamedBy), ({ seconds }) => seconds);
      const tolerance = 0.05 * Math.abs(difference);
      const listed = causes.map(({ kind, region, ranks, seconds }) => `${kind} ${region} ${ranks} ${seconds}`);
      const message = `${change.what} (${shares}) among ${listed.join('; ')}`;
      expect(named, message).toBeGreaterThanOrEqual(Math.min(...shares) - tolerance);
      expect(named, message).toBeLessThanOrEqual(Math.max(...shares) + tolerance);
    }
  },
);

const noiseOf = (seed, noiseShape) => ({ noise: ['2%', '5%', '10%'][seed % 3], noiseShape });
const shapes = seeds.flatMap((seed) => [
  [['exponential', 'uniform'][seed % 2], seed],
  ['spikes', seed],
]);

test.each(shapes)(
  'runs that differ only in the seed of their %s noise have no large cause (seed %i)',
  (shape, seed) => {
    const program = randomProgram(seed);
    const noise = noiseOf(seed, shape);
    const [a, b] = [1, 2].map((run) => simulateProgram(program, { ...noise, seed: 2 * seed + run }));
    const { causes, structure, mainSeconds } = compare(a, b);
    expect(structure).toEqual([]);
    expect(causes.filter(({ kind, seconds }) => kind !== 'rest' && Math.abs(seconds) > 0.02 * mainSeconds[0])).toEqual(
      [],
    );
  },
);

test.each(seeds)('a delay that stands out from the spikes of both runs is named (seed %i)', (seed) => {
  const program = randomProgram(seed);
  const noise = { noise: '4%', noiseShape: 'spikes' };
  // A spike lasts twice as long as its function, and so at most 22 ms.
  const delay = { rank: seed % program.ranks, iteration: 10, name: 'step0', seconds: 0.1 };
  const [a, b] = [[], [delay]].map((delays, run) =>
    simulateProgram({ ...program, delays }, { ...noise, seed: 2 * seed + run }),
  );
  const [first] = compare(a, b).causes.filter(({ kind }) => kind !== 'rest');
  expect(first).toMatchObject({ kind: 'delay', region: 'step0', ranks: [delay.rank] });
  expect(first.seconds).toBeGreaterThan(0.07);
});
