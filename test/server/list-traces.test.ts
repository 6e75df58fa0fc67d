import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { test as base, expect } from 'vitest';
import { listTracesIn } from '../../src/main/server/list-traces';
import { isPath, matchingPaths } from '../../src/shared/text/trace-list';
import { scratchFolder } from '../support/scratch';

const test = base.extend({ folder: scratchFolder });

const rankFile = (rank) =>
  JSON.stringify({
    distributedInfo: { rank, world_size: 2 },
    traceEvents: [{ ph: 'X', name: 'f', ts: 0, dur: 5, pid: rank, tid: 1 }],
  });

async function listed(folder, files, limits = undefined) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const { paths, isComplete } = await listTracesIn([folder], limits);
  return { names: paths.map((path) => relative(folder, path)), isComplete };
}

const empty = (names) => Object.fromEntries(names.map((name) => [name, '']));

test('lists the traces of every format, indexes and folders of ranks, but no other JSON', async ({ folder }) => {
  const names = ['a.cubex', 'a.otf2', 'a.paje', 'a.perfetto-trace', 'a.pftrace', 'a.prv'].map((name) =>
    join('each', name),
  );
  const files = {
    ...empty([...names, 'each/a.pcf', 'home.index/idlewave-manifest']),
    'job/rank0.json': rankFile(0),
    'job/rank1.json': rankFile(1),
    'job/config.json': '{"batch": 8}',
  };
  expect(await listed(folder, files)).toEqual({
    names: [...names, 'home.index', 'job', join('job', 'rank0.json'), join('job', 'rank1.json')],
    isComplete: true,
  });
});

test.for([
  [{ depth: 2, paths: 3 }, 3, true],
  [{ depth: 1, paths: 3 }, 2, false],
  [{ depth: 2, paths: 2 }, 2, false],
])('says whether it has listed all, with the limits %j', async ([limits, count, isComplete], { folder }) => {
  const names = ['z.prv', join('a', 'z.prv'), join('a', 'a', 'z.prv')];
  expect(await listed(folder, empty(names), limits)).toEqual({ names: names.slice(0, count), isComplete });
});

test("typed words find a run's own trace first", () => {
  const paths = ['/s/run-10/traces.otf2', '/s/run-1/profile.cubex', '/s/run-1/traces.otf2', '/s/job/0.json', '/s/job'];
  expect(matchingPaths(paths, 'run-1')).toEqual([paths[2], paths[1], paths[0]]);
  expect(matchingPaths(paths, 'JOB')).toEqual([paths[4], paths[3]]);
  expect(['/s/run', './run', '../run', 'C:\\run', 'run', 's/run', ''].filter(isPath)).toHaveLength(4);
});
