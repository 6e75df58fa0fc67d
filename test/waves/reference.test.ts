import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { iterationsLayer } from '../../src/shared/analysis/iterations/iterations-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waveQueries } from '../../src/shared/query/waves';
import { makeOtf2, openTrace } from '../support/open-trace';
import { publicTrace, recorded, sharedIsMissing } from '../support/shared-files';

const reportOf = (trace) => new Analysis(trace).query(waveQueries.waveReport, {});
const reportOn = async (name) => reportOf(await openTrace(recorded(name)));
const isNear = (value, expected) => Math.abs(value / expected - 1) <= 0.1;

/** What each program was made to do: origin, ranks or hops per second, waiting for messages in seconds, ending. */
const designed = {
  'a-chain-eager': [[5, 99, 0.75, 'boundary']],
  'a2-chain-blocking-recv': [[5, 99, 0.75, 'boundary']],
  'b-ring-rendezvous': [[5, 99, 0.75, 'collision']],
  'b2-ring-rendezvous-oneway': [[5, 97, 0.75, 'collision']],
  'c-unidirectional': [[5, 99, 0.5, 'boundary']],
  'e-collision': [
    [3, 98, 0.51, 'boundary'],
    [12, 98, 0.21, 'collision'],
  ],
  'f-control': [],
  'g-stencil2d': [[5, 98, 0.95, 'boundary']],
  'j-sweep': [],
  'l-hybrid': [[1, 50, 0.135, 'boundary']],
};
const cases = [
  ...Object.entries(designed).flatMap(([name, waves]) =>
    ['scorep', 'eztrace'].map((tracer) => [`${tracer}-${name}`, waves]),
  ),
  ['scorep-d-distance2', [[5, 194, 0.75, 'boundary']]],
  ['derived-a-clock-skew', designed['a-chain-eager']],
];

describe.skipIf(sharedIsMissing)('recorded runs', () => {
  test.each(cases)('%s', async (name, expected) => {
    const { unavailable, waves } = await reportOn(name);
    expect(unavailable).toBeNull();
    expect(waves).toMatchObject(
      expected.map(([originRank, , , ending]) => ({ originRank, ending, originRegion: 'injected_delay' })),
    );
    for (const [index, [, speed, waiting]] of expected.entries()) {
      expect(waves[index].ranksPerSecond ?? waves[index].hopsPerSecond).toSatisfy((value) => isNear(value, speed));
      expect(waves[index].waiting).toSatisfy((value) => isNear(value, waiting));
    }
  });

  test('a rendezvous wave also runs against the messages', async () => {
    expect((await reportOn('scorep-b2-ring-rendezvous-oneway')).waves[0].ranksReachedBackwards).toBe(7);
  });

  test('a stall inside MPI starts a wave too', async () => {
    const { waves } = await reportOn('scorep-c2-unidirectional-1k');
    expect(waves).toMatchObject([{ originRank: 5 }, { originRank: 3, originRegion: 'MPI_Waitall', ranksReached: 3 }]);
  });

  test.each([
    ['scorep-j-sweep', 'pipeline'],
    ['scorep-q-mpmd', 'imbalance'],
    ['scorep-f-control', 'noise'],
  ])('most waiting in %s is %s', async (name, kind) => {
    const { waiting } = await reportOn(name);
    expect(waiting[kind] / Object.values(waiting).reduce((a, b) => a + b)).toBeGreaterThan(0.8);
  });

  test('all ranks of scorep-lammps count their iterations alike', async () => {
    const { first } = new Analysis(await openTrace(recorded('scorep-lammps'))).layer(iterationsLayer);
    expect(new Set(first.subarray(1).map((end, rank) => end - first[rank])).size).toBe(1);
  });

  test.each(['scorep-lammps', 'scorep-lammps-2rank'])('%s has about 250 steps and no wave', async (name) => {
    const analysis = new Analysis(await openTrace(recorded(name)));
    expect(Math.abs(analysis.query(waveQueries.iterationReport, {}).count - 250)).toBeLessThan(5);
    expect(analysis.query(waveQueries.waveReport, {}).waves).toEqual([]);
  });

  test("EPOCH's ten long computations are its iterations, not the bursts of exchanges between them", async () => {
    const analysis = new Analysis(await openTrace(publicTrace('paraver/pypop-epoch-mpi/epoch_16proc.prv.gz')));
    expect(analysis.query(waveQueries.iterationReport, {}).count).toBe(10);
    expect(analysis.query(waveQueries.waveReport, {}).waves).toEqual([]);
  });

  test("other people's traces show no wave", async () => {
    for (const name of readdirSync(publicTrace('otf2')).filter((name) => !name.endsWith('-nodefs')))
      expect(reportOf(await openTrace(publicTrace(`otf2/${name}`))).waves, name).toEqual([]);
  }, 60_000);
});

describe.skipIf(sharedIsMissing)('generated runs with 5% noise', () => {
  test.each([
    ['on a chain', '--ranks 32 --iterations 30'],
    ['on a torus', '--ranks 36 --torus 6 --iterations 24'],
    ['two iterations before an Allreduce', '--ranks 32 --iterations 24 --allreduce 13'],
  ])(
    'a delay of three iterations %s is found, with its speed within 10%',
    async (_, shape) => {
      let found = 0;
      for (let seed = 1; seed <= 50; seed++) {
        const rank = (7 * seed) % 32;
        const { trace, truth } = await makeOtf2(
          `${shape} --kernels 1 --noise 0.05 --seed ${seed} --delay ${rank}:10:3000000`,
        );
        const [wave, ...others] = reportOf(trace).waves;
        if (wave?.originRank === rank && others.length === 0 && isNear(wave.hopsPerSecond, truth.waveHopsPerSecond))
          found++;
      }
      expect(found).toBeGreaterThanOrEqual(49);
    },
    60_000,
  );

  test('512 ranks and 600 iterations without a delay have no wave', async () => {
    const { trace } = await makeOtf2('--ranks 512 --iterations 600 --kernels 1 --noise 0.05');
    expect(reportOf(trace)).toMatchObject({ waves: [], disturbances: [] });
  }, 60_000);
});
