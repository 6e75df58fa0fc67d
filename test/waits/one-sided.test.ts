import { expect, it } from 'vitest';
import { NONE } from '../../src/shared/trace/definitions';
import { RecordKind } from '../../src/shared/trace/tables';
import { makeTrace, WORLD } from '../support/made-trace';
import { listWaits, totalsOf } from './list-waits';

/** Communicator `1 + rank` lists that rank alone. */
const withWindow = (...ranks) =>
  makeTrace(ranks, {
    define({ windows, communicators }) {
      windows.push({ name: '', communicator: WORLD });
      for (const rank of ranks.keys())
        communicators.push({ name: '', kind: 'processes', members: Int32Array.of(rank) });
    },
  });
const call = (r, name, from, to, kind, ...columns) =>
  r.call(name, from, to, () => r.builder.at(to).record(RecordKind[kind], 0, ...columns));
const sync = (r, step, from, to, partner) => call(r, `MPI_Win_${step}`, from, to, 'windowGroupSync', NONE, 1 + partner);
const fence = (r, from, to) => call(r, 'MPI_Win_fence', from, to, 'windowCollective', NONE, 0, 1);

it('splits Early Wait at the last access', () => {
  const target = (r) => {
    sync(r, 'post', 0, 1, 1);
    sync(r, 'wait', 1, 8, 1);
  };
  const origin = (r) => {
    sync(r, 'start', 1, 2, 0);
    call(r, 'MPI_Put', 3, 4, 'put', 0);
    sync(r, 'complete', 6, 7, 0);
  };
  expect(totalsOf(withWindow(target, origin)).seconds).toMatchObject({ earlyWait: 5, lateComplete: 2, latePost: 0 });
});

it('finds Late Post in whichever call of the epoch blocks', () => {
  const origin = (r) => {
    sync(r, 'start', 0, 1, 0);
    sync(r, 'complete', 2, 8, 0);
  };
  expect(listWaits(withWindow((r) => sync(r, 'post', 6, 7, 1), origin))).toEqual(['1: latePost 2-6 by 0']);
});

it('waits at a fence only if it synchronised', () => {
  const origin = (r) => {
    call(r, 'MPI_Put', 2, 3, 'put', 0);
    fence(r, 5, 6);
  };
  expect(totalsOf(withWindow((r) => fence(r, 1, 6), origin)).seconds).toMatchObject({ waitAtFence: 4, earlyFence: 2 });
  expect(listWaits(withWindow((r) => fence(r, 1, 4), origin))).toEqual([]);
});

it.each([
  [0, 0, 0, ['1: windowLockContention 3-7 by 0']],
  [1, 0, 0, ['1: windowLockContention 3-7 by 0']],
  [0, 1, NONE, ['1: windowLockContention 3-7 by 0']],
  [1, 1, 0, []],
  [0, 0, 1, []],
])(
  'a lock (shared: %i) and a later one (shared: %i, target %i) contend if they conflict',
  (first, second, target, expected) => {
    const locker = (asks, gets, releases, shared, rank) => (r) => {
      call(r, 'MPI_Win_lock', asks, gets, 'windowLockRequest', rank, 0, shared);
      call(r, 'MPI_Win_unlock', releases - 1, releases, 'windowLockRelease', rank);
    };
    expect(listWaits(withWindow(locker(0, 1, 7, first, 0), locker(3, 8, 12, second, target)))).toEqual(expected);
  },
);
