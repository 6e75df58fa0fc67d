import { describe, expect, test } from 'vitest';
import { wavesLayer } from '../../src/shared/analysis/waves/waves-layer';
import { analysisOf, simulate } from '../simulation/simulated';
import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';
import { chain, halo, MS, oneWay, ring, torus, wavesOf } from './halo';

const delays = [[5, 2, 50]];
const only = ({ waves, disturbances }) => {
  expect([waves.length, disturbances.length]).toEqual([1, 0]);
  return waves[0];
};

describe('one delay on a chain', () => {
  const trace = halo({ delays });
  const found = wavesOf(trace);

  test('makes one wave, from the function that grew', () => {
    const wave = only(found);
    expect(wave).toMatchObject({ rank: 5, amplitude: 50 * MS, waiting: 750 * MS, collectiveWaiting: 0 });
    expect(wave).toMatchObject({ hopsPerSecond: 100, decayPerHop: 0, hopsReached: 10, ending: 'boundary' });
    for (const speed of [wave.ranksPerSecond, wave.ranksPerSecondUp, wave.ranksPerSecondDown])
      expect(speed).toBeCloseTo(100);
    expect(trace.definitions.regions[wave.region].name).toBe('injected_delay');
  });

  test('reaches one rank after another', () => {
    const { front } = found.waves[0];
    expect([6, 7, 8].map((rank) => front.time[front.rank.indexOf(rank)] / MS)).toEqual([29, 39, 49]);
    expect(front.length).toBe(15);
    expect([...found.charges.ticks]).toEqual(Array(15).fill(50 * MS));
  });

  test('is not found above a higher threshold', () => {
    expect(found.background).toMatchObject({ iteration: 10 * MS, threshold: 5 * MS });
    expect(wavesOf(trace, { delayThreshold: 0.06 }).waves).toEqual([]);
  });
});

test('a lower threshold finds a small delay', () => {
  const trace = halo({ delays: [[5, 2, 0.5]] });
  expect(wavesOf(trace).waves).toEqual([]);
  expect(only(wavesOf(trace, { delayThreshold: 0.0004 })).waiting).toBe(7.5 * MS);
});

describe('endings', () => {
  test('an Allreduce in the next iteration stops the wave after two hops', () => {
    const wave = only(wavesOf(halo({ delays, reducesAfter: (iteration) => iteration === 3 })));
    expect(wave).toMatchObject({
      hopsReached: 2,
      waiting: 200 * MS,
      collectiveWaiting: 550 * MS,
      ending: 'collective',
    });
  });

  test('an Allreduce in every iteration leaves a delay, but no wave', () => {
    const { waves, disturbances } = wavesOf(halo({ delays, reducesAfter: () => true }));
    expect(waves).toEqual([]);
    expect(disturbances).toMatchObject([{ rank: 5, waiting: 100 * MS, collectiveWaiting: 650 * MS }]);
  });

  test('colliding waves cancel, and their difference travels on', () => {
    const trace = halo({
      delays: [
        [3, 2, 50],
        [12, 2, 20],
      ],
    });
    const { waves } = wavesOf(trace);
    expect(trace.extent.whole.to).toBe(350 * MS);
    expect(waves).toMatchObject([
      { rank: 3, waiting: 590 * MS, ending: 'boundary', hopsPerSecond: 100 },
      { rank: 12, waiting: 140 * MS, ending: 'collision', metRank: 3 },
    ]);
    expect(waves[0].front.charge[waves[0].front.rank.indexOf(15)]).toBe(30 * MS);
  });

  test('on a ring a wave meets itself', () => {
    const wave = only(wavesOf(halo({ delays: [[1, 2, 50]], pattern: ring })));
    expect(wave).toMatchObject({ ending: 'collision', metRank: 1, hopsReached: 8 });
    expect(wave.front.position[wave.front.rank.indexOf(14)]).toBe(-3);
    expect(wave.ranksPerSecond).toBeCloseTo(100);
  });

  test('the run may end first', () => {
    expect(only(wavesOf(halo({ delays: [[5, 26, 50]] }))).ending).toBe('end of run');
  });

  test('a wave decays by the extra work that it meets', () => {
    // Each rank ahead of the front happens to be 4 ms slow just as it arrives.
    const work = (rank, iteration) => (rank > 0 && iteration === rank + 1 ? 13 : 9);
    const wave = only(wavesOf(halo({ ranks: 32, iterations: 60, delays: [[0, 2, 22]], work })));
    expect(wave).toMatchObject({ decayPerHop: 4 * MS, ending: 'decay' });
  });
});

describe('patterns', () => {
  test('one-way messages carry a wave downstream only', () => {
    const wave = only(wavesOf(halo({ delays, pattern: oneWay })));
    expect(wave).toMatchObject({ waiting: 500 * MS, ranksPerSecondDown: null, ending: 'boundary' });
  });

  test('partners at 1 to 3 in one exchange give 300 ranks/s', () => {
    const wave = only(wavesOf(halo({ ranks: 64, delays, pattern: chain(1, 2, 3) })));
    expect(wave.ranksPerSecond).toBeCloseTo(300);
    expect(wave.stride).toEqual({ hops: 1, ranks: 3 });
  });

  test('an exchange for each distance gives 600 ranks/s', () => {
    const wave = only(wavesOf(halo({ ranks: 96, delays, pattern: [1, 2, 3].flatMap((d) => chain(d)) })));
    expect(wave.ranksPerSecond / 600).toBeCloseTo(1, 1);
    expect(wave.stride.ranks).toBe(6);
  });

  test('on a torus hops are shortest paths, and rank numbers are no distances', () => {
    const wave = only(wavesOf(halo({ ranks: 36, delays, pattern: torus(6) })));
    expect(wave).toMatchObject({ hopsPerSecond: 100, ranksPerSecond: null, hopsReached: 6, waiting: 35 * 50 * MS });
    expect(wave.front.hop[wave.front.rank.indexOf(30)]).toBe(2);
  });

  test('a chain of waits that end in one instant is followed to its end', () => {
    const pattern = [oneWay[0], oneWay[0], oneWay[0]].map((_, step) => (rank) => (rank === 2 - step ? [rank + 1] : []));
    const { disturbances } = wavesOf(halo({ ranks: 4, pattern, transfer: 0, delays: [[3, 2, 50]] }));
    expect(disturbances).toMatchObject([{ rank: 3, waiting: 150 * MS }]);
  });
});

describe('what is no wave', () => {
  const noisy = (seed, mean) => {
    const random = seededRandom(seed);
    return () => 9 * (1 - mean * Math.log(1 - random()));
  };

  test('a rank that is always slow is steady imbalance', () => {
    const { waves, disturbances, background } = wavesOf(halo({ work: (rank) => (rank === 5 ? 19 : 9) }));
    expect([waves, disturbances]).toEqual([[], []]);
    expect(background.waiting).toMatchObject({ slowestRank: 5, pipeline: 0 });
    expect(background.waiting.noise).toBeLessThan(background.waiting.imbalance / 100);
    expect(background.waiting.imbalance).toBeGreaterThan(3500 * MS);
  });

  test('noise is noise', () => {
    const { waves, background } = wavesOf(halo({ ranks: 64, iterations: 100, work: noisy(1, 0.2) }));
    expect(waves).toEqual([]);
    expect(background.waiting.noise).toBeGreaterThan(20 * (background.waiting.imbalance + background.waiting.pipeline));
  });

  test.each([1, 2, 3])('where ranks lose time slices, no front is strung together from noise (seed %i)', (seed) => {
    const random = seededRandom(seed);
    const work = () => 9 + random() + (random() < 0.08 ? 5.5 : 0);
    const { waves } = wavesOf(halo({ ranks: 8, iterations: 250, pattern: ring, work, delays: [[5, 100, 50]] }));
    expect(waves[0]).toMatchObject({ rank: 5, hopsReached: 4 });
    // The pattern carries a delay about 90 hops a second, and other delays on its way hold it up.
    expect(Math.min(...waves.map((wave) => wave.hopsPerSecond))).toBeGreaterThan(30);
  });

  test('a delay that has sunk below the threshold by its second hop is no wave', () => {
    const work = (rank, iteration) => (rank > 0 && iteration === rank + 1 ? 13 : 9);
    expect(wavesOf(halo({ delays: [[0, 2, 12]], work }))).toMatchObject({ waves: [], disturbances: [{ rank: 0 }] });
    expect(only(wavesOf(halo({ delays: [[0, 2, 14]], work }))).rank).toBe(0);
  });

  test('a delay that its partners did not feel is not blamed for their later waits', () => {
    // Three neighbours lose 20 ms together, which only the outer two pass on. Much later the middle one is a little slow.
    const together = [4, 5, 6].map((rank) => [rank, 2, 20]);
    const { waves, disturbances } = wavesOf(halo({ delays: [...together, [5, 20, 4]] }));
    expect(waves.map(({ rank }) => rank)).toEqual([6, 4]);
    expect(disturbances).toMatchObject([{ rank: 5, waiting: 0 }]);
  });

  test('a wave passes an iteration in which all ranks are slow', () => {
    const work = (_, iteration) => (iteration === 5 ? 200 : 9);
    expect(only(wavesOf(halo({ work, delays })))).toMatchObject({ hopsReached: 10, waiting: 750 * MS });
  });

  test('a checkpoint on all ranks delays nobody', () => {
    const work = (rank, iteration) => (iteration === 10 ? 200 + 2 * (rank % 5) : 9);
    expect(wavesOf(halo({ work }))).toMatchObject({ waves: [], disturbances: [], background: { sharedSlowdowns: 1 } });
  });

  test("the tracer's own flush is not the program's delay", () => {
    expect(wavesOf(halo({ delays, flushes: true }))).toMatchObject({ waves: [], disturbances: [] });
  });

  test('ranks that wait in a row fill a pipeline', () => {
    const [ranks, blocks] = [4, 20];
    const stage = (rank) => (r) => {
      r.collective('barrier', 0, 0);
      for (let block = 0; block < blocks; block++) {
        const from = 10 * (rank + block);
        if (rank > 0) r.receive(block ? from : 0, from, rank - 1);
        r.call('sweep', from, from + 10);
        if (rank < ranks - 1) r.send(from + 10, from + 10, rank + 1);
      }
      r.collective('barrier', 10 * (rank + blocks), 10 * (ranks - 1 + blocks));
    };
    const { waves, background } = wavesOf(makeTrace([0, 1, 2, 3].map(stage)));
    expect(waves).toEqual([]);
    expect(background.waiting).toMatchObject({ pipeline: 120, noise: 0, oneOff: 0 });
  });

  test('too few iterations, or no messages, cannot show waves', () => {
    expect(wavesOf(halo({ iterations: 3, delays })).unavailable).toMatch(/Too few iterations/);
    expect(wavesOf(makeTrace([(r) => r.call('main', 0, 9)])).unavailable).toMatch(/no communication/);
  });
});

test('with many delays in noise, no wait is charged beyond its length, nor a rank beyond the amplitude', () => {
  const random = seededRandom(7);
  const many = Array.from({ length: 60 }, () => [random.below(24), 1 + random.below(110), 20 + random.below(60)]);
  const { waves, charges, background } = wavesOf(
    halo({ ranks: 24, iterations: 120, delays: many, work: () => 9 + random() }),
  );
  expect(waves.length).toBeGreaterThan(30);
  for (const { front, amplitude } of waves) expect(Math.max(...front.lag)).toBeLessThanOrEqual(amplitude + 1e-6);
  expect(charges.ticks.reduce((a, b) => a + b)).toBeCloseTo(background.waiting.waves);
  expect(background.waiting.waves).toBeGreaterThan(4 * background.waiting.noise);
});

test('a rank that polls is not blamed for the wave that reaches it, only for its own delay', () => {
  const origins = (polls) => {
    const { waves, disturbances } = wavesOf(halo({ delays, polls }));
    return [...waves, ...disturbances].map(({ rank, amplitude }) => [rank, amplitude / MS]);
  };
  expect(origins((rank) => rank === 9)).toEqual([[5, 50]]);
  expect(origins(() => true)).toEqual([[5, 50]]);
});

test('a delay in a first iteration that follows MPI_Init makes a wave, and a long set-up on all ranks makes none', () => {
  const opening = (r) => r.call('MPI_Init', 0, 0);
  expect(only(wavesOf(halo({ opening, delays: [[5, 0, 50]] })))).toMatchObject({ rank: 5, hopsReached: 10 });
  const work = (rank, iteration) => (iteration === 0 ? 900 + 3 * rank : 9);
  expect(wavesOf(halo({ opening, work }))).toMatchObject({ waves: [], disturbances: [] });
});

test('ranks that start slowly and speed up later are not delayed, unless beyond that', () => {
  const work = (rank, iteration) => (rank < 6 && iteration < 9 ? 18 : 9);
  expect(wavesOf(halo({ work }))).toMatchObject({ waves: [], disturbances: [] });
  expect(only(wavesOf(halo({ work, delays: [[2, 4, 50]] })))).toMatchObject({ rank: 2, amplitude: 50 * MS });
});

describe('ordinary computation is no delay', () => {
  const delaysIn = (skeleton) => {
    const { waves, disturbanceCount } = analysisOf(
      simulate(skeleton, { ranks: 8, iterations: 12, noise: '1%' }).toTrace(),
    ).layer(wavesLayer);
    return waves.length + disturbanceCount;
  };

  test('between many quick exchanges, some of which take no time', () => {
    const skeleton = (mpi) =>
      mpi.iterate(() => {
        mpi.compute(50e-6);
        const peers = [mpi.rank - 1, mpi.rank + 1].filter((peer) => peer >= 0 && peer < mpi.size);
        for (let value = 0; value < 30; value++)
          mpi.waitall(peers.flatMap((peer) => [mpi.irecv(peer), mpi.isend(peer, 8)]));
      });
    expect(delaysIn(skeleton)).toBe(0);
  });

  test("before a pipeline's first block", () => {
    const skeleton = (mpi) => {
      mpi.barrier();
      mpi.iterate(() => {
        mpi.compute(0.02);
        for (let block = 0; block < 6; block++) {
          if (mpi.rank > 0) mpi.recv(mpi.rank - 1);
          mpi.compute(0.007);
          if (mpi.rank < mpi.size - 1) mpi.send(mpi.rank + 1, 8);
        }
        mpi.allreduce(8);
      });
    };
    expect(delaysIn(skeleton)).toBe(0);
  });
});
