import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { alignRuns } from '../../src/shared/query/compare/alignment';
import { compareRuns } from '../../src/shared/query/compare/compare-runs';
import { twinOfCall } from '../../src/shared/query/compare/twin';
import { runtimePartsTable } from '../../src/shared/sections/comparison-tables';
import { replayNeeds } from '../../src/shared/simulation/replay/measured-run';
import { Replay } from '../../src/shared/simulation/replay/replay';
import { replayedTrace } from '../../src/shared/simulation/replay/replayed-trace';
import { ALL_REDUCE, filesOf, inMilliseconds, RankFile } from '../devices/kineto';
import { openFiles } from '../formats/read';
import { analysisOf } from '../simulation/simulated';
import { makeTrace } from '../support/made-trace';
import { makeOtf2, openTrace } from '../support/open-trace';
import { recorded, sharedIsMissing } from '../support/shared-files';
import { chain, delayed, runTask } from './runs';

const compare = (a, b, parameters = {}) => runTask(compareRuns, [a, b], parameters);
const region = (result, name) => result.regions.find((row) => row.name === name);
/** An undisturbed iteration of `chain` takes 1,009 µs, and the first starts at 10 µs. */
const startOf = (iteration) => (10 + 1009 * iteration) / 1e6;

describe('copies', () => {
  test('a trace and itself, at any tick rate, do not differ', () => {
    const options = { noise: 0.05, work: delayed(2, 5, 6000) };
    const result = compare(chain(options), chain({ ...options, scale: 2600 }));
    expect(result).toMatchObject({ firstDivergence: null, divergences: [] });
    for (const { exclusive, unpaired } of result.regions) {
      expect(exclusive[1]).toBeCloseTo(exclusive[0], 12);
      expect(unpaired).toEqual([0, 0]);
    }
    expect(result.map.errors.duration.seconds.every((error) => Math.abs(error) < 1e-12)).toBe(true);
    expect(result.waves.map((pair) => pair.map((wave) => wave.originRank))).toEqual([[2, 2]]);
  });

  test.each([8, 6000])('a call lengthened by %i µs is the first divergence, and the waiting is none', (by) => {
    const result = compare(chain(), chain({ work: delayed(3, 7, by) }));
    expect(result.firstDivergence).toMatchObject({ rank: 3, region: 'solve', start: [startOf(7), startOf(7)] });
    expect(result.divergences[0]).toEqual(result.firstDivergence);
    expect(result.divergences[0].excess).toBeCloseTo(by / 1e6, 9);
    expect(result.divergences.slice(1).every(({ excess }) => Math.abs(excess) < 5e-6)).toBe(true);
    expect(result.map.errors.computation.seconds[3 * 30 + 7]).toBeCloseTo(by / 1e6, 8);
  });

  test('a call that grows at its caller’s expense ranks first, in either order of the runs', () => {
    const made = (end) =>
      makeTrace([
        (r) => r.call('main', 0, 1000, () => [r.call('a', 10, 100), r.call('b', 200, end), r.call('c', 500, 900)]),
      ]);
    for (const result of [compare(made(300), made(350)), compare(made(350), made(300))]) {
      expect(result.regions[0].name).toBe('b');
      expect(result.firstDivergence).toMatchObject({ rank: 0, region: 'b', start: [200, 200] });
    }
  });

  test('the change of runtime is the sum of its three parts, and the drift ends at it', () => {
    const { split, mainSeconds, drift } = compare(chain(), chain({ work: delayed(3, 7, 6000) }));
    const change = ([a, b]) => b - a;
    expect(change(split.computation)).toBeCloseTo(0.001, 5);
    expect(change(split.waiting)).toBeCloseTo(0.005, 4);
    expect(change(split.computation) + change(split.transfer) + change(split.waiting)).toBeCloseTo(
      change(mainSeconds),
      12,
    );
    expect(drift[6].most).toBeCloseTo(0, 12);
    expect(drift[7].least).toBeCloseTo(0, 12);
    expect(drift[7].most).toBeCloseTo(0.006, 9);
    expect(drift.at(-1).mean).toBeCloseTo(0.006, 4);
  });
});

describe('noisy runs', () => {
  const noisy = (seed, options = {}) => chain({ noise: 0.03, seed, iterations: 60, ...options });

  test.each([0.01, 0.1, 0.3])('noise of %f and a longer start-up are no divergence', (noise) => {
    for (let seed = 1; seed < 4; seed++)
      expect(compare(noisy(seed, { noise }), noisy(seed + 10, { noise, start: 90_000 })).firstDivergence).toBeNull();
  });

  test('the earlier of two delays is first, and the larger leads the list', () => {
    const work = (rank, iteration) => (rank === 1 ? delayed(1, 9, 900) : delayed(4, 20, 9000))(rank, iteration);
    const result = compare(noisy(1), noisy(2, { work }));
    expect(result.firstDivergence).toMatchObject({ rank: 1, region: 'solve' });
    expect(result.divergences.map(({ rank }) => rank)).toEqual([4, 1]);
  });

  test('a rank that is a little slower from some iteration on diverges there', () => {
    const work = (rank, iteration) => [['solve', rank === 2 && iteration >= 20 ? 1200 : 1000]];
    const { firstDivergence } = compare(noisy(1, { noise: 0.005 }), noisy(2, { noise: 0.005, work }));
    expect(firstDivergence.rank).toBe(2);
    expect(Math.floor(firstDivergence.start[0] / 1.015e-3 + 0.5)).toBe(20);
  });

  test('many small functions that are all slower diverge at once', () => {
    const work = (length) => () => Array.from({ length: 50 }, (_, at) => [`kernel${at}`, length]);
    const [a, b] = [40, 52].map((length) => noisy(length, { ranks: 2, iterations: 12, work: work(length) }));
    expect(compare(a, b).firstDivergence.region).toBe('kernel0');
  });
});

describe('runs of different shape', () => {
  test('a run with only MPI calls and gaps is matched by those', () => {
    const gaps = (rank, iteration) => [[null, rank === 2 && iteration === 4 ? 4000 : 1000]];
    const result = compare(chain(), chain({ work: gaps, start: 500 }));
    expect(region(result, 'solve').unpaired).toEqual([180, 0]);
    expect(region(result, 'MPI_Waitall').unpaired).toEqual([0, 0]);
    expect(result.divergences[0]).toMatchObject({ rank: 2, region: null });
    expect(result.divergences[0].excess).toBeCloseTo(0.003, 9);
  });

  test('a loop that runs longer does not slip into the next iteration', () => {
    const work = (most) => (_, iteration) => Array(iteration === 3 ? most : 2).fill(['solve', 500]);
    const result = compare(chain({ work: work(40) }), chain({ work: work(2) }));
    expect(result.regions.filter(({ unpaired }) => unpaired.some(Boolean))).toMatchObject([
      { name: 'solve', unpaired: [6 * 38, 0] },
    ]);
    expect(result.map.errors.computation.seconds[3]).toBeCloseTo(-0.019, 6);
    expect(result.map.errors.computation.seconds[4]).toBeCloseTo(0, 9);
  });

  test('extra iterations have no partner, and no error', () => {
    const result = compare(chain(), chain({ iterations: 20 }));
    expect(result.iterations).toEqual([30, 20]);
    expect(region(result, 'MPI_Waitall').unpaired).toEqual([60, 0]);
    expect(result.firstDivergence.region).toBe('solve');
    expect(result.firstDivergence.start[0]).toBeCloseTo(startOf(20), 9);
    expect(result.drift.length).toBe(20);
    expect([...result.map.errors.duration.seconds.subarray(20, 30)]).toEqual(Array(10).fill(Number.NaN));
  });

  test('with more ranks, those that both have are compared', () => {
    const result = compare(chain({ ranks: 4 }), chain({ ranks: 8, work: delayed(3, 9, 5000) }));
    expect(result.map.ranks).toBe(4);
    expect(region(result, 'MPI_Waitall').unpaired).toEqual([0, 4 * 30]);
    expect(result.divergences[0]).toMatchObject({ rank: 3, region: 'solve', start: [startOf(9), startOf(9)] });
  });

  test('runs with nothing in common say so, until their names are paired', () => {
    const [a, b] = ['left', 'right'].map((name) => makeTrace([(r) => r.call(name, 0, name.length * 100)]));
    expect(compare(a, b)).toMatchObject({
      divergences: null,
      unavailable: { calls: expect.stringMatching(/in common/) },
    });
    expect(compare(a, b, { names: [['right', 'left']] }).firstDivergence).toMatchObject({
      region: 'left',
      excess: 100,
    });
  });
});

describe('twins and alignment', () => {
  const traces = [chain(), chain({ work: delayed(2, 3, 5000), start: 7000, scale: 10 })];

  test('a call’s twin is the one at the same place in the order, from either side', () => {
    const there = runTask(twinOfCall, traces, { side: 0, location: 2, time: startOf(5) * 1e6 + 500, depth: 1 });
    expect(there.call).toEqual({ name: 'solve', depth: 1 });
    expect(there.start[1]).toBeCloseTo(startOf(5) + 0.012, 5);
    const back = runTask(twinOfCall, traces, { side: 1, location: 2, time: there.range.from + 1, depth: 1 });
    expect(back.start).toEqual(there.start);
  });

  test('a call without a twin gives the time that the other run spends there', () => {
    const gaps = chain({ work: () => [[null, 2000]] });
    const found = runTask(twinOfCall, [traces[0], gaps], { side: 0, location: 1, time: 1500, depth: 1 });
    expect(found).toMatchObject({ call: null, range: { from: 2019, to: 4019 } });
  });

  test('by start, marker and iteration', () => {
    const align = (alignment) => runTask(alignRuns, traces, alignment);
    expect(align({ by: 'start' })).toEqual([0.00001, 0.00701]);
    expect(align({ by: 'marker', marker: 'MPI_Waitall' })).toEqual([0.001014, 0.008014]);
    const [a, b] = align({ by: 'iteration', iteration: 20 });
    expect(a).toBe(startOf(20));
    expect(b - a).toBeCloseTo(0.012, 4);
    expect(() => align({ by: 'iteration', iteration: 30 })).toThrow(/0 to 29/);
    expect(() => align({ by: 'marker', marker: 'absent' })).toThrow(/no marker or function/);
  });
});

describe.skipIf(sharedIsMissing)('real traces', () => {
  const compareRecorded = async (...names) =>
    compare(...(await Promise.all(names.map((name) => openTrace(recorded(name))))));

  test.each(['smpi-a-chain-eager', 'eztrace-a-chain-eager', 'discostic-a-halo'])(
    '%s aligns with Score-P’s run of the same program, and the waves pair up',
    async (other) => {
      const { waves, mainStart, firstDivergence } = await compareRecorded(other, 'scorep-a-chain-eager');
      expect(waves.map((pair) => pair.map((wave) => wave?.originRank))).toEqual([[5, 5]]);
      const [a, b] = waves[0].map(({ start }, side) => start - mainStart[side]);
      expect(Math.abs(a - b)).toBeLessThan(0.003);
      expect(firstDivergence).toBeNull();
    },
  );

  test('against the control run, the injected delay is the first divergence', async () => {
    const { firstDivergence } = await compareRecorded('scorep-f-control', 'scorep-a-chain-eager');
    expect(firstDivergence).toMatchObject({ rank: 5, region: 'injected_delay' });
    expect(firstDivergence.start[1]).toBeCloseTo(0.628166, 3);
  });

  test.each([
    ['scorep-f-control', 'eztrace-f-control'],
    ['scorep-a-chain-eager', 'derived-a-clock-skew'],
    ['scaling/p4.r1', 'scaling/p4.r2'],
  ])('%s and %s differ only by noise', async (a, b) => {
    expect((await compareRecorded(a, b)).firstDivergence).toBeNull();
  });

  test('a replay diverges from its run only where it was changed', async () => {
    const replayed = (trace, scenario) => {
      const run = (input) => replayedTrace(new Replay(input, scenario));
      return analysisOf(new Analysis(trace).query({ needs: replayNeeds, run }, {})).trace.withClock(null);
    };
    for (const name of ['scorep-a-chain-eager', 'scorep-m-completion-calls']) {
      const trace = await openTrace(recorded(name));
      expect(compare(trace, replayed(trace, {})).firstDivergence).toBeNull();
    }
    const trace = await openTrace(recorded('scorep-a-chain-eager'));
    expect(
      compare(trace, replayed(trace, { scale: [{ region: 'injected_delay', factor: 0 }] })).firstDivergence,
    ).toMatchObject({ rank: 5, region: 'injected_delay' });
  });

  test('a profile compares by its totals', async () => {
    const result = await compareRecorded('scorep-lammps/profile.cubex', 'scorep-lammps');
    expect(result).toMatchObject({ divergences: null, split: null, map: null });
    for (const { exclusive } of result.regions) expect(exclusive[0]).toBeCloseTo(exclusive[1], 4);
  });

  test('a delay is found where the tiny calls around it are only counted', async () => {
    const { trace } = await makeOtf2('--ranks 64 --iterations 1200 --seed 1');
    const other = await makeOtf2('--ranks 64 --iterations 1200 --seed 2 --delay 63:1100:8000000');
    expect(compare(trace, other.trace).divergences).toMatchObject([{ rank: 63, excess: expect.closeTo(0.008, 3) }]);
  });

  test('generated runs with other seeds differ only in their delay', async () => {
    const [a, b, c] = await Promise.all(['--seed 1', '--seed 2', '--seed 3 --delay 9:12:8000000'].map(makeOtf2));
    expect(compare(a.trace, b.trace).firstDivergence).toBeNull();
    const { firstDivergence } = compare(a.trace, c.trace);
    expect(firstDivergence.rank).toBe(9);
    expect(firstDivergence.excess).toBeCloseTo(0.008, 3);
  });
});

describe('the parts of the runtime', () => {
  const partsOf = async (ranks, jobSize = ranks.length) => {
    const trace = await openFiles(filesOf(ranks, jobSize));
    const { label, rows } = runtimePartsTable(compare(trace, trace));
    expect(label).toBe('Parts of the runtime');
    return Object.fromEntries(rows.map(({ part, seconds }) => [part, inMilliseconds(seconds[0])]));
  };
  /** It works until `ready`, and its all-reduce ends at 100 ms. */
  const withGloo = (ready) =>
    new RankFile(1000)
      .operator('aten::mm', 0, ready)
      .operator('c10d::allreduce_', ready, ready)
      .range('gloo:all_reduce', ready, 100, 5002)
      .operator('aten::add_', 100, 110);
  const onGpu = (ready) =>
    new RankFile(1000).kernel('gemm', 0, 10, ready).kernel(ALL_REDUCE, 1, ready, 100).kernel('add', 2, 100, 110);

  test('hold the pauses of a thread whose Gloo worker waits', async () => {
    expect(await partsOf([withGloo(30), withGloo(90)])).toEqual({
      Runtime: 110,
      Computation: 70,
      'Transfer and overhead': 10,
      Waiting: 30,
    });
  });

  test('are those of the GPUs if the hosts only drive them', async () => {
    expect(await partsOf([onGpu(30), onGpu(90)])).toEqual({
      Runtime: 110,
      Computation: 60,
      'Transfer and copies': 10,
      'Idle or waiting': 40,
    });
  });

  test('do not pass off waiting for a missing rank as transfer', async () => {
    expect(await partsOf([withGloo(30)], 2)).toMatchObject({
      'Transfer and overhead, or waiting for unknown partners': 70,
    });
  });
});
