import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { causeQueries } from '../../src/shared/query/causes';
import { RecordKind } from '../../src/shared/trace/tables';
import { makeTrace } from '../support/made-trace';

function asking(ranks) {
  const analysis = new Analysis(makeTrace(ranks), { clockCorrection: false });
  return (name, parameters = {}) => analysis.query(causeQueries[name], parameters);
}

const costsOf = ({ causes }) =>
  causes.map(({ rank, region, shortTerm, longTerm }) => [rank, region, shortTerm, longTerm]);

test('imbalance and impact, within and between partitions', () => {
  const rank = (name, end) => (r) => {
    r.call(name, 0, end);
    r.collective('barrier', end, 10);
  };
  const { seconds, regions, ranks } = asking([rank('f', 10), rank('f', 6), rank('g', 7)])('criticalPathProfile');
  expect(seconds).toBe(10);
  expect(ranks).toEqual([{ rank: 0, seconds: 10 }]);
  const [imbalance, intraPartition, interPartition, impact] = [14 / 3, 4, 3, 23].map((value) =>
    expect.closeTo(value, 9),
  );
  expect(regions).toMatchObject([
    { name: 'f', exclusive: 10, imbalance, intraPartition, interPartition, impact },
    { name: 'g', exclusive: 0, imbalance: 0, impact: 7 },
  ]);
});

describe('a delay that passes through one rank to the next', () => {
  const ask = asking([
    (r) => {
      r.call('f', 0, 5);
      r.send(5, 5, 1);
    },
    (r) => {
      r.call('f', 0, 2);
      r.receive(2, 5, 0);
      r.call('g', 5, 6);
      r.send(6, 6, 2);
    },
    (r) => {
      r.call('f', 0, 2);
      r.receive(2, 6, 1);
      r.call('h', 6, 8);
    },
  ]);

  test('has short-term and long-term costs', () => {
    const report = ask('delayCosts');
    expect(costsOf(report)).toEqual([
      [0, 'f', 3, 3],
      [1, 'g', 1, 0],
    ]);
    expect(report).toMatchObject({ explained: 7, unattributed: 0 });
    expect(report.patterns).toEqual([
      { pattern: 'lateSender', seconds: 7, direct: 4, indirect: 3, propagating: 3, terminal: 4 },
    ]);
    expect(ask('delayCosts', { limit: 1 }).omitted).toEqual({ count: 1, seconds: 1 });
  });

  test('makes a direct, propagating wait and a mostly indirect, terminal one', () => {
    expect(ask('waitCosts', { wait: 0 })).toEqual({ direct: 3, indirect: 0, propagating: 3, terminal: 0, caused: 3 });
    expect(ask('waitCosts', { wait: 1 })).toEqual({ direct: 1, indirect: 3, propagating: 0, terminal: 4, caused: 0 });
    expect(() => ask('waitCosts', { wait: 99 })).toThrow('no wait number 99');
  });

  test('is found by asking why', () => {
    expect(ask('waitOfCall', { location: 2, time: 1, depth: 1 })).toBeNull();
    const { wait } = ask('waitOfCall', { location: 2, time: 3, depth: 1 });
    expect(ask('whyWait', { wait })).toMatchObject({
      waits: [
        { location: 2, from: 2, to: 6, name: 'MPI_Recv' },
        { location: 1, from: 2, to: 5 },
      ],
      origin: { location: 0, from: 0, to: 5, name: 'f', excess: 3 },
    });
    const [, { regionIndex }] = ask('delayCosts').causes;
    expect(ask('whyWait', { wait, through: regionIndex }).origin).toMatchObject({ location: 1, name: 'g', excess: 1 });
    expect(() => ask('whyWait', { wait: 2 })).toThrow('no wait number 2');
  });

  test('lies on a path whose profile follows a range', () => {
    const { seconds, regions } = ask('criticalPathProfileIn', { range: { from: 3, to: 7 } });
    const onPath = regions.filter(({ exclusive }) => exclusive > 0).map(({ name, exclusive }) => [name, exclusive]);
    expect([seconds, Object.fromEntries(onPath)]).toEqual([4, { f: 2, g: 1, h: 1 }]);
  });

  test('lies on a path that can be stepped along', () => {
    expect(ask('criticalPiece', { after: 0 })).toEqual({ index: 0, count: 3, location: 0, from: 0, to: 5, name: 'f' });
    expect(ask('criticalPiece', { after: 5 })).toMatchObject({ index: 1, name: 'g' });
    expect(ask('criticalPiece', { before: 6 })).toMatchObject({ index: 1 });
    expect(ask('criticalPiece', { rank: 2 })).toMatchObject({ index: 2 });
    expect(ask('criticalPiece', { region: ask('delayCosts').causes[1].regionIndex })).toMatchObject({ index: 1 });
    expect([ask('criticalPiece', { after: 8 }), ask('criticalPiece', { before: 0 })]).toEqual([null, null]);
  });
});

test('waiting for a rank that had not started is unattributed', () => {
  const ask = asking([(r) => r.send(5, 6, 1), (r) => r.receive(0, 6, 0)]);
  expect(ask('delayCosts')).toMatchObject({ explained: 5, unattributed: 5, causes: [] });
  expect(ask('whyWait', { wait: 0 }).origin).toBeNull();
});

test('a trace that cannot show waiting says so', () => {
  const bare = asking([(r) => r.call('MPI_Send', 5, 6), (r) => r.call('MPI_Recv', 0, 6)]);
  expect(bare('delayCosts').unavailable).toContain('not their messages');
  expect(bare('criticalPathProfile').caveat).toContain('counts as work');
  expect(asking([(r) => r.call('f', 0, 1)])('delayCosts').unavailable).toContain('records no communication');
  const prompt = asking([(r) => r.send(0, 1, 1), (r) => r.receive(2, 3, 0)]);
  expect(prompt('delayCosts')).toMatchObject({ unavailable: null, caveat: null, explained: 0 });
});

test('start-up is marked, and shut-down is kept apart but can still be asked about', () => {
  const rank = (initEnd, workEnd) => (r) => {
    r.call('MPI_Init', 0, initEnd);
    r.collective('barrier', initEnd, 10);
    r.call('f', 10, workEnd);
    r.call('MPI_Finalize', workEnd, 30);
  };
  const ask = asking([rank(9, 12), rank(5, 19)]);
  expect(ask('delayCosts')).toMatchObject({
    explained: 4,
    startup: 4,
    shutdown: 7,
    causes: [{ region: 'MPI_Init', startup: true }],
  });
  expect(ask('criticalPathProfile')).toMatchObject({ seconds: 19, startupSeconds: 9 });
  expect(ask('whyWait', { wait: 0 }).origin).toMatchObject({ location: 1, name: 'f', excess: 7 });
});

test('a worker is compared with its master, and its time counts for the call that forked it', () => {
  const member = (r, end) => {
    r.builder.at(2).record(RecordKind.teamBegin, 1);
    r.call('!$omp parallel', 2, end, () => r.call('f', 2, end));
    r.builder.record(RecordKind.teamEnd, 1);
  };
  const master = (r) =>
    r.call('main', 0, 13, () => {
      r.builder.at(2).record(RecordKind.fork);
      member(r, 8);
      r.builder.at(12).record(RecordKind.join);
    });
  const { regions } = asking([[master, (r) => member(r, 12)]])('criticalPathProfile');
  expect(regions.find(({ name }) => name === 'f')).toMatchObject({ exclusive: 10, imbalance: 2, interPartition: 0 });
  expect(regions.find(({ name }) => name === 'main')).toMatchObject({ exclusive: 3, inclusive: 13 });
});
