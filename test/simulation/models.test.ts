import { describe, expect, it } from 'vitest';
import { utilisation } from '../../src/shared/simulation/core/memory';
import { defaultMachine } from '../../src/shared/simulation/machine';
import { parseMachine } from '../../src/shared/simulation/machine-file';
import { seededRandom } from '../support/random';
import { instant, secondsOf, simulate, tracedCalls } from './simulated';

const ends = (skeleton, settings, machine) =>
  tracedCalls(simulate(skeleton, settings, machine), 'MPI_Finalize').map(([{ from }]) => from);

describe('memory', () => {
  it('is shared between two kernels by how often each asks', () => {
    const dcopy = { bytes: 35.869e9 / 6, saturatedBandwidth: 53.5e9, requestFraction: 0.32 };
    const ddot = { bytes: 18.831e9 / 4, saturatedBandwidth: 56.5e9, requestFraction: 0.252 };
    for (const end of ends((mpi) => mpi.compute(mpi.rank < 6 ? dcopy : ddot), { ranks: 10 }))
      expect(end).toBeCloseTo(1, 4);
  });

  it('saturates gradually in the ECM model', () => {
    const expected = [0.3333, 0.6316, 0.8261, 0.9436, 1];
    const work = { cacheLines: 2.2e8, overlapping: 8, nonOverlapping: 6, l1l2: 6, l2l3: 8, memory: 10 };
    for (const [index, used] of expected.entries()) {
      expect(utilisation(index + 1, 1 / 3)).toBeCloseTo(used, 4);
      expect((index + 1) / secondsOf((mpi) => mpi.compute(work), { ranks: index + 1 })).toBeCloseTo(used, 3);
    }
  });

  it('bounds work by the roofline', () => {
    expect((10 * 2e9) / secondsOf((mpi) => mpi.compute({ flops: 2e9, bytes: 32e9 }), { ranks: 10 })).toBeCloseTo(
      3.325e9,
      -4,
    );
    expect(secondsOf((mpi) => mpi.compute({ flops: 35.2e9, bytes: 1e9 }), { ranks: 10 })).toBeCloseTo(1, 9);
    expect(secondsOf((mpi) => mpi.compute({ bytes: 16.4e9 }), { ranks: 3 })).toBeCloseTo(1, 9);
  });

  it('agrees with small time steps on random starts, kernels and domains', () => {
    const machine = { ...defaultMachine, coresPerDomain: 4, memoryBandwidth: 1 };
    for (let seed = 0; seed < 10; seed++) {
      const random = seededRandom(seed);
      const jobs = Array.from({ length: 7 }, () => ({
        start: random(),
        bytes: 0.2 + random(),
        requestFraction: [0.3, 0.5, 0.9][random.below(3)],
      }));
      const left = jobs.map(({ bytes }) => bytes);
      const expected = [];
      for (let now = 0; left.some((bytes) => bytes > 0); now += 1e-3) {
        const running = [...jobs.keys()].filter((rank) => now >= jobs[rank].start && left[rank] > 0);
        for (const rank of running) {
          const requests = running.reduce(
            (sum, other) => sum + (other >> 2 === rank >> 2 ? jobs[other].requestFraction : 0),
            0,
          );
          left[rank] -= (1e-3 * jobs[rank].requestFraction) / Math.max(1, requests);
          expected[rank] = now;
        }
      }
      const skeleton = (mpi) => {
        mpi.compute(jobs[mpi.rank].start);
        mpi.compute(jobs[mpi.rank]);
      };
      for (const [rank, end] of ends(skeleton, { ranks: 7 }, machine).entries())
        expect(Math.abs(end - expected[rank])).toBeLessThan(0.01);
    }
  });
});

describe('the network', () => {
  const logGP = (gap) =>
    parseMachine(`network: {latency: 1000 ns, bandwidth: 10 GB/s, overhead: 500 ns, gap: ${gap}}`, 'm.yml');
  const messages = (count, bytes) => (mpi) => {
    for (let sent = 0; sent < count; sent++) mpi.rank === 0 ? mpi.send(1, bytes) : mpi.recv(0);
  };

  it('follows LogGP and Hockney', () => {
    expect(secondsOf(messages(1, 1001), { ranks: 2 }, logGP(0))).toBeCloseTo(2100e-9, 12);
    expect(secondsOf(messages(3, 1001), { ranks: 2 }, logGP('900 ns'))).toBeCloseTo(4100e-9, 12);
    expect(secondsOf(messages(1, 1000), { ranks: 2, latency: '1us', bandwidth: '1GB/s' })).toBeCloseTo(2e-6, 12);
  });

  it('takes the link of the level at which two ranks meet', () => {
    const link = (latency) => `{latency: ${latency} s, bandwidth: 1 GB/s}`;
    const text = `cores per domain: 2\ndomains per node: 2\nnodes per cluster: 2\nnetwork: {domain: ${link(1)}, node: ${link(2)}, cluster: ${link(3)}, between clusters: ${link(4)}}`;
    const skeleton = (mpi) => {
      if (mpi.rank > 0) mpi.recv(0);
      else for (let to = 1; to < mpi.size; to++) mpi.send(to, 0);
    };
    expect(ends(skeleton, { ranks: 9 }, parseMachine(text, 'm.yml'))).toEqual([0, 1, 2, 2, 3, 3, 3, 3, 4]);
  });

  it.each([0, 1])('makes only a large or synchronous send from rank %i wait for its receive', (from) => {
    const senderEnd = (call, bytes) =>
      ends(
        (mpi) => {
          if (mpi.rank === from) return mpi[call](1 - from, bytes);
          mpi.compute(5);
          mpi.recv(from);
        },
        { ...instant, ranks: 2, eagerLimit: 100 },
      )[from];
    expect([senderEnd('send', 100), senderEnd('send', 101), senderEnd('ssend', 1)]).toEqual([0, 5, 5]);
  });

  it('matches by tag, and otherwise in order', () => {
    const skeleton = (mpi) => {
      for (const tag of mpi.rank === 0 ? [7, 8, 7] : [8, 7, 7]) {
        if (mpi.rank === 1) mpi.recv(0, tag);
        else {
          mpi.compute(1);
          mpi.send(1, 0, tag);
        }
      }
    };
    expect(tracedCalls(simulate(skeleton, { ...instant, ranks: 2 }), 'MPI_Recv')[1].map(({ to }) => to)).toEqual([
      2, 2, 3,
    ]);
  });

  it.each([
    ['allreduce', [4, 4, 4, 4]],
    ['bcast', [3, 3, 4, 3]],
    ['reduce', [2, 4, 4, 1]],
    ['scan', [2, 3, 4, 4]],
  ])('lets the members of %s wait for those that they need', (name, expected) => {
    const skeleton = (mpi) => {
      mpi.compute([2, 3, 4, 1][mpi.rank]);
      mpi[name](8, 1);
    };
    expect(ends(skeleton, { ...instant, ranks: 4 })).toEqual(expected);
  });

  it('keeps communicators apart, and overlaps a non-blocking collective', () => {
    const skeleton = (mpi) => {
      const half = mpi.split(
        (rank) => rank % 2,
        (rank) => -rank,
      );
      expect(half.rank).toBe(mpi.rank < 2 ? 1 : 0);
      mpi.compute(mpi.rank);
      const request = half.iallreduce(0);
      mpi.compute(1);
      mpi.wait(request);
    };
    expect(ends(skeleton, { ranks: 4, ...instant, latency: 0.5 })).toEqual([2.5, 3.5, 3, 4]);
  });
});
