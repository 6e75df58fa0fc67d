import { describe, expect, it } from 'vitest';
import { tasksLayer } from '../../src/shared/analysis/tasks/tasks-layer';
import { taskAt } from '../../src/shared/query/waits/tasks';
import { NONE } from '../../src/shared/trace/definitions';
import { RecordKind } from '../../src/shared/trace/tables';
import { makeTrace } from '../support/made-trace';
import { analyse, listWaits, totalsOf } from './list-waits';

const TEAM = 1;
const record = (r, time, kind, ...columns) => r.builder.at(time).record(RecordKind[kind], ...columns);

/** One thread's part of a parallel region. Thread 0 forks and joins it. */
function parallel(r, thread, from, to, body = () => {}, team = TEAM) {
  if (thread === 0) record(r, from, 'fork');
  record(r, from, 'teamBegin', team);
  r.call('!$omp parallel', from, to, body);
  record(r, to, 'teamEnd', team);
  if (thread === 0) record(r, to, 'join');
}

const create = (r, from, to, task) =>
  r.call('!$omp create task', from, to, () => record(r, to, 'taskCreate', TEAM, 0, task));

function runTask(r, from, to, task) {
  record(r, from, 'taskSwitch', TEAM, 0, task);
  r.call('!$omp task', from, to);
  record(r, to, 'taskComplete', TEAM, 0, task);
  record(r, to, 'taskSwitch', TEAM, 0, 0);
}

const team = (end, ...bodies) =>
  makeTrace([bodies.map((body, thread) => (r) => parallel(r, thread, 0, end, () => body(r)))]);

describe('OpenMP', () => {
  const withTask = (start) =>
    team(
      12,
      (r) => {
        create(r, 0, 1, 1);
        r.call('!$omp barrier', 10, 11);
      },
      (r) => r.call('!$omp barrier', 2, 11, () => runTask(r, start, start + 5, 1)),
    );

  it('does not count tasks that run inside a barrier as waiting', () => {
    expect(listWaits(withTask(2))).toEqual(['1: ompExplicitBarrier 7-10 by 0']);
  });

  it('does not count fetching a ready task as waiting', () => {
    expect(listWaits(withTask(3))).toEqual(['1: ompExplicitBarrier 8-10 by 0']);
    expect(analyse(withTask(3)).query(taskAt, { location: 1, time: 4 })).toEqual({
      number: 1,
      created: { location: 0, time: 1 },
      runs: [{ location: 1, from: 3, to: 8 }],
      runningSeconds: 5,
      overheadSeconds: 2,
    });
  });

  it('waits at the end of a taskgroup only after its body, and only for a task that let it go', () => {
    const group = (end) =>
      team(
        30,
        (r) => r.call('!$omp taskgroup', 0, end, () => [create(r, 0, 1, 1), r.call('body', 1, 4)]),
        (r) => runTask(r, 1, 9, 1),
      );
    expect([listWaits(group(13)), listWaits(group(14))]).toEqual([['0: ompTaskGroup 4-9 by 1'], []]);
  });

  it('waits for its turn in an ordered block', () => {
    const ordered = (enter, start, end) => (r) =>
      r.call('!$omp ordered', enter, end, () => r.call('!$omp ordered sblock', start, end));
    expect(listWaits(team(20, ordered(2, 2, 6), ordered(1, 7, 10), ordered(0, 10, 12)))).toEqual([
      '1: ompOrdered 1-6 by 0',
      '2: ompOrdered 0-10 by 1',
    ]);
  });

  it('waits for a task to be created, and in a taskwait for it to end', () => {
    const trace = team(
      12,
      (r) => {
        create(r, 2, 3, 1);
        r.call('!$omp taskwait', 4, 10);
        r.call('!$omp implicit barrier', 10, 11);
      },
      (r) => r.call('!$omp implicit barrier', 0, 11, () => runTask(r, 3, 9, 1)),
    );
    expect(listWaits(trace)).toEqual([
      '0: ompTaskWait 4-9 by 1',
      '1: ompImplicitBarrier 0-3 by 0',
      '1: ompImplicitBarrier 9-10 by 0',
    ]);
  });

  it.each([
    ['omp_set_lock', 'ompLockContention'],
    ['!$omp critical', 'ompCriticalContention'],
    ['pthread_mutex_lock', 'threadLockContention'],
  ])('waits in %s until the holder releases', (name, pattern) => {
    const holder = (asks, gets, releases, order) => (r) => {
      r.call(name, asks, gets, () => record(r, gets, 'lockAcquire', 0, NONE, 42, order));
      record(r, releases, 'lockRelease', 0, NONE, 42, order);
    };
    expect(listWaits(makeTrace([[holder(3, 8, 9, 2), holder(0, 1, 7, 1)]]))).toEqual([`0: ${pattern} 3-7 by 1`]);
  });

  it('counts workers as idle in serial code, and in regions that leave them out', () => {
    const thread = (number) => (r) => {
      parallel(r, number, 0, 5);
      if (number < 2) parallel(r, number, 7, 12, undefined, 2);
    };
    const { seconds } = totalsOf(makeTrace([[0, 1, 2, 3].map(thread)]));
    expect([seconds.idleThreads - seconds.limitedParallelism, seconds.limitedParallelism]).toEqual([6, 10]);
  });

  it('finds that one creator of tasks four times its pace feeds four workers', () => {
    const numbers = Array.from({ length: 28 }, (_, index) => index + 1);
    const creator = (r) => {
      for (const task of numbers) create(r, 200 * task - 1, 200 * task, task);
      r.call('!$omp barrier', 5600, 6400);
    };
    const worker = (index) => (r) =>
      r.call('!$omp barrier', 0, 6400, () => {
        for (const task of numbers) if (task % 7 === index) runTask(r, 200 * task, 200 * task + 800, task);
      });
    const [region] = analyse(team(6400, creator, ...[0, 1, 2, 3, 4, 5, 6].map(worker))).layer(tasksLayer).regions;
    expect(region).toMatchObject({ creators: 1, sustainableWorkers: 4, problems: [{ kind: 'creationBottleneck' }] });
  });
});

it('a join waits for its thread to end', () => {
  const main = (r) => r.call('pthread_join', 1, 7, () => record(r, 7, 'threadWait', 0, NONE, 5));
  const worker = (r) => r.call('work', 0, 6, () => record(r, 6, 'threadEnd', 0, NONE, 5));
  expect(listWaits(makeTrace([[main, worker]]))).toEqual(['0: threadJoin 1-6 by 1']);
});

it('the host waits for the last kernel in a synchronisation or a blocking copy, and not in an asynchronous one', () => {
  const host = (r) => {
    r.call('cuCtxSynchronize', 1, 9, () => r.call('DEVICE SYNCHRONIZE', 2, 9));
    r.call('cudaMemcpy', 11, 20);
    r.call('cudaMemcpyAsync', 21, 25);
  };
  const stream = (r) => {
    for (const [from, to] of [
      [0, 4],
      [4, 8],
      [10, 15],
      [20, 23],
    ])
      r.call('kernel', from, to);
  };
  const define = ({ locations }) => Object.assign(locations[1], { kind: 'stream' });
  expect(listWaits(makeTrace([[host, stream]], { define }))).toEqual([
    '0: waitForDevice 2-8 by 1',
    '0: waitForDevice 11-15 by 1',
  ]);
});
