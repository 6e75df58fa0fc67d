import { describe, expect, it } from 'vitest';
import { waitBreakdown } from '../../src/shared/query/waits/wait-breakdown';
import { waitMatrix } from '../../src/shared/query/waits/wait-matrix';
import { ROOT } from '../../src/shared/trace/call-tree';
import { NONE } from '../../src/shared/trace/definitions';
import { classifyRegion } from '../../src/shared/trace/regions';
import { makeTrace } from '../support/made-trace';
import { analyse, totalsOf } from './list-waits';

/** Rank 1 waits 3 for rank 0 in `first`, and rank 2, alone on a second machine, waits 4 for rank 1 in `second`. */
const relay = makeTrace(
  [
    (r) => r.send(5, 5, 1),
    (r) => {
      r.call('first', 0, 5, () => r.receive(2, 5, 0));
      r.send(6, 6, 2);
    },
    (r) => r.call('second', 0, 6, () => r.receive(2, 6, 1)),
  ],
  {
    define({ system, processes }) {
      system.push({ name: 'east', kind: 'machine', parent: NONE }, { name: 'west', kind: 'machine', parent: NONE });
      for (const [rank, parent] of [0, 0, 1].entries())
        processes[rank].node = system.push({ name: `n${rank}`, kind: 'node', parent }) - 1;
    },
  },
);

describe('totals', () => {
  it.each([
    ['barrier', 'barrierCompletion'],
    ['allreduce', 'nxnCompletion'],
  ])('count the completion of a %s from the first leave', (operation, metric) => {
    const trace = makeTrace([0, 2, 5].map((enter, rank) => (r) => r.collective(operation, enter, 6 + rank)));
    expect(totalsOf(trace).seconds[metric]).toBe(0 + 1 + 2);
  });

  it('are split by distance', () => {
    expect(totalsOf(relay).distances).toEqual({ withinNode: 0, betweenNodes: 3, betweenMachines: 4 });
  });

  it('are zero where the tracer saw no wait, and null with a reason where it could not have', () => {
    const { seconds, unavailable, distances } = totalsOf(
      makeTrace([0, 1].map(() => (r) => r.call('MPI_Sendrecv', 0, 1))),
    );
    expect([seconds.waitAtBarrier, seconds.lateSender, seconds.ompFork, distances]).toEqual([0, null, null, null]);
    expect(unavailable.lateSender).toBe('The trace records point-to-point calls, but not their messages.');
  });

  it('do not take a program called mpi_gather for the collective', () => {
    const declared = { paradigm: 'user', role: 'function' };
    expect(['mpi_gather', 'mpi_gather_', 'MPI_Gather'].map((name) => classifyRegion(name, declared).role)).toEqual([
      'function',
      'collective',
      'collective',
    ]);
  });
});

describe('the breakdown', () => {
  const ask = (choice) =>
    analyse(relay).query(waitBreakdown, { metric: 'lateSender', path: ROOT, distance: null, ...choice });
  const byLocation = (choice) => ask(choice).locations.map(({ seconds }) => seconds);

  it('narrows by call path, range, distance and ranks', () => {
    const second = ask({}).paths.find(({ name }) => name === 'second');
    expect(second.seconds).toBe(4);
    expect(byLocation({})).toEqual([0, 3, 4]);
    expect(byLocation({ path: second.path })).toEqual([0, 0, 4]);
    expect(byLocation({ range: { from: 4, to: 9 } })).toEqual([0, 1, 2]);
    expect(byLocation({ distance: 'betweenNodes' })).toEqual([0, 3, 0]);
    expect(byLocation({ ranks: [2] })).toEqual([4]);
    expect(byLocation({ metric: 'time', path: second.path })).toEqual([0, 0, 6]);
  });

  it('has rows that add up to the row above them, and none is more than all time', () => {
    const trace = makeTrace([0, 2, 5].map((enter, rank) => (r) => r.collective('barrier', enter, 6 + rank)));
    const { metrics } = analyse(trace).query(waitBreakdown, { metric: 'waiting', path: ROOT, distance: null });
    const given = (nodes) =>
      nodes.filter(({ seconds }) => seconds).map(({ key, seconds, children }) => [key, seconds, ...given(children)]);
    expect(given(metrics)).toEqual([
      ['time', 3 * 8],
      ['waiting', 8, ['Collective', 8, ['waitAtBarrier', 8]]],
      ['otherLoss', 3, ['barrierCompletion', 3]],
    ]);
    expect(byLocation({ metric: 'time' })).toEqual([6, 6, 6]);
  });

  it('gives the longest wait of each location', () => {
    expect(ask({}).locations[2].longest).toEqual({ from: 2, to: 6, depth: 2 });
  });
});

describe('the matrix', () => {
  const ask = (choice) => analyse(relay).query(waitMatrix, choice);

  it('has a row for who waited and a column for whom', () => {
    expect(ask({ by: 'machine' })).toEqual({
      labels: ['east', 'west'],
      seconds: Float64Array.of(3, 0, 4, 0),
      within: 3,
      between: 4,
    });
  });

  it.each(['1-2', ' 1–2 |', '１-２｜'])('takes the groups "%s", and puts the other ranks together', (lists) => {
    expect(ask({ by: 'lists', lists })).toMatchObject({ within: 4, between: 3 });
  });

  it.each([
    ['0-1 | 1', /two groups/],
    ['3', /no rank 3/],
  ])('refuses the groups "%s"', (lists, message) => {
    expect(() => ask({ by: 'lists', lists })).toThrow(message);
  });
});
