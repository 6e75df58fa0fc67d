import { expect, test } from 'vitest';
import { shareBandwidth } from '../../src/shared/analysis/bandwidth-sharing';
import { compareSteps } from '../../src/shared/analysis/iterations/concurrency';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waveQueries } from '../../src/shared/query/waves';
import { makeTrace } from '../support/made-trace';
import { halo } from './halo';

const { concurrency, iterationReport, waveReport } = waveQueries;

function onOneNode({ system, processes }) {
  system.push({ name: 'node 0', kind: 'node', parent: -1 });
  for (const process of processes) process.node = 0;
}

/** A chain on one node whose memory `saturation` ranks saturate. Rank 0 is delayed once, without using the memory. */
function memoryBound({
  ranks = 12,
  iterations = 80,
  saturation = 3,
  work = 1000,
  transfer = 1500,
  delay = 30_000,
} = {}) {
  const all = Array.from({ length: ranks }, (_, rank) => rank);
  const peersOf = (rank) => [rank - 1, rank + 1].filter((peer) => peer >= 0 && peer < ranks);
  const [posted, left] = [all.map(() => []), all.map(() => [0])];
  const remaining = all.map(() => work);
  const busy = (rank, now) =>
    left[rank].length > posted[rank].length && left[rank].at(-1) <= now && posted[rank].length < iterations;
  for (let now = 0; left.some((times) => times.length <= iterations); now += 10) {
    const computing = all.filter((rank) => busy(rank, now));
    for (const rank of computing) {
      remaining[rank] -= 10 * Math.min(1, saturation / computing.length);
      if (remaining[rank] > 1e-6) continue;
      remaining[rank] = work;
      posted[rank].push(now + 10 + (rank === 0 && posted[rank].length === 10 ? delay : 0));
    }
    for (const rank of all) {
      const times = [rank, ...peersOf(rank)].map((peer) => posted[peer][left[rank].length - 1]);
      if (!times.includes(undefined)) left[rank].push(Math.max(...times) + transfer);
    }
  }
  const program = (rank) => (r) => {
    const peers = peersOf(rank);
    r.collective('barrier', 0, 0);
    for (const [iteration, time] of posted[rank].entries()) {
      r.call('triad', left[rank][iteration], time);
      for (const peer of peers) r.irecv(time, time, peer);
      for (const peer of peers) r.isend(time, time, 100 + peer, peer);
      r.waitall(
        time,
        left[rank][iteration + 1],
        ...peers.map((peer) => [peer, peer]),
        ...peers.map((peer) => [100 + peer]),
      );
    }
  };
  return makeTrace(all.map(program), { ticksPerSecond: 1e6, define: onOneNode });
}

test('6 DCOPY and 4 DDOT2 cores share a saturated domain by their requests', () => {
  const [copy, dot] = shareBandwidth([
    { cores: 6, saturatedBandwidth: 53.5, requestFraction: 0.32 },
    { cores: 4, saturatedBandwidth: 56.5, requestFraction: 0.252 },
  ]);
  expect(copy).toBeCloseTo(35.869, 3);
  expect(dot).toBeCloseTo(18.831, 3);
  expect(shareBandwidth([{ cores: 2, saturatedBandwidth: 50, requestFraction: 0.25 }])).toEqual([25]);
});

test('a delay leaves a memory-bound code out of step, and faster for it', () => {
  const analysis = new Analysis(memoryBound());
  const { desynchronisation, saturation } = analysis.query(concurrency, {});
  const undisturbed = memoryBound({ delay: 0 });
  const { waves } = analysis.query(waveReport, {});
  // What the run would have taken in step, with a rank's wait for the wave on top, against what it took.
  const gained = (undisturbed.extent.whole.to - analysis.trace.extent.whole.to) / 1e6 + waves[0].waiting / 11;
  expect(desynchronisation.contended).toBe(true);
  expect(desynchronisation.gainedSeconds / gained).toBeGreaterThan(0.75);
  expect(desynchronisation.gainedSeconds / gained).toBeLessThan(1.25);
  expect(analysis.query(iterationReport, {}).desynchronisation).toMatchObject(desynchronisation);
  expect(saturation.ranks).toBe(3);
  expect(waves).toMatchObject([{ originRank: 0, originRegion: 'triad', ranksReached: 11 }]);
  expect(new Analysis(undisturbed).query(concurrency, {})).toMatchObject({
    desynchronisation: null,
    notCompared: 'The ranks of the node stay in step.',
  });
});

test.each([
  [1, expect.stringMatching(/only for single iterations/)],
  [2, expect.objectContaining({ speedUp: 1.5 })],
])('ranks that are in step for %i of every 5 iterations', (inARow, expected) => {
  const column = (inStep, outOfStep) =>
    Float64Array.from({ length: 100 }, (_, row) => (row % 5 < inARow ? inStep : outOfStep));
  const rank = Int32Array.from({ length: 100 }, (_, row) => Number(row >= 50));
  const samples = { length: 100, rank, ranks: column(2, 1), speed: column(1, 1.5), duration: column(3, 2) };
  expect(compareSteps(samples, 2)).toEqual(expected);
});

test('a code that scales gains nothing', () => {
  const analysis = new Analysis(halo({ delays: [[5, 2, 50]], define: onOneNode }));
  const { desynchronisation, levels } = analysis.query(concurrency, {});
  expect(analysis.query(iterationReport, {}).desynchronisation).toBeNull();
  expect(desynchronisation).toMatchObject({ contended: false, gainedSeconds: 0 });
  expect(levels.at(-1)).toEqual({ ranks: 16, speed: 1 });
});

test('without nodes there is no concurrency to show', () => {
  expect(new Analysis(halo()).query(concurrency, {}).unavailable).toMatch(/which ranks share a node/);
});
