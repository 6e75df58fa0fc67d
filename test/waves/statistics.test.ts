import { expect, test } from 'vitest';
import { Buckets } from '../../src/shared/analysis/iterations/buckets';
import { median, quantile, quantileInPlace, theilSenSlope } from '../../src/shared/base/statistics';
import { seededRandom } from '../support/random';

test('quantiles equal those of the sorted values, with ties and inside a range', () => {
  const random = seededRandom(1);
  for (let round = 0; round < 500; round++) {
    const values = Float64Array.from({ length: 3 + random.below(60) }, () => random.below(round % 2 ? 4 : 1000));
    const sorted = values.slice(1, -1).sort();
    const share = random.below(11) / 10;
    const position = (sorted.length - 1) * share;
    const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
    expect(quantileInPlace(values, share, 1, values.length - 1)).toBeCloseTo(below + (position % 1) * (above - below));
  }
});

test('nothing has no median, and the input keeps its order', () => {
  expect(median([])).toBeNaN();
  const values = Float64Array.of(4, 1, 3, 2);
  expect(quantile(values, 0.5)).toBe(2.5);
  expect([...values]).toEqual([4, 1, 3, 2]);
});

test('an outlier does not move the Theil–Sen slope', () => {
  expect(theilSenSlope([1, 2, 3, 4, 5], [10, 20, 300, 40, 50])).toBe(10);
  expect(theilSenSlope([1, 1], [2, 3])).toBeNaN();
  const long = Array.from({ length: 50_000 }, (_, index) => index);
  expect(theilSenSlope(long, long)).toBe(1);
});

test('buckets gather values by key, and thin a large one evenly', () => {
  const keys = Int32Array.from({ length: 1002 }, (_, row) => [-1, 5][row] ?? 6);
  const buckets = new Buckets(2, keys, Array.from(keys.keys()), { firstKey: 5, most: 4 });
  expect([...buckets.sizes]).toEqual([1, 1000]);
  expect([...buckets.values]).toEqual([1, 251, 501, 751, 1001]);
  expect(buckets.quantile(1, 0.5)).toBe(626);
});
