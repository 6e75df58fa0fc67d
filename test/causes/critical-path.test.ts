import { describe, expect, test } from 'vitest';
import { criticalPathLayer } from '../../src/shared/analysis/critical-path/critical-path-layer';
import { dependencyKinds } from '../../src/shared/analysis/dependencies/dependencies';
import { dependenciesLayer } from '../../src/shared/analysis/dependencies/dependencies-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { NONE } from '../../src/shared/trace/definitions';
import { RecordKind } from '../../src/shared/trace/tables';
import { makeTrace } from '../support/made-trace';
import { rowsOf } from './rows';

const analyse = (ranks, options = {}) => new Analysis(makeTrace(ranks, options), { clockCorrection: false });
const piecesOf = (analysis) =>
  rowsOf(analysis.layer(criticalPathLayer)).map(({ location, start, end }) => [location, start, end]);
const linksOf = (analysis) =>
  rowsOf(analysis.layer(dependenciesLayer)).map(
    (row) =>
      `${dependencyKinds[row.kind]} ${row.sourceLocation}@${row.sourceTime} → ${row.location}@${row.time}${row.inferred ? '?' : ''}`,
  );
const record = (r, time, kind, ...columns) => r.builder.at(time).record(RecordKind[kind], ...columns);

describe('between processes', () => {
  test('it ends where the last rank enters MPI_Finalize, and follows the latest cause of a Waitall', () => {
    const sender = (time) => (r) => {
      r.call('f', 0, time);
      r.send(time, time + 1, 2);
      r.call('MPI_Finalize', time + 1, 20);
    };
    const receiver = (r) => {
      r.irecv(0, 1, 1);
      r.irecv(1, 2, 2);
      r.waitall(2, 10, [1, 0], [2, 1]);
      r.call('MPI_Finalize', 12, 13);
    };
    expect(piecesOf(analyse([sender(5), sender(8), receiver]))).toEqual([
      [1, 0, 8],
      [2, 8, 12],
    ]);
  });

  test('without MPI_Finalize it ends at the last event, on the lowest rank of a tie', () => {
    expect(piecesOf(analyse([4, 7, 7].map((end) => (r) => r.call('f', 1, end))))).toEqual([[1, 1, 7]]);
  });

  test('a trace without calls has no path', () => {
    expect(piecesOf(analyse([() => {}]))).toEqual([]);
  });

  test('clocks that make two ranks wait for each other make no loop', () => {
    const rank = (peer) => (r) => {
      r.call('f', 0, 2);
      r.receive(2, 5, peer);
      r.send(6, 7, peer);
    };
    expect(piecesOf(analyse([rank(1), rank(0)]))).toEqual([
      [1, 0, 5],
      [0, 5, 7],
    ]);
  });
});

describe('through threads', () => {
  test('it does not end on a thread that only wakes now and then', () => {
    const watchdog = (r) => {
      r.call('poll', 0, 1);
      r.call('poll', 50, 51);
    };
    expect(piecesOf(analyse([[(r) => r.call('f', 0, 40), watchdog]]))).toEqual([[0, 0, 40]]);
  });

  test('it forks to the slowest worker and joins again', () => {
    const member = (r, from, to) => {
      record(r, from, 'teamBegin', 1);
      r.call('work', from, to);
      record(r, to, 'teamEnd', 1);
    };
    const master = (r) =>
      r.call('main', 0, 20, () => {
        record(r, 3, 'fork');
        member(r, 3, 8);
        record(r, 16, 'join');
      });
    const analysis = analyse([[master, (r) => member(r, 4, 9), (r) => member(r, 5, 15)]]);
    expect(linksOf(analysis)).toEqual(['join 2@15 → 0@16', 'fork 0@3 → 1@4', 'fork 0@3 → 2@5']);
    expect(piecesOf(analysis)).toEqual([
      [0, 0, 3],
      [2, 3, 15],
      [0, 15, 20],
    ]);
  });

  test('it goes from a thread to its creator, and from a task to the thread that made it', () => {
    const main = (r) => r.call('main', 0, 3, () => record(r, 2, 'threadCreate', 1, NONE, 7));
    const creator = (r) => {
      record(r, 4, 'threadBegin', 1, NONE, 7);
      r.call('prepare', 4, 10, () => record(r, 9, 'taskCreate', 2, 0, 1));
    };
    const worker = (r) => {
      r.call('f', 0, 1);
      record(r, 11, 'taskSwitch', 2, 0, 1);
      r.call('!$omp task', 11, 30);
    };
    expect(piecesOf(analyse([[main, creator, worker]]))).toEqual([
      [0, 0, 2],
      [1, 2, 9],
      [2, 9, 30],
    ]);
  });
});

describe('through a device', () => {
  const define = (definitions) => {
    for (const location of definitions.locations.slice(1)) location.kind = 'stream';
    definitions.regions.push({ name: 'kernel', paradigm: 'gpu', role: 'kernel' });
    definitions.attributeNames.push('CUDA_STREAM_REF');
  };
  const host = (inside) => (r) => {
    r.call('prepare', 0, 1);
    for (const [index, time] of [1, 10, 13].entries())
      r.call('cudaLaunchKernel', time, time + 1, () => inside(r, time, index));
  };
  const stream =
    (kernels, inside = (_r, _time, _index) => {}) =>
    (r) => {
      for (const [index, [from, to]] of kernels.entries()) r.call('kernel', from, to, () => inside(r, from, index));
    };
  const kernels = [
    [3, 6],
    [12, 20],
    [21, 30],
  ];

  test('it follows the launch of a kernel on an idle stream, and stays on a stream with a queue', () => {
    const flow = (kind) => (r, time, index) => record(r, time, kind, NONE, NONE, index);
    const analysis = analyse([[host(flow('flowStart')), stream(kernels, flow('flowEnd'))]], { define });
    expect(linksOf(analysis)).toEqual(['launch 0@2 → 1@3', 'launch 0@11 → 1@12', 'launch 0@14 → 1@21']);
    expect(piecesOf(analysis)).toEqual([
      [0, 0, 11],
      [1, 11, 30],
    ]);
  });

  test('launches that name their stream are paired in order on it', () => {
    const named = (r, _time, index) => r.builder.attribute(0, index === 1 ? 2 : 1, false);
    const analysis = analyse([[host(named), stream([kernels[0], [15, 16]]), stream([kernels[2]])]], { define });
    expect(linksOf(analysis)).toEqual(['launch 0@2 → 1@3', 'launch 0@14 → 1@15', 'launch 0@11 → 2@21']);
  });

  test('other launches are inferred', () => {
    const analysis = analyse([[host(() => {}), stream(kernels)]], { define });
    expect(linksOf(analysis)).toEqual(['launch 0@2 → 1@3?', 'launch 0@11 → 1@12?', 'launch 0@14 → 1@21?']);
  });
});
