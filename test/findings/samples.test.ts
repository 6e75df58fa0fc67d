import { expect, test } from 'vitest';
import { communicationLayer } from '../../src/shared/analysis/matching/communication-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { excerptOf } from '../../src/shared/convert/excerpt';
import { cutsAtCommonCall } from '../../src/shared/findings/experiments/common-call';
import { queries } from '../../src/shared/query/registry/queries';
import { whyTooLarge } from '../../src/shared/simulation/replay/limits';
import { analysisOf as analysisOfRanks, RankFile } from '../devices/kineto';
import { analysisOf, simulate } from '../simulation/simulated';
import { makeTrace } from '../support/made-trace';

const times = (count) => Array.from({ length: count }, (_, at) => at);

test('ranks are cut at the same call, whatever else they call', () => {
  // Ranks 1 and 2 make equally many calls, in another order.
  const rank = (extra) => (r) => {
    for (const at of times(10)) {
      if (extra.includes(at)) r.call('MPI_Wait', 100 * at, 100 * at + 1);
      r.collective('allreduce', 100 * at + 10, 100 * at + 20 + extra.length);
    }
  };
  const extras = [[], [1, 2], [7, 8]];
  const analysis = new Analysis(makeTrace(extras.map(rank)), { clockCorrection: false });
  const cuts = cutsAtCommonCall(analysis.trace, analysis.layer(communicationLayer).calls, 5);
  for (const [own, extra] of extras.entries()) {
    const leaves = times(10).map((at) => 100 * at + 20 + extra.length);
    expect([[...cuts.allOf(own)], times(10).map((cut) => cuts.timeOf(own, cut))]).toEqual([leaves, leaves]);
  }
});

test('a sample looks only at nearby messages, and leaves out both ends of one that was posted long before', () => {
  const analysis = new Analysis(
    makeTrace([
      (r) => {
        for (const at of times(1000)) {
          r.send(10 * at + 10, 10 * at + 11, 1);
          if (at === 502) r.send(5032, 5033, 1, 7);
        }
      },
      (r) => {
        r.irecv(0, 1, 99);
        for (const at of times(1000)) {
          r.receive(10 * at + 10, 10 * at + 12, 0);
          if (at === 502) r.waitall(5034, 5035, [99, 0, 7]);
        }
      },
    ]),
  );
  const communication = analysis.layer(communicationLayer);
  const range = { from: 5000, to: 5095 };
  const { rowsOf, drops } = excerptOf(analysis.trace, communication, {}, [range, range]);
  const keptTimes = (table, rank) => {
    const { from, to } = rowsOf[table](rank);
    expect(to - from).toBeLessThan(100);
    return times(to - from)
      .filter((at) => !drops[table](from + at))
      .map((at) => communication[table].posted.get(from + at))
      .filter((time) => time >= range.from);
  };
  const expected = times(10).map((at) => 5000 + 10 * at);
  expect(communication.sendOfReceive.includes(-1)).toBe(false);
  expect([keptTimes('sends', 0), keptTimes('receives', 1)]).toEqual([expected, expected]);
});

test('a what-if on the sample predicts what one on the whole run does', () => {
  const step = (mpi) => [mpi.compute(mpi.rank === 3 ? 0.002 : 0.001, 'solve'), mpi.allreduce(8)];
  const analysis = analysisOf(
    simulate((mpi) => mpi.iterate(() => step(mpi)), { ranks: 16, iterations: 3000 }).toTrace(),
  );
  for (const scenario of [{}, { balance: true }, { scale: [{ region: 'solve', factor: 0.5 }] }, { network: 'ideal' }]) {
    const [sampled, whole] = [queries.sampledReplay, queries.replay].map((query) => analysis.query(query, scenario));
    expect(sampled.seconds / whole.seconds).toBeCloseTo(1, 2);
    expect(sampled.baseline / whole.measuredSeconds).toBeCloseTo(1, 2);
    expect(sampled.share).toBeLessThan(0.5);
  }
});

test('a sample of ranks that are far out of step counts by what its last rank advances', () => {
  // Rank 0 is slow, and its messages are only sent, so the others end up hundreds of iterations ahead.
  const step = (mpi) => [
    mpi.compute(mpi.rank === 0 ? 0.002 : 0.001, 'solve'),
    mpi.wait(mpi.isend((mpi.rank + 1) % mpi.size, 8)),
  ];
  const drain = (mpi) => times(2000).map(() => mpi.recv((mpi.rank + mpi.size - 1) % mpi.size));
  const program = (mpi) => [mpi.iterate(() => step(mpi)), drain(mpi)];
  const analysis = analysisOf(simulate(program, { ranks: 32, iterations: 2000 }).toTrace());
  const scenario = { scale: [{ region: 'solve', factor: 0.5 }] };
  const [sampled, whole] = [queries.sampledReplay, queries.replay].map((query) => analysis.query(query, scenario));
  expect(sampled.seconds / whole.seconds).toBeCloseTo(1, 1);
  expect(sampled.share).toBeLessThan(0.2);
});

test('a run on GPUs has no sample', async () => {
  const analysis = await analysisOfRanks(new RankFile().kernel('gemm', 0, 1, 5));
  expect(analysis.query(queries.sampledReplay, {})).toBeNull();
});

test('the window refuses a replay that would not fit, and says what it needs', () => {
  expect(whyTooLarge(100e6)).toBeNull();
  expect(whyTooLarge(1e9)).toMatch(/about 45 GB of memory\. The window replays at most 150 million events/);
});
