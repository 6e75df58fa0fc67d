import { describe, expect, test } from 'vitest';
import { compareSteps } from '../../src/shared/analysis/iterations/concurrency';
import { splitLength } from '../../src/shared/analysis/iterations/interval-splits';
import { iterationsLayer } from '../../src/shared/analysis/iterations/iterations-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { kindOfDelay } from '../../src/shared/analysis/waves/criteria';
import { partnersLayer } from '../../src/shared/analysis/waves/partners-layer';
import { makeTrace } from '../support/made-trace';
import { chain, halo, MS, wavesOf } from './halo';

// Each test gives a value just on either side of one threshold.

describe('what is a wave, with iterations of 100 and a threshold of 50', () => {
  const kindOf = ({ amplitude = 500, charge = 500, hops = 3, leading = 100, trailing = leading }) => {
    const front = { hop: [1, 2], from: [-1, 0], charge: [amplitude, charge] };
    return kindOfDelay({ iteration: 100, threshold: 50 }, amplitude, front, { hops, leading, trailing });
  };

  test.each([
    ['hops lie a fiftieth of an iteration apart', { leading: 2.1 }, 'waves', { leading: 1.9 }, 'delays'],
    ['waits begin a quarter as far apart as they end', { trailing: 390 }, 'waves', { trailing: 410 }, 'pipeline'],
    [
      "a pipeline's first stage is at most twice the others",
      { leading: 0, trailing: 255 },
      'pipeline',
      { leading: 0, trailing: 245 },
      'delays',
    ],
    ['the second rank waits as long as the threshold', { charge: 51 }, 'waves', { charge: 49 }, 'delays'],
    ['two hops are not in one exchange', { hops: 2, leading: 11 }, 'waves', { hops: 2, leading: 9 }, 'delays'],
    ['two hops are not far apart', { hops: 2, leading: 149 }, 'waves', { hops: 2, leading: 151 }, 'delays'],
  ])('%s', (_, inside, kindInside, outside, kindOutside) => {
    expect([kindOf(inside), kindOf(outside)]).toEqual([kindInside, kindOutside]);
  });
});

describe('delays and their waves, with iterations of 10 ms', () => {
  const delayCount = (run) => {
    const { waves, disturbanceCount } = wavesOf(halo(run));
    return waves.length + disturbanceCount;
  };
  /** A delay of 40 ms on rank 0, which ranks 1 to 3 pass on whole. Rank 4 is late by itself, and waits only `rest`. */
  const fading = (rest) => {
    const delays = [[0, 2, 40], ...[4, 5, 6, 7].map((rank) => [rank, 5, 40 - rest])];
    return wavesOf(halo({ delays })).waves.find(({ rank }) => rank === 0);
  };

  test('a delay lasts half an iteration', () => {
    expect([4.9, 5.1].map((length) => delayCount({ delays: [[5, 2, length]] }))).toEqual([0, 1]);
  });

  test('where all are slow, a delay exceeds a quarter of that', () => {
    const work = (_, iteration) => (iteration === 10 ? 109 : 9);
    expect([24, 26].map((length) => delayCount({ work, delays: [[5, 10, length]] }))).toEqual([0, 1]);
  });

  test('a slow start is followed down to half the threshold', () => {
    const startingWith = (first) => (rank, iteration) =>
      9 + (rank !== 5 || iteration > 7 ? 0 : iteration > 1 ? 6 : first);
    expect([2.6, 2.4].map((first) => delayCount({ work: startingWith(first) }))).toEqual([0, 6]);
  });

  test('speed is fitted as far as the wave keeps a quarter of its amplitude', () => {
    expect(fading(9).hopsFitted).toBe(3);
    expect(fading(11).hopsFitted).toBeGreaterThan(3);
  });

  test('a wait of under a tenth of an iteration is not charged', () => {
    expect(fading(0.9).hopsReached).toBe(3);
    expect(fading(1.1).hopsReached).toBeGreaterThan(3);
  });

  test('partners form a line if nine tenths of the neighbours exchange', () => {
    const withGaps = (...gaps) => {
      const pattern = [
        (rank, ranks) => chain(1)[0](rank, ranks).filter((peer) => !gaps.includes(Math.max(rank, peer))),
      ];
      return new Analysis(halo({ ranks: 21, iterations: 6, pattern })).layer(partnersLayer).isLine;
    };
    expect([withGaps(5, 10), withGaps(5, 10, 15)]).toEqual([true, false]);
  });
});

describe('pipelines', () => {
  /** Three stages of 100. Rank 2 begins to wait `late` after rank 1. */
  const pipelineWaiting = (late) => {
    const stage = (rank) => (r) => {
      r.collective('barrier', 0, 0);
      for (let block = 0; block < 20; block++) {
        const from = 100 * (rank + block);
        if (rank > 0) r.receive(block ? from : rank === 2 ? late : 0, from, rank - 1);
        r.call('sweep', from, from + 100);
        if (rank < 2) r.send(from + 100, from + 100, rank + 1);
      }
    };
    return wavesOf(makeTrace([0, 1, 2].map(stage)), { delayThreshold: 1000 }).background.waiting.pipeline;
  };

  test('waits begin together within a quarter of a stage', () => {
    expect([24, 26].map(pipelineWaiting)).toEqual([276, 0]);
  });
});

describe('brief and long intervals between the same two calls', () => {
  const repeated = (pattern, count = 40) => Float64Array.from({ length: count }, (_, n) => pattern[n % pattern.length]);
  const longAt = (count, long) => Float64Array.from({ length: count }, (_, n) => long[n] ?? 1);
  const isSplit = (lengths) => splitLength(lengths, 0) < Infinity;

  test('are split at a third of the long length', () => {
    expect(splitLength(repeated([1, 90]), 0)).toBeCloseTo(30);
  });

  test.each([
    ['twenty intervals', repeated([1, 90], 20), repeated([1, 90], 19)],
    ['a factor of eight', repeated([1, 8.1]), repeated([1, 7.9])],
    ['four returns of the long one', repeated([1, 1, 1, 1, 900], 25), repeated([1, 1, 1, 1, 900], 24)],
    [
      'rare long ones that hold nine tenths of the time',
      repeated([...Array(19).fill(1), 180], 200),
      repeated([...Array(19).fill(1), 160], 200),
    ],
    [
      'no length from an eighth to two thirds of the long one, if they come irregularly',
      longAt(30, { 0: 900, 3: 900, 7: 900, 12: 900, 18: 900, 25: 900, 27: 900, 28: 112, 29: 601 }),
      longAt(30, { 0: 900, 3: 900, 7: 900, 12: 900, 18: 900, 25: 900, 27: 900, 28: 113, 29: 601 }),
    ],
    [
      'one period for more than three in five, if some lengths lie between',
      longAt(30, { 0: 900, 3: 900, 6: 900, 9: 900, 12: 900, 17: 900, 22: 900, 28: 200 }),
      longAt(30, { 0: 900, 3: 900, 6: 900, 9: 900, 14: 900, 19: 900, 28: 200 }),
    ],
  ])('a split needs %s', (_, enough, tooLittle) => {
    expect([isSplit(enough), isSplit(tooLittle)]).toEqual([true, false]);
  });

  test('between gaps without computation, rare long ones need a fixed period and half of the time', () => {
    const loopOf = (long) => repeated([...Array(999).fill(1), long], 6000);
    const stalls = longAt(6000, { 100: 2000, 900: 2000, 2000: 2000, 2500: 2000, 4000: 2000, 5900: 2000 });
    expect(splitLength(loopOf(1002), 1.1)).toBeCloseTo(334);
    expect([splitLength(loopOf(1002), 1), splitLength(loopOf(996), 1.1), splitLength(stalls, 1.1)]).toEqual(
      Array(3).fill(Infinity),
    );
  });
});

describe('iterations', () => {
  const iterationsOf = (trace) => new Analysis(trace).layer(iterationsLayer);

  test('need five repeats', () => {
    const repeats = (count) => iterationsOf(halo({ iterations: count + 1 }));
    expect(repeats(5)).toMatchObject({ unavailable: null, ticks: 10 * MS });
    expect(repeats(4).unavailable).toMatch('Too few iterations');
  });

  test('fill half of the run', () => {
    const afterSetUp = (length) => {
      const program = (r) => {
        r.collective('barrier', 0, 0);
        for (let time = length; time <= length + 100; time += 10) r.collective('allreduce', time, time);
      };
      return iterationsOf(makeTrace([program, program])).unavailable;
    };
    expect(afterSetUp(99)).toBeNull();
    expect(afterSetUp(101)).toMatch('Too few iterations');
  });

  test('are marked by computation if that takes a twentieth of the time, and else by the longest stall', () => {
    const markerWith = (work) => {
      const program = (rank) => (r) => {
        for (let from = 0; from < 10_000; from += 1000) {
          r.send(from + work, from + 1000, 1 - rank);
          r.receive(from + 1000, from + 1000, 1 - rank);
        }
      };
      return iterationsOf(makeTrace([0, 1].map(program))).marker;
    };
    expect([60, 45].map(markerWith)).toEqual(['MPI_Send', 'MPI_Recv']);
  });
});

test('ranks that are a fifth slower out of step did other work, and are not compared', () => {
  const compared = (speed) => {
    const ranks = [...Array(20).fill(1), ...Array(20).fill(4)];
    const samples = { ranks, duration: ranks.map(() => 1), speed: ranks.map((count) => (count === 4 ? 1 : speed)) };
    return compareSteps({ ...samples, rank: ranks.map((_, row) => Math.floor(row / 5) % 4) }, 4);
  };
  expect(compared(0.81).speedUp).toBe(0.81);
  expect(compared(0.79)).toMatch('differ too much');
});
