import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { iterationUnits } from '../../src/shared/analysis/compare/iteration-units';
import { sumOf } from '../../src/shared/base/lists';
import { summaryTileWidth } from '../../src/shared/index/summaries';
import { compareRuns } from '../../src/shared/query/compare/compare-runs';
import { SAME_LENGTH, twinShares } from '../../src/shared/query/compare/twin-shares';
import { describeCause } from '../../src/shared/query/compare/wording';
import { numberRanks } from '../../src/shared/trace/rank-numbers';
import { simulate } from '../simulation/simulated';
import { makeTrace } from '../support/made-trace';
import { openTrace } from '../support/open-trace';
import { inPairs, recorded, sharedIsMissing } from '../support/shared-files';
import { traceOf } from './random-programs';
import { chain, delayed, runTask } from './runs';

const compare = (a, b, parameters = {}) => runTask(compareRuns, [a, b], parameters);
const run = (skeleton, settings = {}) => traceOf(simulate(skeleton, { ranks: 6, iterations: 20, ...settings }));
const sentences = (result) =>
  result.causes.filter(({ kind }) => kind !== 'rest').map((cause) => describeCause(cause, result));
const kinds = ({ structure }) => structure.map(({ kind }) => kind);

/** Each rank runs `work(rank, iteration)`, a list of `[function, milliseconds]` or 'barrier', and then all meet. */
const rounds = (work, settings = {}) =>
  run(
    (mpi) =>
      mpi.iterate((iteration) => {
        for (const step of work(mpi.rank, iteration))
          if (step === 'barrier') mpi.barrier();
          else mpi.compute(step[1] / 1000, step[0]);
        mpi.allreduce(8);
      }),
    settings,
  );

describe('causes', () => {
  test('a function that only leaves the critical path is no cause', () => {
    const made = (write) => rounds((rank) => [rank === 1 ? ['write', write] : ['solve', 10]]);
    const result = compare(made(8), made(15));
    expect(sentences(result)).toEqual(['B spends more time in write on rank 1']);
    expect(result.causes[0].seconds).toBeCloseTo(20 * 0.005, 6);
    expect(result.causes[0].place).toMatchObject({ rank: 1, region: 'write' });
  });

  test('a change that others hide is no cause', () => {
    const made = (write) => rounds((rank) => [rank === 1 ? ['write', write] : ['solve', 10]]);
    expect(sentences(compare(made(2), made(9)))).toEqual([]);
  });

  test('work that is spread evenly is an imbalance, and work that is cut is not', () => {
    const uneven = rounds((rank) => [['solve', rank === 2 ? 16 : 10]]);
    const against = (length) =>
      sentences(
        compare(
          uneven,
          rounds(() => [['solve', length]]),
        ),
      );
    expect(against(11)).toEqual(['B moves work in solve away from rank 2']);
    expect(against(10.2)).toEqual(['B spends less time in solve on rank 2']);
  });

  test.each([
    [1100, 'computation'],
    [9000, 'delay'],
  ])('among calls that are all 30%% longer, one that is %i µs longer still is a %s', (by, kind) => {
    const work = (rank, iteration) => [['solve', rank === 2 && iteration === 9 ? 1000 + by : 1300]];
    const { causes } = compare(chain(), chain({ work }));
    expect(causes.some((cause) => cause.kind === 'delay')).toBe(kind === 'delay');
  });

  describe('spikes', () => {
    /** `lengths` are added in one iteration each, on changing ranks or on the given one. */
    const made = (side, lengths, onRank) =>
      rounds(
        (rank, iteration) => {
          const at = (iteration - side) / 2;
          return [['solve', 10 + (rank === (onRank ?? at % 6) ? (lengths[at] ?? 0) : 0)]];
        },
        { iterations: 60 },
      );
    const named = (inA, inB, ranks = []) =>
      compare(made(0, inA, ranks[0]), made(1, inB, ranks[1]))
        .causes.map(({ kind }) => kind)
        .filter((kind) => kind !== 'rest');
    const spikes = (count) => Array(count).fill(30);

    test('they are noise from two in each run', () => {
      expect(named(spikes(1), spikes(2))).toEqual(['delay', 'delay', 'delay']);
      expect(named(spikes(2), spikes(6))).toEqual([]);
    });

    test('a delay stands out from three times their size', () => {
      expect(named(spikes(4), [...spikes(4), 85])).toEqual([]);
      expect(named(spikes(4), [...spikes(4), 95])).toEqual(['delay']);
    });

    test('they are a cause if one run has far more', () => {
      expect(named(spikes(2), spikes(13))).toEqual([]);
      expect(named(spikes(2), spikes(15))).toHaveLength(1);
    });

    test('they are a cause if they keep to one rank', () => {
      expect(named(spikes(6), spikes(12))).toEqual([]);
      expect(named(spikes(6), spikes(12), [1, 4])).toHaveLength(1);
    });
  });

  test.each([
    [
      [40, 135],
      [400, 450],
      [1, 1 / 3],
    ],
    [
      [120, 45],
      [400, 450],
      [1 / 3, 1],
    ],
    [
      [40, 64],
      [400, 450],
      [1, 1],
    ],
    [
      [40, 120],
      [400, 1200],
      [1, 1],
    ],
  ])('%j iterations with %j calls count %j each', (counts, calls, units) => {
    const pairing = { pairedCalls: calls.map((count) => Float64Array.of(count)), ranks: [[0, 0]] };
    expect(iterationUnits(counts, pairing)).toEqual(units.map((unit) => expect.closeTo(unit)));
  });

  test('a barrier that is gone is named, though every function is as long as before', () => {
    const made = (between) =>
      rounds((rank) => [['first', rank < 3 ? 10 : 2], ...between, ['second', rank < 3 ? 2 : 10]]);
    const result = compare(made(['barrier']), made([]));
    expect(sentences(result)).toEqual(['B waits less in MPI_Barrier for the same work']);
    expect(kinds(result)).toEqual(['calls']);
  });

  test('a reduction that is made less often does not pull the matching ahead', () => {
    const made = (every) =>
      run(
        (mpi) =>
          mpi.iterate((iteration) => {
            mpi.compute(iteration % 6 === mpi.rank ? 0.02 : 0.01, 'smooth');
            if (iteration % every === every - 1) mpi.allreduce(8);
          }),
        { iterations: 60 },
      );
    const result = compare(made(1), made(6));
    expect(result.causes[0]).toMatchObject({ kind: 'waiting', region: 'MPI_Allreduce' });
    expect(result.regions.find(({ name }) => name === 'smooth').unpaired).toEqual([0, 0]);
    expect(kinds(result)).toEqual(['calls']);
  });

  test('a function stands in for another only if it takes a good part of its time', () => {
    const made = (name, length) => rounds(() => [['solve', 30], 'barrier', [name, length]]);
    const against = (length) => sentences(compare(made('slow', 20), made('fast', length)));
    expect(against(4)).toEqual(['B spends less time in slow (fast in B)']);
    expect(against(1)).toEqual(['Only A calls slow', 'Only B calls fast']);
  });

  test('a change of 3% in every iteration is found under noise of 5%', () => {
    const made = (length, seed) => rounds(() => [['solve', length]], { ranks: 16, iterations: 60, noise: '5%', seed });
    expect(compare(made(10, 1), made(10.3, 2)).causes[0]).toMatchObject({ region: 'solve', ranks: null });
  });
});

describe('structure', () => {
  test.each([
    [{ periodic: true }, 'partners', /A is a chain and B is a ring/],
    [{ message: '9500' }, 'messageSize', /8 KiB in A and 9.28 KiB in B/],
    [{ iterations: 26 }, 'iterations', /20 iterations and B 26/],
    [{ ranks: 9 }, 'ranks', /6 ranks and B 9/],
  ])('%j differs in %s', (settings, kind, message) => {
    const { structure } = compare(run('halo'), run('halo', settings));
    expect(structure.find((change) => change.kind === kind).message).toMatch(message);
  });

  test('slightly larger messages are the same structure', () => {
    expect(kinds(compare(run('halo'), run('halo', { message: '8800' })))).toEqual([]);
  });

  test('sends that wait in one run only are a protocol', () => {
    const skeleton = (mpi) =>
      mpi.iterate(() => {
        mpi.compute(mpi.rank === 0 ? 0.001 : 0.002, 'solve');
        if (mpi.rank === 0) mpi.send(1, 4096);
        else mpi.recv(0);
      });
    const [eager, rendezvous] = ['64KiB', '1KiB'].map((eagerLimit) => run(skeleton, { ranks: 2, eagerLimit }));
    expect(compare(eager, rendezvous).structure).toEqual([
      { kind: 'protocol', message: expect.stringMatching(/^In B/) },
    ]);
  });

  test('runs are related from half of their names, and not below', () => {
    const made = (...names) => rounds(() => names.map((name, at) => [name, at < 2 ? 1 : 10]));
    const a = made('read', 'check', 'solve', 'write');
    const serial = (...names) =>
      makeTrace([(r) => names.map((name, at) => r.call(name, at * at * 100, (at + 1) ** 2 * 100))]);
    const b = serial('read', 'check', 'solve', 'write');
    expect(compare(b, serial('read', 'check', 'mix', 'store')).related).toBe(true);
    expect(compare(b, serial('read', 'test', 'mix', 'store'))).toMatchObject({
      related: false,
      causes: [],
      matched: [0, 0],
      firstDivergence: null,
    });
    expect(compare(a, run('halo')).related).toBe(false);
    expect(compare(a, made('a', 'b', 'c', 'd')).related).toBe(true);
  });

  test('a part of a run is compared with the ranks of the same numbers', () => {
    const rank = (length) => (r) => r.call('solve', 0, length);
    const part = makeTrace([rank(300), rank(900)]);
    numberRanks(part.definitions, [2, 3]);
    const whole = makeTrace([100, 200, 300, 400].map(rank));
    expect(compare(whole, part).divergences).toMatchObject([{ rank: 3, excess: 500, location: [3, 1] }]);
  });
});

test('the timeline’s tiles say which calls of B are longer and which shorter', () => {
  const work = (rank, iteration) => delayed(rank, 3, [0, 1000, -500][rank] ?? 0)(rank, iteration);
  const traces = [chain({ ranks: 3 }), chain({ ranks: 3, work })];
  const width = summaryTileWidth(traces[1].manifest.plans[0]);
  const at = (location, time) => {
    const block = traces[1].manifest.plans.findLastIndex(({ firstLocation }) => firstLocation <= location);
    const member = location - traces[1].manifest.plans[block].firstLocation;
    return runTask(twinShares, traces, { block, level: 4, x: 0 })[member * width + (time >> 4)];
  };
  expect([0, 1, 2].map((location) => at(location, 3300))).toEqual([SAME_LENGTH, 255, 1]);
  expect(at(1, 1500)).toBe(SAME_LENGTH);
});

describe.skipIf(sharedIsMissing)('recorded runs', () => {
  const fixed = sharedIsMissing ? [] : readdirSync(inPairs()).filter((name) => !/^control|\./.test(name));

  test.each(fixed)('the first cause of %s is its fix', async (name) => {
    const truth = JSON.parse(readFileSync(inPairs(name, 'truth.json'), 'utf8'));
    const { causes, mainSeconds } = compare(
      await openTrace(inPairs(name, 'before')),
      await openTrace(inPairs(name, 'after')),
    );
    expect(truth.functions).toContain(causes[0].region);
    if (truth.ranks.length > 0) expect(causes[0].ranks).toEqual(truth.ranks);
    expect(sumOf(causes, ({ seconds }) => seconds)).toBeCloseTo(mainSeconds[1] - mainSeconds[0], 9);
  });

  const compareRecorded = async (...names) =>
    compare(...(await Promise.all(names.map((name) => openTrace(recorded(name))))));

  test('a simulated ring has the iterations of the measured chain, and differs where its wave comes round', async () => {
    const result = await compareRecorded('scorep-a-chain-eager', 'discostic-a-halo');
    expect(result.iterations).toEqual([30, 30]);
    expect(kinds(result)).toContain('partners');
    const { seconds, rank } = result.map.errors.duration;
    expect(new Set(rank.filter((_, cell) => Math.abs(seconds[cell]) > 0.01))).toEqual(new Set([14, 15]));
  });

  test('a reduction that waits in only one run is a divergence', async () => {
    const { divergences } = await compareRecorded('scorep-h-collectives', 'smpi-h-collectives/trace.paje');
    expect(divergences.map(({ region }) => region)).toEqual(Array(10).fill('MPI_Reduce'));
  });

  test('a trace takes as long as its own profile', async () => {
    const { mainSeconds } = await compareRecorded('scaling/p16.r1/traces.otf2', 'scaling/p16.r1/profile.cubex');
    expect(mainSeconds[1]).toBeCloseTo(mainSeconds[0], 4);
    expect(mainSeconds[1]).toBeCloseTo(0.284, 2);
  });
});
