import { describe, expect, it } from 'vitest';
import { WaitFlag } from '../../src/shared/analysis/waits/waits';
import { waitsLayer } from '../../src/shared/analysis/waits/waits-layer';
import { makeTrace } from '../support/made-trace';
import { analyse, listWaits } from './list-waits';

const waitsOf = (...ranks) => listWaits(makeTrace(ranks));

describe('point-to-point waits', () => {
  it('finds a Late Sender', () => {
    expect(
      waitsOf(
        (r) => r.send(4, 5, 1),
        (r) => r.receive(1, 6, 0),
      ),
    ).toEqual(['1: lateSender 1-4 by 0']);
  });

  it('finds a Late Receiver only if the send was still blocked', () => {
    expect(
      waitsOf(
        (r) => r.send(1, 6, 1),
        (r) => r.receive(4, 7, 0),
      ),
    ).toEqual(['0: lateReceiver 1-4 by 1']);
    expect(
      waitsOf(
        (r) => r.send(1, 2, 1),
        (r) => r.receive(4, 7, 0),
      ),
    ).toEqual([]);
  });

  it('takes the latest message of a Waitall, not the sum', () => {
    const receiver = (r) => {
      r.irecv(0, 1, 1);
      r.irecv(1, 2, 2);
      r.waitall(2, 10, [1, 1], [2, 2]);
    };
    expect(
      waitsOf(
        receiver,
        (r) => r.send(5, 6, 0),
        (r) => r.send(8, 9, 0),
      ),
    ).toEqual(['0: lateSender 2-8 by 2']);
  });

  it('books the rest of a Waitall as Late Receiver, which Scalasca loses', () => {
    const middle = (r) => {
      r.irecv(0, 1, 1);
      r.isend(1, 2, 2, 2);
      r.waitall(2, 10, [1, 1], [2]);
    };
    expect(
      waitsOf(
        middle,
        (r) => r.send(3, 4, 0),
        (r) => r.receive(9, 11, 0),
      ),
    ).toEqual(['0: lateSender 2-3 by 1', '0: lateReceiver 3-9 by 2']);
  });

  it.each([
    [1, WaitFlag.wrongOrderSameSource],
    [2, WaitFlag.wrongOrderOtherSource],
  ])('marks the wait for a message that was sent after one from rank %i', (source, flag) => {
    const sender = (rank) => (r) => {
      if (rank === source) r.send(2, 3, 0, 7);
      if (rank === 1) r.send(5, 6, 0);
    };
    const receiver = (r) => {
      r.receive(1, 6, 1);
      r.receive(6, 7, source, 7);
    };
    const waits = analyse(makeTrace([receiver, sender(1), sender(2)])).layer(waitsLayer);
    expect([waits.length, waits.end.get(0) - waits.start.get(0), waits.flags.get(0)]).toEqual([1, 4, flag]);
  });

  it('finds the Late Sender of a probe, which Scalasca misses', () => {
    const receiver = (r) => {
      r.call('MPI_Probe', 1, 5);
      r.receive(5, 6, 1);
    };
    expect(waitsOf(receiver, (r) => r.send(4, 5, 0))).toEqual(['0: lateSender 1-4 by 1']);
  });
});

describe('collective waits', () => {
  const together = (operation, options = {}, enters = [0, 2, 5]) =>
    waitsOf(...enters.map((enter, rank) => (r) => r.collective(operation, enter, 6 + rank, options)));

  it.each([
    ['barrier', {}, ['0: waitAtBarrier 0-5 by 2', '1: waitAtBarrier 2-5 by 2']],
    ['allreduce', {}, ['0: waitAtNxN 0-5 by 2', '1: waitAtNxN 2-5 by 2']],
    ['reduce', { root: 0 }, ['0: earlyReduce 0-5 by 2', '1: lateMember 2-5 by 2']],
    ['bcast', { root: 1 }, ['0: lateBroadcast 0-2 by 1', '0: lateMember 2-5 by 2', '1: lateMember 2-5 by 2']],
    ['alltoallv', {}, ['0: waitAtAlltoallv 0-5 by 2', '1: waitAtAlltoallv 2-5 by 2']],
  ])('in %s', (operation, options, expected) => {
    expect(together(operation, options)).toEqual(expected);
  });

  it('waits only for lower ranks in a scan', () => {
    expect(together('scan', {}, [5, 2, 0])).toEqual(['1: earlyScan 2-5 by 0', '2: earlyScan 0-5 by 0']);
  });

  it('waits for the last rank at MPI_Finalize, but not beyond the call', () => {
    const finalize = (from, to) => (r) => r.call('MPI_Finalize', from, to);
    expect(waitsOf(finalize(0, 3), finalize(5, 6))).toEqual(['0: waitAtFinalize 0-3 by 1']);
  });
});
