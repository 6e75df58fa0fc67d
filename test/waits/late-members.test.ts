import { describe, expect, it } from 'vitest';
import { efficiencyLayer } from '../../src/shared/analysis/efficiency/efficiency';
import { messageCountsLayer } from '../../src/shared/analysis/matching/message-counts';
import { criticalPathProfile } from '../../src/shared/query/causes/critical-path-profile';
import { replayNeeds } from '../../src/shared/simulation/replay/measured-run';
import { Replay } from '../../src/shared/simulation/replay/replay';
import { makeTrace, WORLD } from '../support/made-trace';
import { analyse, listWaits, totalsOf } from './list-waits';

const stays = (name, ...times) =>
  times.map(
    ([enter, leave]) =>
      (r) =>
        r.call(name, enter, leave),
  );
const recorded = (operation, options, ...times) =>
  times.map(
    ([enter, leave]) =>
      (r) =>
        r.collective(operation, enter, leave, options),
  );

describe('where only the times show who was needed', () => {
  it('a rank in a sparse Alltoallv waits for the member that let it go', () => {
    const trace = makeTrace(recorded('alltoallv', {}, [0, 11], [10, 11], [2, 51], [50, 51]));
    expect(listWaits(trace)).toEqual(['0: waitAtAlltoallv 0-10 by 1', '2: waitAtAlltoallv 2-50 by 3']);
    expect(totalsOf(trace)).toMatchObject({ inferred: { waitAtAlltoallv: 58 }, seconds: { waitAtNxN: 0 } });
  });

  it('a member that entered during a long transfer was not waited for', () => {
    const sparse = (enter) => listWaits(makeTrace(recorded('alltoallv', {}, [0, 20], [enter, 20], [90, 91])));
    expect([sparse(10), sparse(11)]).toEqual([[], ['0: waitAtAlltoallv 0-11 by 1']]);
  });

  it('among many ranks, only a stay far longer than the transfer is a wait', () => {
    const crowd = Array.from({ length: 50 }, (_, rank) => [rank + 1, rank + 11]);
    const first = (leave) => listWaits(makeTrace(recorded('alltoallv', {}, [0, leave], ...crowd)));
    expect([first(20), first(21)]).toEqual([[], ['0: waitAtAlltoallv 0-21 by 21']]);
  });

  it('a sender in a large Gather waits for the root, and one in a small Gather does not', () => {
    const trace = makeTrace(recorded('gatherv', { root: 0 }, [10, 40], [0, 30], [1, 2]));
    expect(listWaits(trace)).toEqual(['1: lateMember 0-10 by 0']);
  });

  it('a few microseconds are the work of the library', () => {
    const gather = (root) => makeTrace(recorded('gather', { root: 0 }, [root, 30], [0, 30]), { ticksPerSecond: 1e6 });
    expect([listWaits(gather(20)), listWaits(gather(21))]).toEqual([[], ['1: lateMember 0-21 by 0']]);
  });

  it.each([
    ['MPI_Neighbor_alltoallv', 'waitForNeighbours'],
    ['shmem_barrier_all', 'waitAtShmemCollective'],
    ['shmem_double_sum_to_all', 'waitAtShmemCollective'],
    ['MPI_Comm_split', 'lateMember'],
    ['MPI_File_write_at_all', 'lateMember'],
  ])('%s needs no record', (name, pattern) => {
    expect(listWaits(makeTrace(stays(name, [0, 30], [9, 30])))).toEqual([`0: ${pattern} 0-9 by 1`]);
  });

  it('ranks that call a function unequally often are not in one group', () => {
    const twice = (r) => [r.call('MPI_Neighbor_allgather', 0, 10), r.call('MPI_Neighbor_allgather', 20, 21)];
    const trace = makeTrace([twice, ...stays('MPI_Neighbor_allgather', [9, 10])]);
    expect([listWaits(trace), analyse(trace).layer(messageCountsLayer).unmatchedCollectives]).toEqual([[], 3]);
  });

  it('a neighbour in the declared grid is preferred to a stranger that came just after it', () => {
    const ranks = stays('MPI_Neighbor_alltoall', [0, 12], [10, 12], [11, 51], [50, 51]);
    const define = ({ grids }) =>
      grids.push({ name: '', sizes: [4], periodic: [false], coordinatesByRank: [[0], [1], [2], [3]] });
    expect(listWaits(makeTrace(ranks))[0]).toBe('0: waitForNeighbours 0-11 by 2');
    expect(listWaits(makeTrace(ranks, { define }))[0]).toBe('0: waitForNeighbours 0-10 by 1');
  });

  it.each([
    [65_537, 6, true],
    [65_536, 6, false],
    [8, 7, true],
  ])('a Sendrecv of %i bytes waits for a receive posted at %i: %s', (bytes, posted, waits) => {
    const middle = (r) =>
      r.call('MPI_Sendrecv', 0, 10, () => {
        r.builder.operations.send(2, WORLD, 0, bytes);
        r.builder.at(10).operations.receive(1, WORLD, 0);
      });
    expect(listWaits(makeTrace([middle, (r) => r.send(3, 4, 0), (r) => r.receive(posted, 10, 0)]))).toEqual([
      '0: lateSender 0-3 by 1',
      ...(waits ? [`0: lateReceiverInSendrecv 3-${posted} by 2`] : []),
    ]);
  });

  it('shmem_wait_until waits for the last put to its rank', () => {
    const put = (time) => (r) => r.call('shmem_int_p', time, time + 1, () => r.builder.record(22, 0, 0));
    const ranks = [...stays('shmem_int_wait_until', [0, 10]), put(3), put(8)];
    expect(listWaits(makeTrace(ranks))).toEqual(['0: latePut 0-8 by 2']);
  });
});

describe.each(['MPI_Alltoallv', 'MPI_Neighbor_alltoall', 'shmem_barrier_all'])('imbalance behind %s', (name) => {
  const rank = (extra) => (r) => {
    for (let start = 0; start < 310; start += 31) {
      r.call('compute', start, start + 10);
      if (extra) r.call('extra', start + 10, start + 30);
      r.call(name, start + 10 + extra, start + 31);
    }
  };
  const analysis = analyse(makeTrace([rank(0), rank(20), rank(0)]));

  it('is on the critical path, and the waiting is no work', () => {
    expect(analysis.query(criticalPathProfile, {}).regions[0]).toMatchObject({ name: 'extra', exclusive: 200 });
    expect(analysis.layer(efficiencyLayer).parallel).toBeCloseTo(50 / 93);
  });

  it('is gone from a replay without its cause', () => {
    const run = (input) => new Replay(input, { scale: [{ region: 'extra', factor: 0 }] }).seconds;
    expect(analysis.query({ needs: replayNeeds, run }, {})).toBeCloseTo(110, 0);
  });
});
