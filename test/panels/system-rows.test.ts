import { expect, test } from 'vitest';
import { systemRows } from '../../src/renderer/panels/profile/system-rows';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { groupTimes } from '../../src/shared/query/profile/rank-summary';
import { NONE } from '../../src/shared/trace/definitions';
import { makeTrace } from '../support/made-trace';

function outline(parents, nodes, ranks = null) {
  const work = (ticks) => (r) => r.call('work', 0, ticks);
  const trace = makeTrace([work(1), [work(2), work(4)], work(8), work(16)], {
    define({ system, processes }) {
      system.push(...parents.map((parent, index) => ({ name: `place ${index}`, kind: '', parent })));
      for (const [rank, process] of processes.entries()) process.node = nodes[rank];
    },
  });
  const lines = (rows, indent) =>
    rows.flatMap((row) => [`${indent}${row.name}: ${row.seconds[0]}`, ...lines(row.children, `${indent}  `)]);
  return lines(systemRows(trace.definitions, ranks, new Analysis(trace).query(groupTimes, { ranks })), '');
}

test('time adds up from threads to the machine, and a rank without a place stands alone', () => {
  expect(outline([NONE, 0, 0], [1, 2, 1, NONE])).toEqual([
    'place 0: 15',
    '  place 1: 9',
    '    Rank 0: 1',
    '    Rank 2: 8',
    '  place 2: 6',
    '    Rank 1: 6',
    '      Thread 0: 2',
    '      Thread 1: 4',
    'Rank 3: 16',
  ]);
});

test('places without a shown rank are left out, and a circle of places ends', () => {
  expect(outline([1, 0, NONE], [0, 2, 0, 2], [0, 2])).toEqual([
    'place 1: 9',
    '  place 0: 9',
    '    Rank 0: 1',
    '    Rank 2: 8',
  ]);
});
