import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { findingsLayer } from '../../src/shared/findings/diagnosis/findings-layer';
import { describeSaving } from '../../src/shared/findings/savings';
import { numbered } from '../../src/shared/trace/rank-numbers';
import { RecordKind } from '../../src/shared/trace/tables';
import { analysisOf, instant, simulate } from '../simulation/simulated';
import { makeTrace } from '../support/made-trace';

const aboutRun = (analysis) =>
  analysis.layer(findingsLayer).filter(({ section }) => section === 'run' || section === 'summary');
const ofTrace = (...parameters) => aboutRun(new Analysis(makeTrace(...parameters)));
/** Each of 20 iterations runs `step`, and ends with a reduction. */
const ofLoop = (step, settings = {}) =>
  aboutRun(
    analysisOf(
      simulate((mpi) => mpi.iterate((at) => [step(mpi, at), mpi.allreduce(8)]), {
        ranks: 8,
        iterations: 20,
        ...instant,
        ...settings,
      }).toTrace(),
    ),
  );
const kinds = (findings) => findings.map(({ kind }) => kind);

describe('fixes are tried', () => {
  test('one that gains less than 3% is no finding', () => {
    const withExtra = (extra) => kinds(ofLoop((mpi) => mpi.compute(mpi.rank === 3 ? 1 + extra : 1, 'solve')));
    expect([withExtra(0.03), withExtra(0.04)]).toEqual([['healthy'], ['imbalance']]);
  });

  test('differences that cancel before the ranks meet are no finding', () => {
    expect(
      kinds(ofLoop((mpi) => [mpi.compute(1 + (mpi.rank % 2), 'a'), mpi.compute(2 - (mpi.rank % 2), 'b')])),
    ).toEqual(['healthy']);
  });

  test('two faults are ranked by their gains, and summed up', () => {
    const findings = ofLoop(
      (mpi) => {
        mpi.compute(mpi.rank === 3 ? 2 : 1, 'solve');
        mpi.allreduce(8);
        if (mpi.rank === 0) mpi.compute(2, 'write');
      },
      { latency: '1us' },
    );
    expect(findings).toMatchObject([
      {
        kind: 'serialWork',
        subject: { ranks: [0], rank: 0, region: 'write' },
        saving: { share: expect.closeTo(1.75 / 4) },
      },
      { kind: 'imbalance', subject: { ranks: [3], region: 'solve' }, saving: { share: expect.closeTo(0.875 / 4) } },
      { kind: 'allFixes', section: 'summary', saving: { share: expect.closeTo(2.625 / 4) } },
    ]);
  });

  test('a fault that another hides says what it gains alone, and afterwards', () => {
    const [, hidden] = ofLoop((mpi) => [
      mpi.compute(mpi.rank === 1 ? 4 : 1, 'a'),
      mpi.compute(mpi.rank === 2 ? 3 : 1, 'b'),
    ]);
    expect(hidden.subject).toMatchObject({ region: 'b', ranks: [2] });
    expect(describeSaving(hidden.saving)).toMatch(
      /would take as long\. Once the other findings are fixed, it would gain 35 s\.$/,
    );
  });

  test('functions that are slow on the same ranks are one finding', () => {
    const findings = ofLoop((mpi) => [
      mpi.compute(mpi.rank < 2 ? 3 : 1, 'a'),
      mpi.compute(mpi.rank < 2 ? 2 : 1, 'b'),
      mpi.compute(1, 'c'),
    ]);
    expect(findings).toMatchObject([
      { kind: 'imbalance', subject: { ranks: [0, 1] }, message: expect.stringContaining('in a and b') },
    ]);
  });

  test('the symptoms of a barrier are folded into it', () => {
    expect(
      ofLoop((mpi) => [mpi.compute(1 + (mpi.rank % 2), 'a'), mpi.barrier(), mpi.compute(2 - (mpi.rank % 2), 'b')]),
    ).toMatchObject([{ kind: 'barrier', symptoms: ['Load imbalance in a', 'Load imbalance in b'] }]);
  });
});

describe('a slow node is told from more work', () => {
  const withFactors = (ofA, ofB, isSlow = (rank) => rank >= 6) =>
    ofLoop((mpi) => [mpi.compute(isSlow(mpi.rank) ? ofA : 1, 'a'), mpi.compute(isSlow(mpi.rank) ? ofB : 1, 'b')])[0]
      .kind;

  test('by one factor in all functions', () => {
    expect([withFactors(1.5, 1.4), withFactors(1.5, 1.2)]).toEqual(['slowNode', 'imbalance']);
  });

  test('by its size', () => {
    expect([withFactors(1.09, 1.09), withFactors(1.07, 1.07)]).toEqual(['slowNode', 'imbalance']);
  });

  test('by ranks that follow each other', () => {
    expect(withFactors(1.5, 1.5, (rank) => rank % 4 === 0)).toBe('imbalance');
  });

  test('or by three that lie at one distance', () => {
    const among = (ranks) => withFactors(1.5, 1.5, (rank) => ranks.includes(rank));
    expect([among([1, 4, 7]), among([1, 4, 6])]).toEqual(['slowNode', 'imbalance']);
  });

  test('also if it slows down halfway', () => {
    const step = (mpi, at) => ['a', 'b'].map((name) => mpi.compute(mpi.rank >= 6 && at >= 10 ? 2 : 1, name));
    expect(ofLoop(step)).toMatchObject([{ kind: 'slowNode', saving: { share: expect.closeTo(1 / 3) } }]);
  });
});

test('messages are too many and too small from six in a row, up to 4 KiB', () => {
  const step = (count, bytes) => (mpi) => {
    mpi.compute(2e-4);
    for (let sent = 0; sent < count; sent++) mpi.sendrecv(mpi.rank ^ 1, bytes, mpi.rank ^ 1);
  };
  const isSaid = (...row) => kinds(ofLoop(step(...row), { latency: '10us' })).includes('smallMessages');
  expect([isSaid(7, 4096), isSaid(5, 4096), isSaid(7, 5000)]).toEqual([true, false, false]);
});

test('a broadcast is small by what each rank receives', () => {
  const step = (bytes) => (mpi) => [mpi.compute(2e-4), Array.from({ length: 8 }, (_, root) => mpi.bcast(bytes, root))];
  const [small, large] = [64, 8192].map((bytes) => ofLoop(step(bytes), { latency: '10us' }));
  expect(small[0].message).toContain('of 64 B on average');
  expect(kinds(large)).not.toContain('smallMessages');
});

describe('serial work', () => {
  test('is shared after the calls that precede it, even if those take no time', () => {
    const step = (mpi) => [mpi.compute(1, 'solve'), mpi.gather(8), mpi.rank === 0 && mpi.compute(2, 'write')];
    expect(ofLoop(step)[0].saving.share).toBeCloseTo(1.75 / 3, 4);
  });

  test('in several like functions is named by their caller', () => {
    const build = (mpi) => mpi.region('build', () => ['a', 'b', 'c'].map((name) => mpi.compute(1, name)));
    const [found] = ofLoop((mpi) => [mpi.compute(1, 'solve'), mpi.rank === 0 && build(mpi)]);
    expect(found).toMatchObject({ kind: 'serialWork', subject: { region: 'build' } });
  });
});

test('a rank that sends to all others in turn is named', () => {
  const spread = (mpi) => (mpi.rank > 0 ? mpi.recv(0) : [1, 2, 3, 4, 5, 6, 7].map((rank) => mpi.send(rank, 1e6)));
  const [found] = ofLoop((mpi) => [mpi.compute(0.01), spread(mpi)], { bandwidth: '1GB/s' });
  expect(found).toMatchObject({ kind: 'exchangeOrder', subject: { ranks: [0] }, saving: { isUpperBound: true } });
});

test('a reduction that is slow by itself does not amplify noise', () => {
  const step = (mpi) => mpi.compute(mpi.random() < 0.1 ? 1.4 : 1, 'solve');
  const isSaid = (latency) => kinds(ofLoop(step, { iterations: 60, latency })).includes('noiseAmplified');
  expect([isSaid('1us'), isSaid('300ms')]).toEqual([true, false]);
});

test('findings with the same title say where in the program they lie', () => {
  const solve = (mpi, slow) => mpi.compute(mpi.rank === slow ? 2 : 1, 'solve');
  const titles = ofLoop((mpi) => [solve(mpi, 1), mpi.alltoall(8), solve(mpi, 5)]).map(({ title }) => title);
  expect(titles.slice(0, 2).sort()).toEqual(
    ['MPI_Allreduce', 'MPI_Alltoall'].map((call) => `Load imbalance in solve, before ${call}`),
  );
});

test('a worker that begins its parallel region late is named, with what its team waits', () => {
  const member = (begin) => (r) => {
    const record = (time, kind, ...columns) => r.builder.at(time).record(RecordKind[kind], ...columns);
    if (begin === 0) record(0, 'fork');
    record(begin, 'teamBegin', 1);
    r.call('!$omp parallel', begin, 100, () => [
      r.call('solve', begin, begin + 59),
      r.call('!$omp implicit barrier', begin + 59, 100),
    ]);
    record(100, 'teamEnd', 1);
    if (begin === 0) record(100, 'join');
  };
  expect(ofTrace([[member(0), member(40)]])).toMatchObject([
    { kind: 'lateThreads', subject: { location: 1 }, saving: { share: 0.4 } },
  ]);
});

describe('where communication is unmatched', () => {
  /** Rank 1 has twice the work. Each of 20 steps ends in a barrier, and rank 0 is `unseen` ticks in a receive without a record. */
  const withUnseen = (unseen, work = 200) =>
    ofTrace(
      [100, work].map((own, rank) => (r) => {
        for (let at = 0; at < 20 * (work + 1); at += work + 1) {
          r.call('solve', at, at + own - (rank === 0 ? unseen : 0));
          if (rank === 0) r.call('MPI_Recv', at + own - unseen, at + own);
          r.collective('barrier', at + own, at + work + 1);
        }
      }),
    );

  test('a fault is named, but its gain only while that could not change it', () => {
    expect(withUnseen(10)).toMatchObject([{ kind: 'imbalance', saving: { share: expect.closeTo(0.25, 1) } }]);
    expect(withUnseen(14)).toMatchObject([
      { kind: 'imbalance', subject: { ranks: [1] }, saving: null },
      { kind: 'undecided', section: 'summary' },
    ]);
  });

  test('no run is called healthy', () => {
    expect([
      kinds(withUnseen(2, 100)),
      withUnseen(7, 100).some(({ kind, saving }) => kind === 'healthy' || saving),
    ]).toEqual([['healthy'], false]);
  });

  test('nor is one whose trace has no communication at all', () => {
    expect(kinds(ofTrace([(r) => r.call('f', 0, 9), (r) => r.call('f', 0, 9)]))).toEqual(['undecided']);
  });
});

test('a run of less than a millisecond is too short to judge', () => {
  const lasting = (microseconds) =>
    ofTrace(
      [0.5, 1].map((share) => (r) => {
        r.call('MPI_Init', 0, 1e5);
        r.call('f', 1e5, 1e5 + share * microseconds);
        r.call('MPI_Finalize', 1e5 + share * microseconds, 2e5);
      }),
      { ticksPerSecond: 1e6 },
    );
  expect([lasting(900)[0].title, lasting(1100)[0].title]).toEqual([
    'The run is too short to judge',
    'Load imbalance in f',
  ]);
});

test('a state is never named as a function', () => {
  const rank = (end) => (r) => [r.call('Running', 0, end), r.collective('allreduce', end, 101)];
  const [top] = ofTrace([rank(50), rank(100)], {
    define: (definitions) => Object.assign(definitions, { format: 'Paraver' }),
  });
  expect(top).toMatchObject({ title: 'Load imbalance in the code before MPI_Allreduce', subject: { region: null } });
});

describe('a profile', () => {
  /** Each rank gives its seconds in `solve`, and the metrics there and in the reduction. A run takes 100 s. */
  function ofProfile(metrics, ranks) {
    const rank =
      ({ solve, inSolve = {}, inReduction = {} }) =>
      (r) => {
        const sample = (values) => [
          r.builder.sample(0, 10),
          ...metrics.map((name, at) => values[name] && r.builder.sample(at + 1, values[name])),
        ];
        r.call('solve', 0, solve, () => sample(inSolve));
        r.call('MPI_Allreduce', solve, 100, () => sample(inReduction));
      };
    const counters = ['visits', ...metrics].map((name) => ({ name, unit: 'sec', accumulated: false }));
    return ofTrace(ranks.map(rank), {
      define: (definitions) => Object.assign(definitions, { isProfile: true, counters }),
    });
  }

  test('shows a steady imbalance, and does not take the time in MPI for transfer', () => {
    expect(ofProfile([], [{ solve: 60 }, { solve: 98 }])).toMatchObject([
      {
        kind: 'imbalance',
        subject: { ranks: [1], region: 'solve' },
        saving: { seconds: 19, basis: expect.stringContaining('totals') },
      },
      { kind: 'runtimeCalls', advice: null, saving: null },
    ]);
  });

  test("of Scalasca's shows an imbalance that equal totals hide", () => {
    const rank = { solve: 70, inSolve: { delay_n2n: 20, delay_n2n_longterm: 8 }, inReduction: { mpi_wait_nxn: 28 } };
    expect(ofProfile(['mpi_wait_nxn', 'delay_n2n', 'delay_n2n_longterm'], [rank, rank])).toMatchObject([
      { kind: 'imbalance', subject: { ranks: null, region: 'solve' }, saving: { seconds: 28 } },
    ]);
  });

  test("of Scalasca's without delay costs says where the waiting is", () => {
    const rank = { solve: 70, inReduction: { mpi_wait_nxn: 28 } };
    expect(ofProfile(['mpi_wait_nxn'], [rank, rank])).toMatchObject([
      { kind: 'waiting', cost: 56, subject: { region: 'MPI_Allreduce' } },
    ]);
  });
});

test('ranks are listed by their ranges, and counted if those are many', () => {
  const odd = (count) => Array.from({ length: count }, (_, index) => 2 * index + 1);
  expect([[5], [2, 3], [0, 1, 2, 7], odd(6), odd(7)].map((ranks) => numbered('rank', ranks))).toEqual([
    'rank 5',
    'ranks 2 and 3',
    'ranks 0 to 2 and 7',
    'ranks 1, 3, 5, 7, 9 and 11',
    '7 ranks (1, 3, 5, 7, 9, 11, …)',
  ]);
});
