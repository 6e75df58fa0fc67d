import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { phasesLayer } from '../../src/shared/analysis/efficiency/phases';
import { defineQuery } from '../../src/shared/analysis/layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { sumOf } from '../../src/shared/base/lists';
import { queries } from '../../src/shared/query/registry/queries';
import { defaultMachine, withNetwork } from '../../src/shared/simulation/machine';
import { replayNeeds } from '../../src/shared/simulation/replay/measured-run';
import { Replay } from '../../src/shared/simulation/replay/replay';
import { replayedTrace } from '../../src/shared/simulation/replay/replayed-trace';
import { makeTrace } from '../support/made-trace';
import { makeOtf2, openTrace } from '../support/open-trace';
import { seededRandom } from '../support/random';
import { publicTrace, recorded, sharedIsMissing } from '../support/shared-files';
import { analysisOf, callsOf as callsOfFunction, secondsOf, simulate } from './simulated';

const replay = (analysis, scenario = {}) => analysis.query(queries.replay, scenario);
const asTrace = defineQuery({
  needs: replayNeeds,
  run: (input, scenario) => replayedTrace(new Replay(input, scenario)),
});
const within = (share, actual, expected) => expect(Math.abs(actual / expected - 1)).toBeLessThanOrEqual(share);

it('splits communication efficiency into serialisation and transfer', () => {
  const rank = (first, second) => (r) => {
    r.call('work', 0, first);
    r.collective('barrier', first, 8);
    r.call('work', 8, 8 + second);
  };
  const { idealSeconds, serialisation, transfer } = new Analysis(makeTrace([rank(2, 4), rank(6, 2)])).query(
    queries.replayedEfficiency,
    {},
  );
  expect([idealSeconds, serialisation]).toEqual([10, 0.8]);
  expect(transfer).toBeCloseTo(0.8333, 4);
});

it('takes busy polling for waiting, but not polling between pieces of work', () => {
  const secondsWith = (between) => {
    const sender = (r) => {
      r.call('slow', 0, 1000);
      r.send(1000, 1001, 1);
    };
    const receiver = (r) => {
      r.irecv(0, 1, 7);
      for (let time = 1; time < 1000; time += 5) {
        r.call('MPI_Test', time, time + 1);
        if (between) r.call(between, time + 1, time + 5);
      }
      r.call('MPI_Test', 1001, 1002, () => r.builder.at(1002).operations.receive(0, 0, 0, 7));
    };
    const analysis = new Analysis(makeTrace([sender, receiver], { ticksPerSecond: 1e6 }));
    return replay(analysis, { scale: [{ region: 'slow', factor: 0.5 }] }).seconds;
  };
  expect([secondsWith(null), secondsWith('work')]).toEqual([502e-6, 1002e-6]);
});

it('gets through wrongly matched messages, and says so', () => {
  const rank = (peer) => (r) => {
    r.receive(0, 5, peer);
    r.send(6, 7, peer);
  };
  expect(replay(new Analysis(makeTrace([rank(1), rank(0)]), { clockCorrection: false })).warnings).toEqual([
    expect.stringContaining('1 dependency that formed a circle'),
  ]);
});

describe('a replay of a simulated run', () => {
  const base = { ranks: 12, iterations: 20, work: '1ms', latency: '100us', bandwidth: '1GB/s', allreduce: 5 };
  const measure = (settings) => analysisOf(simulate('halo', { ...base, ...settings }).toTrace());

  it.each(['8KiB', '1MiB'])('predicts another network for messages of %s', (message) => {
    const network = withNetwork(defaultMachine, { latency: 300e-6, bandwidth: 0.5e9 });
    const settings = { message, noise: '10%' };
    within(
      1e-5,
      replay(measure(settings), { network }).seconds,
      secondsOf('halo', { ...base, ...settings, latency: '300us', bandwidth: '0.5GB/s' }),
    );
  });

  it('recovers latency, bandwidth and the eager limit', () => {
    const skeleton = (mpi) =>
      mpi.iterate((iteration) => {
        mpi.compute(0.01 * mpi.random());
        if (mpi.rank === iteration % 2) mpi.send(1 - mpi.rank, 1000 * 2 ** (iteration % 11));
        else mpi.recv(1 - mpi.rank);
      });
    const { eagerLimit, links } = replay(
      analysisOf(simulate(skeleton, { ranks: 2, iterations: 400, latency: '20us', bandwidth: '2GB/s' }).toTrace()),
    ).fitted;
    expect(eagerLimit).toBe(65535);
    expect(links.map(({ protocol }) => protocol)).toEqual(['eager', 'rendezvous']);
    for (const { latency, bandwidth } of links) {
      within(0.01, latency, 20e-6);
      within(0.01, bandwidth, 2e9);
    }
  });

  it('adds and removes a delay', () => {
    const [calm, delayed] = [measure({}), measure({ delay: '3:6:7ms' })];
    within(
      1e-6,
      replay(calm, { addDelays: [{ rank: 3, at: 0.009, seconds: 0.007 }] }).seconds,
      replay(delayed).measuredSeconds,
    );
    within(
      1e-6,
      replay(delayed, { removeDelays: delayed.query(queries.foundDelays, {}) }).seconds,
      replay(calm).measuredSeconds,
    );
    expect(() => replay(calm, { addDelays: [{ rank: 3, at: 9, seconds: 1 }] })).toThrow(
      'lies outside the replayed part',
    );
  });

  it('adds and removes noise', () => {
    const long = { iterations: 400 };
    const noisy = measure({ ...long, noise: '20%' });
    within(
      0.02,
      replay(measure(long), { addNoise: { share: 0.2, shape: 'exponential', seed: 3 } }).seconds,
      replay(noisy).measuredSeconds,
    );
    within(0.02, replay(noisy, { removeNoise: true }).seconds, secondsOf('halo', { ...base, ...long, work: '1.2ms' }));
  });

  it('shares bandwidth anew in memory-bound code, where noise can help', () => {
    const settings = { ranks: 40, iterations: 150, periodic: true, message: '5MB', bandwidth: '3GB/s' };
    const delayed = analysisOf(simulate('triad', { ...settings, delay: '5:4:50ms' }).toTrace());
    const calm = analysisOf(simulate('triad', settings).toTrace());
    const memoryBound = { region: 'triad', saturatingCores: 53.2 / 16.4 };
    const calmSeconds = replay(calm).measuredSeconds;
    within(0.002, replay(delayed, { memoryBound }).seconds, replay(delayed).measuredSeconds);
    within(
      0.002,
      replay(delayed, { memoryBound, scale: [{ region: 'injected_delay', factor: 0 }] }).seconds,
      calmSeconds,
    );
    const addNoise = { share: 0.2, shape: 'exponential', seed: 1 };
    expect(replay(calm, { addNoise }).seconds).toBeGreaterThan(1.1 * calmSeconds);
    const helped = replay(calm, { addNoise, memoryBound }).seconds;
    expect(helped).toBeLessThan(calmSeconds);
    within(0.005, helped, secondsOf('triad', { ...settings, noise: '20%' }));
  });

  it('shares work that only some ranks do, and loses none of it', () => {
    for (let seed = 0; seed < 10; seed++) {
      const random = seededRandom(seed);
      const ranks = 2 + random.below(6);
      const loads = Array.from({ length: 8 }, () => Array.from({ length: ranks }, () => random.below(3) * random()));
      const skeleton = (mpi) =>
        mpi.iterate((at) => [loads[at][mpi.rank] > 0 && mpi.compute(loads[at][mpi.rank], 'extra'), mpi.barrier()]);
      const analysis = analysisOf(simulate(skeleton, { ranks, iterations: loads.length }).toTrace());
      expect(replay(analysis, { balance: 'extra' }).seconds).toBeCloseTo(sumOf(loads.flat()) / ranks, 3);
    }
  });

  it('balances steady and changing imbalances', () => {
    const skeleton = (mpi) =>
      mpi.iterate((iteration) => {
        mpi.compute(mpi.rank === iteration % 2 ? 3 : 1, 'first');
        mpi.barrier();
        mpi.compute(mpi.rank === 0 ? 1 : 3, 'second');
        mpi.barrier();
      });
    const analysis = analysisOf(simulate(skeleton, { ranks: 2, iterations: 10 }).toTrace());
    expect(replay(analysis, { balance: true }).seconds).toBeCloseTo(40, 3);
    expect(replay(analysis, { balance: 'first' }).seconds).toBeCloseTo(50, 3);
    expect(() => replay(analysis, { balance: 'third' })).toThrow('no function named "third"');
  });
});

describe.skipIf(sharedIsMissing)('measured runs', () => {
  const open = async (name) => new Analysis(await openTrace(recorded(name)));
  const made = async (options) => new Analysis((await makeOtf2(options)).trace);
  // The killed runs of case k left no trace to open.
  const cases = sharedIsMissing
    ? []
    : readdirSync(recorded('.')).filter((name) => /^scorep-([a-jl-r]2?-|lammps-2rank)/.test(name));

  it.each(cases)('%s replays to its runtime, and to a trace with the same calls', async (name) => {
    const measured = await open(name);
    const { seconds, measuredSeconds } = replay(measured);
    within(0.02, seconds, measuredSeconds);

    const callsOf = (analysis) =>
      Object.fromEntries(analysis.query(queries.functionProfile, {}).map(({ name, calls }) => [name, calls]));
    for (const scenario of [{}, { network: 'ideal', balance: true }]) {
      const replayed = analysisOf(measured.query(asTrace, scenario));
      expect(callsOf(replayed)).toEqual(callsOf(measured));
      expect(replayed.query(queries.info, {}).messages).toBe(measured.query(queries.info, {}).messages);
      expect(replayed.trace.clock === null).toBe(true);
      const end = replayed.trace.seconds(replayed.trace.extent.whole.to);
      const lastEntry = Math.max(...callsOfFunction(replayed.trace, 'MPI_Finalize').map(([call]) => call?.from ?? end));
      const start = measured.trace.seconds(measured.layer(phasesLayer).main.from);
      within(1e-6, lastEntry - start, replay(measured, scenario).seconds);
    }
  });

  it.each([
    [1_000_000, '--noise 0.1 --allreduce 7'],
    [4000, ''],
    [6000, '--noise 0.1 --ranks 64 --torus 8 --allreduce 3'],
  ])('predicts half of %i ns of work %s', async (work, options) => {
    const [whole, half] = [await made(`--work ${work} ${options}`), await made(`--work ${work / 2} ${options}`)];
    within(0.001, replay(whole).seconds, replay(whole).measuredSeconds);
    within(0.02, replay(whole, { scale: [{ region: 'compute', factor: 0.5 }] }).seconds, replay(half).measuredSeconds);
  });

  it.each([
    ['scorep-a-chain-eager', 0.05, 0.02],
    ['scorep-l-hybrid', 0.045, 0.02],
    ['eztrace-b2-ring-rendezvous-oneway', 0.05, 0.05],
    ['scorep-h-collectives', 0.15, 0.02],
  ])('knows what the first finding of %s costs', async (name, seconds, share) => {
    const findings = (await open(name)).query(queries.replayedFindings, {});
    within(share, findings.find(({ saving }) => saving).saving.seconds, seconds);
  });

  it.each([1, 2, 4, 8, 16])(
    'gives the published factors of EPOCH on %i ranks',
    async (ranks) => {
      const folder = publicTrace('paraver/pypop-epoch-mpi');
      const rows = readFileSync(`${folder}/modelfactors.csv`, 'utf8')
        .split('\n')
        .map((line) => line.split(';'));
      const published = (label) => rows.find(([first]) => first === label)[rows[0].indexOf(String(ranks))] / 100;
      const found = new Analysis(await openTrace(`${folder}/epoch_${ranks}proc.prv.gz`)).query(
        queries.replayedEfficiency,
        {},
      );
      expect(Math.abs(found.serialisation - published('Serialization efficiency'))).toBeLessThan(0.005);
      expect(Math.abs(found.transfer - published('Transfer efficiency'))).toBeLessThan(0.005);
    },
    30_000,
  );
});

it('warns of a message without a partner, but not of a cancelled receive', () => {
  const warningsWith = (program) => replay(new Analysis(makeTrace([program, (r) => r.call('work', 0, 9)]))).warnings;
  const cancelling = (r) => {
    r.irecv(0, 1, 7);
    r.call('MPI_Wait', 2, 3, () => r.builder.operations.cancel(7));
  };
  expect(warningsWith(cancelling)).toEqual([]);
  expect(warningsWith((r) => r.send(0, 1, 1))).toEqual([expect.stringContaining('partners of 1 operation')]);
});
