import { describe, expect, test } from 'vitest';
import { formatLevel } from '../../src/renderer/panels/profile/counter-units';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { sumOf } from '../../src/shared/base/lists';
import { rangeOfBuckets } from '../../src/shared/query/buckets';
import { counterMap } from '../../src/shared/query/counters/counter-map';
import { sampledCounters } from '../../src/shared/query/counters/sampled-layer';
import { histogram } from '../../src/shared/query/profile/histogram';
import { markersIn } from '../../src/shared/query/profile/markers';
import { NONE } from '../../src/shared/trace/definitions';
import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';
import { overlap, randomScopes } from './random-run';

const counters = [
  { name: 'cycles', unit: '#', accumulated: true },
  { name: 'memory', unit: 'bytes', accumulated: false },
];
const [CYCLES, MEMORY] = counters.keys();

function expectClose(found, expected) {
  expect(found.length).toBe(expected.length);
  const wrong = expected.filter((value, at) =>
    Number.isNaN(value) ? !Number.isNaN(found[at]) : !(Math.abs(found[at] - value) <= 1e-6 * value),
  );
  expect(wrong).toEqual([]);
}

describe.each([1, 2])('against brute force, seed %i', (seed) => {
  const random = seededRandom(seed);
  // Each piece is one call, with a sample of both counters at either end.
  const threads = [0, 1, 1].map((rank) => {
    let time = random.below(500);
    return Array.from({ length: 3000 + random.below(2000) }, () => {
      const from = time;
      time += 1 + random.below(9);
      return { rank, from, to: time, levels: [1 + random.below(90), 1 + random.below(1000)] };
    });
  });
  const [first, ...others] = threads.map((pieces) => (r) => {
    let cycles = 0;
    for (const { from, to, levels } of pieces) {
      r.builder.at(from).sample(CYCLES, cycles);
      r.builder.sample(MEMORY, levels[MEMORY]);
      r.call('work', from, to);
      cycles += levels[CYCLES] * (to - from);
    }
    r.builder.sample(CYCLES, cycles);
    r.builder.sample(MEMORY, 7);
  });
  const markers = Array.from({ length: 200 }, (_, index) => ({
    time: random.below(15_000),
    duration: random.below(2) * random.below(500),
    category: 'note',
    text: `${index}`,
    location: random.below(4) + NONE,
  }));
  const trace = makeTrace([first, others, (r) => r.call('idle', 0, 10)], {
    define: (definitions) => Object.assign(definitions, { counters, markers }),
  });
  const analysis = new Analysis(trace);
  const scopes = randomScopes(seed, trace);

  function meanOf(rank, counter, range) {
    const lastLevel = ({ to }) => ({ from: to, to: counter === MEMORY ? trace.extent.whole.to : to, levels: [0, 7] });
    const means = threads
      .filter((pieces) => pieces[0].rank === rank)
      .map((pieces) => [...pieces, lastLevel(pieces.at(-1))])
      .map(
        (pieces) =>
          sumOf(pieces, (own) => own.levels[counter] * overlap(own, range)) /
          sumOf(pieces, (own) => overlap(own, range)),
      )
      .filter(Number.isFinite);
    return means.length === 0 ? Number.NaN : sumOf(means, Number) / (counter === CYCLES ? 1 : means.length);
  }

  test.each([{ counter: CYCLES }, { counter: MEMORY }, { counter: CYCLES, per: MEMORY }])('the map of %o', (choice) => {
    for (const { scope, shows } of scopes) {
      const map = analysis.query(counterMap, { ...scope, ...choice, buckets: 5 });
      const ranges = Array.from({ length: map.buckets.count }, (_, at) => rangeOfBuckets(map.buckets, at, at + 1));
      const rows = [0, 1]
        .filter(shows)
        .map((rank) => ({
          rank,
          values: ranges.map(
            (range) => meanOf(rank, choice.counter, range) / (choice.per ? meanOf(rank, choice.per, range) : 1),
          ),
        }))
        .filter(({ values }) => values.some(Number.isFinite));
      expect(map.rows).toEqual(rows.map(({ rank }) => [rank]));
      expectClose(
        map.values,
        rows.flatMap(({ values }) => values),
      );
      const columns = ranges.map((_, at) => rows.map(({ values }) => values[at]).filter(Number.isFinite));
      const over = (reduce) => columns.map((values) => (values.length > 0 ? reduce(values) : Number.NaN));
      expectClose(
        map.least,
        over((values) => Math.min(...values)),
      );
      expectClose(
        map.most,
        over((values) => Math.max(...values)),
      );
      expectClose(
        map.mean,
        over((values) => sumOf(values, Number) / values.length),
      );
    }
  });

  test.each([CYCLES, MEMORY])('the histogram of counter %i', (counter) => {
    for (const { scope, shows, holds } of scopes) {
      const values = threads
        .flat()
        .filter(({ rank, from }) => shows(rank) && holds(from))
        .map(({ from, to, levels }) => levels[counter] * (counter === CYCLES ? to - from : 1));
      const { calls, mean, edges, counts } = analysis.query(histogram, { ...scope, region: 0, counter, bins: 4 });
      expect([calls, mean]).toEqual([values.length, sumOf(values, Number) / values.length]);
      if (edges.length === 5)
        expect(sumOf([...counts.filter((_, cell) => cell % 4 === 0)], Number)).toBe(
          values.filter((value) => value < edges[1]).length,
        );
    }
  });

  test('markers', () => {
    for (const { scope, shows } of scopes) {
      const expected = markers.filter(
        ({ time, duration, location }) =>
          (location === NONE || shows(Math.min(location, 1))) &&
          time <= scope.range.to &&
          time + duration >= scope.range.from,
      );
      expect(analysis.query(markersIn, scope).map(({ index, ...marker }) => marker)).toEqual(expected);
    }
  });
});

test('levels, rates and ratios have their units', () => {
  const [cycles, memory] = counters;
  expect(formatLevel(2.5e9, cycles)).toBe('2.5G/s');
  expect(formatLevel(2048, memory)).toBe('2 KiB');
  expect(formatLevel(1.5, cycles, cycles)).toBe('1.5');
  expect(formatLevel(3, cycles, memory)).toBe('3/bytes/s');
});

describe('beside a counter with many pages of samples', () => {
  const POWER = 2;
  const trace = makeTrace(
    [
      [
        (r) => r.call('work', 30_000, 30_010),
        ({ builder }) => {
          builder.at(0).sample(MEMORY, 5);
          builder.sample(POWER, 300);
          for (let time = 0; time < 60_000; time++) builder.at(time).sample(CYCLES, 2 * time);
          builder.sample(POWER, 200);
        },
      ],
    ],
    {
      define(definitions) {
        definitions.counters = [
          ...counters,
          { name: 'power', unit: 'W', accumulated: true },
          { ...counters[0], name: 'unused' },
        ];
        definitions.locations[1].kind = 'counters';
      },
    },
  );
  const analysis = new Analysis(trace);
  const valueIn = (choice) =>
    analysis.query(counterMap, { range: { from: 30_000, to: 30_001 }, buckets: 1, ...choice }).values[0];

  test('a level that was sampled once holds', () => expect(valueIn({ counter: MEMORY })).toBe(5));

  test('a counter that accumulates gives its rate or its value', () => {
    expect([valueIn({ counter: CYCLES }), valueIn({ counter: CYCLES, asRecorded: true })]).toEqual([2, 60_000]);
  });

  test('a counter that falls is a level, whatever the tracer says, and one without samples is not offered', () => {
    expect(valueIn({ counter: POWER })).toBe(300);
    expect(analysis.query(sampledCounters, {}).map(({ accumulated }) => accumulated)).toEqual([true, false, false]);
  });

  test("a thread's calls use the counters of its process", () => {
    expect(analysis.query(histogram, { region: 0, counter: CYCLES, bins: 1 }).mean).toBe(20);
  });
});
