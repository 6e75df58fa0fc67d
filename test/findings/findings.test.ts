import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { findingsLayer } from '../../src/shared/findings/diagnosis/findings-layer';
import { isMadeUpFor } from '../../src/shared/findings/evidence/made-up-for';
import { makeTrace } from '../support/made-trace';
import { makeOtf2, openTrace } from '../support/open-trace';
import { publicTrace, recorded, sharedIsMissing } from '../support/shared-files';
import { halo } from '../waves/halo';

const findingsOf = (trace) => new Analysis(trace).layer(findingsLayer);
const aboutRun = (trace) => findingsOf(trace).filter(({ section }) => section === 'run');
const ofRecording = async (name) => aboutRun(await openTrace(recorded(name)));
const made = (ranks) => makeTrace(ranks, { ticksPerSecond: 1000 });
const kinds = (findings) => findings.map(({ kind }) => kind);

describe('made traces', () => {
  test('the order of messages is no finding where MPI_Waitall takes them all', () => {
    expect(kinds(aboutRun(halo({ iterations: 4, delays: [[5, 1, 500]] })))).toEqual(['serialWork']);
  });

  test('where ranks poll, a delay sends out a wave as it does where they block', () => {
    expect(aboutRun(halo({ delays: [[5, 2, 50]], polls: () => true }))).toMatchObject([
      { kind: 'wave', cost: 0.75, subject: { rank: 5, excess: 0.05 } },
    ]);
  });

  test('a brief MPI_Sendrecv without messages casts no doubt on long sends', () => {
    const rank = (peer) => (r) => {
      r.call('MPI_Sendrecv', 0, 1);
      r.send(1, 100, peer);
      r.receive(100, 101, peer);
    };
    expect(aboutRun(makeTrace([rank(1), rank(0)]))).toMatchObject([
      { kind: 'runtimeCalls', message: expect.stringMatching(/^Apart from waiting.*in MPI_Send\./) },
    ]);
  });

  test('many small kernels are one cause, named by their caller', () => {
    const rank = (length) => (r) => {
      r.call('solver', 0, 40 * length, () => {
        for (let k = 0; k < 40; k++) r.call(`kernel_${k}`, k * length, (k + 1) * length);
      });
      r.collective('barrier', 40 * length, 121);
    };
    expect(aboutRun(made([rank(1), rank(3), rank(1)]))).toMatchObject([
      { kind: 'imbalance', cost: expect.closeTo(0.16), subject: { rank: 1, region: 'solver' } },
    ]);
  });

  test('many outermost functions are not taken for the untraced code between them', () => {
    const rank = (length) => (r) => {
      for (let k = 0; k < 40; k++) r.call(`kernel_${k}`, k * length, (k + 0.9) * length);
      r.collective('barrier', 40 * length, 1201);
    };
    expect(aboutRun(made([rank(10), rank(30)]))[0].title).toBe('Load imbalance in many functions');
  });

  test('waiting caused by MPI_Init is start-up, and tops no list', () => {
    const rank = (ready) => (r) => [
      r.call('MPI_Init', 0, ready),
      r.collective('barrier', ready, 900),
      r.call('f', 900, 1000),
      r.call('MPI_Finalize', 1000, 1001),
    ];
    expect(kinds(findingsOf(made([rank(100), rank(899)])))).toEqual(['healthy', 'startup']);
  });

  test('ranks that only meet in MPI_Finalize are not healthy', () => {
    const rank = (end) => (r) => [r.call('f', 0, end), r.call('MPI_Finalize', end, 101)];
    expect(findingsOf(made([rank(80), rank(100)]))).toMatchObject([
      { kind: 'imbalance', subject: { ranks: [1], region: 'f' }, saving: { seconds: expect.closeTo(0.01) } },
      { kind: 'shutdown', cost: 0.02, subject: { rank: 1 } },
    ]);
  });

  test.each([
    [54, 2],
    [56, null],
  ])('the last rank in MPI_Finalize, which waits until %i, is blamed as rank %s', (sent, rank) => {
    const end = (r, from) => r.call('MPI_Finalize', from, 101);
    const trace = made([
      (r) => [r.call('f', 0, 10), end(r, 10)],
      (r) => [r.call('f', 0, sent), r.send(sent, sent, 2), end(r, sent)],
      (r) => [r.receive(0, sent, 1), r.call('g', sent, 100), end(r, 100)],
    ]);
    expect(findingsOf(trace).find(({ kind }) => kind === 'shutdown').subject.rank).toBe(rank);
  });

  test('without any call that could wait, the time between calls is not taken for uneven work', () => {
    const process = (end) => (r) => [r.call('paint', 0, 1), r.call('paint', end - 1, end)];
    expect(aboutRun(made([process(1000), process(200)]))).toMatchObject([
      { kind: 'inefficiency', message: expect.not.stringContaining('spread unevenly') },
    ]);
  });

  test.each([
    [6, true],
    [4, false],
  ])('a deviation of 10 ticks, of which the next function takes back %i, is made up for: %s', (back, expected) => {
    const site = (round, by) => [{ round, mean: 20, ticks: Float64Array.of(20 - by, 20 + by) }];
    const [code, all] = [[site(0, 10)], [site(0, 10), site(1, -back)]];
    expect(isMadeUpFor(code, all, Int32Array.of(1, 1))).toBe(expected);
    expect(isMadeUpFor(code, all, Int32Array.of(0, 1))).toBe(false);
  });

  test('caveats come before conclusions', () => {
    const findings = findingsOf(made([(r) => [r.call('f', 0, 99), r.send(99, 100, 1)], (r) => r.call('f', 0, 100)]));
    expect(findings.map(({ title }) => title)).toEqual([
      'Unmatched messages',
      'The trace cannot show whether this run is healthy',
    ]);
  });

  test('a serial run and an empty one say that there is nothing to judge', () => {
    expect(findingsOf(made([(r) => r.call('f', 0, 5)]))).toMatchObject([
      { kind: 'serialRun', subject: { region: 'f' } },
    ]);
    expect(kinds(findingsOf(made([() => {}])))).toEqual(['serialRun']);
  });
});

describe.skipIf(sharedIsMissing)('recorded runs', () => {
  test.each(['scorep-a-chain-eager', 'eztrace-a-chain-eager', 'derived-a-clock-skew', 'scorep-c-unidirectional'])(
    '%s has one finding: the delay of rank 5',
    async (name) => {
      const findings = await ofRecording(name);
      expect(findings).toMatchObject([
        {
          kind: 'wave',
          cost: expect.closeTo(0.75, 1.7),
          subject: { rank: 5, region: 'injected_delay', excess: expect.closeTo(0.05, 2.7) },
          evidence: { wave: 0 },
        },
      ]);
      expect(findings[0].message).toMatch(
        /^Rank 5 spent 50(\.\d)? ms extra in injected_delay( \(work\.c:20\))?\. .* 7\d\d ms in all/,
      );
    },
  );

  test.each([
    ['scorep-f-control', ['healthy']],
    ['eztrace-f-control', ['healthy']],
    ['scorep-e-collision', ['wave', 'wave']],
    ['scorep-j-sweep', ['pipeline']],
    ['scorep-l-hybrid', ['wave', 'imbalance']],
    ['scorep-o-omp-locks', ['contention', 'contention', 'serialCode', 'imbalance']],
    ['scorep-p-omp-tasks', ['tasks', 'tasks']],
  ])('%s gives %j', async (name, expected) => {
    expect(kinds(await ofRecording(name))).toEqual(expected);
  });

  test('the coupled run is held up by the atmosphere', async () => {
    expect((await ofRecording('scorep-q-mpmd')).map(({ title }) => title)).toEqual([
      'The group that runs atmosphere_dynamics › compute has too few ranks',
      'Load imbalance in atmosphere_physics › compute',
    ]);
  });

  test('a ping-pong is no exchange in the wrong order', async () => {
    const found = kinds(aboutRun(await openTrace(publicTrace('otf2/pipit-pingpong'))));
    expect(found[0]).toBe('runtimeCalls');
    expect(found).not.toContain('lateReceiver');
  });

  test('noise is told from imbalance', async () => {
    const { trace } = await makeOtf2('--ranks 32 --iterations 100 --noise 0.1');
    expect(kinds(aboutRun(trace))).toEqual(['noise']);
  });

  test('the noise that waves pass through is not called imbalance', async () => {
    const { trace } = await makeOtf2(
      '--ranks 400 --torus 20 --iterations 50 --kernels 1 --noise 0.02 --delay 210:5:9000000 --delay 30:8:4000000 --allreduce 30',
    );
    expect(kinds(aboutRun(trace)).filter((kind) => kind !== 'noise')).toEqual(['wave', 'wave']);
  });

  test.each([
    '--ranks 64 --iterations 60 --kernels 1 --distance 4 --noise 0.15 --allreduce 10',
    '--ranks 128 --iterations 40 --noise 0.3 --seed 3',
    '--ranks 12 --iterations 30 --kernels 1 --noise 0.3',
  ])('pure noise is one finding, and nothing else is proposed: %s', async (options) => {
    const { trace } = await makeOtf2(options);
    expect(aboutRun(trace)).toMatchObject([{ kind: 'noise', subject: { region: 'compute' }, symptoms: [] }]);
  });

  test('without its noise, a run would take the median time in each iteration', async () => {
    const { trace, truth } = await makeOtf2('--ranks 128 --iterations 50 --kernels 2 --noise 0.2 --allreduce 25');
    const calm = 50e-3 * (1 + 0.2 * Math.LN2);
    const [found, ...others] = aboutRun(trace);
    expect(others).toEqual([]);
    expect(Math.abs(found.saving.share - (1 - calm / truth.seconds.duration))).toBeLessThan(0.03);
  });

  test('many waves are summed up, so that the list stays short', async () => {
    const delays = Array.from({ length: 8 }, (_, index) => `--delay ${index * 4}:${20 + index * 60}:4000000`);
    const { trace } = await makeOtf2(`--ranks 32 --iterations 520 ${delays.join(' ')}`);
    expect(aboutRun(trace).map(({ title }) => title)).toEqual(['8 scattered idle waves']);
  });
});

test.skipIf(sharedIsMissing)(
  "StarPU's costliest function is a task, and not the state in which tasks run",
  async () => {
    const [{ message, subject }] = aboutRun(await openTrace(publicTrace('paje/pajeng/native_sample.trace')));
    expect(subject.region).toBe('chol_model_22');
    expect(message).toContain('with 126 s, or 79% of all thread time');
  },
);
