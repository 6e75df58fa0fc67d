import { test as base, expect, vi } from 'vitest';
import { example, run } from '../support/command';
import { scratchFolder } from '../support/scratch';

const test = base.extend({ folder: scratchFolder });
vi.setConfig({ testTimeout: 60_000 });

test('search counts what profile counts, and lists the first matches', async ({ folder }) => {
  const json = async (...words) => JSON.parse((await run([...words, '--json'], folder)).stdout);
  const { calls, inclusive } = (await json('profile', example)).regions.find(({ name }) => name === 'MPI_Waitall');
  const { count, matches } = await json('search', example, 'MPI_Waitall');
  expect([count, matches.length]).toEqual([calls, calls]);
  expect(matches.reduce((sum, { seconds }) => sum + seconds, 0)).toBeCloseTo(inclusive, 9);
  const longest = await json('search', example, 'MPI_Waitall', '--sort', 'duration', '--limit', '1');
  expect(longest.matches[0].seconds).toBe(Math.max(...matches.map(({ seconds }) => seconds)));
  expect(await json('search', example, 'wait>40ms', 'rank:8-15', '--limit', '1')).toMatchObject({
    count: 8,
    omitted: 7,
    matches: [{ rank: 8, name: 'MPI_Waitall', start: expect.closeTo(0.648, 3), seconds: expect.closeTo(0.05, 3) }],
  });
});

test('a bad query is refused before the trace is read', async ({ folder }) => {
  expect(await run(['search', 'no-such-trace', 'MPI_Wait dur>soon'], folder)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('at character 10, “dur>soon”'),
  });
});
