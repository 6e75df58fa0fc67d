import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect } from 'vitest';
import { extentOf } from '../../src/shared/index/manifest';
import { formatRanks, rankNumberIn, rankNumbers } from '../../src/shared/trace/rank-numbers';
import { restoreView, saveView } from '../../src/shared/user-data/saved-view';
import { defaultView } from '../../src/shared/view/view';
import { openEvents } from '../formats/read';
import { example, run } from '../support/command';
import { scratchFolder } from '../support/scratch';

const test = base.extend({ folder: scratchFolder });

/** Rank 5 of the example is delayed. Counted from 0, it would be rank 1 of this part. */
const part = `${example}#ranks=4-7`;
const json = async (words, folder) => JSON.parse((await run([...words, '--json'], folder)).stdout);

/** Every number that a result's keys or sentences give for a rank. */
function ranksNamedIn(text) {
  const named = [...text.matchAll(/"(?:rank|\w+Rank)": ?(\d+)|\b[Rr]anks? (\d+)/g)];
  return [...new Set(named.map(([, key, words]) => Number(key ?? words)))].sort();
}

test('the results of a part name only its own ranks', async ({ folder }) => {
  const report = await json(['analyze', part], folder);
  expect(report.waves[0].originRank).toBe(5);
  expect(report.findings.find(({ subject }) => subject.region === 'injected_delay').subject.rank).toBe(5);
  const picture = join(folder, 'part.svg');
  await run(['render', part, '-o', picture], folder);
  expect(ranksNamedIn(readFileSync(picture, 'utf8'))).toEqual([4, 5, 6, 7]);
  const texts = [JSON.stringify(report), (await run(['analyze', part, '--html'], folder)).stdout];
  for (const text of texts) expect([4, 5, 6, 7]).toEqual(expect.arrayContaining(ranksNamedIn(text)));
});

test('typed ranks are those of the run', async ({ folder }) => {
  const [found, profile, refused, replayed, unchanged] = await Promise.all([
    json(['search', part, 'injected_delay rank:5'], folder),
    json(['profile', part, '--ranks', '5'], folder),
    run(['profile', part, '--ranks', '1'], folder),
    json(['replay', part, '--remove-delays', '5', '--delay', '7:0.7s:200ms'], folder),
    json(['replay', part, '--remove-delays', '5'], folder),
  ]);
  expect(found.matches.map(({ rank }) => rank)).toEqual([5]);
  expect(profile.regions.map(({ name }) => name)).toContain('injected_delay');
  expect(refused.stderr).toContain('There is no rank 1: the trace has ranks 4 to 7.');
  expect(unchanged.seconds).toBeLessThan(unchanged.measuredSeconds - 0.03);
  expect(replayed.seconds).toBeGreaterThan(unchanged.seconds + 0.1);
});

test.for(['part.otf2', 'part.json'])('%s keeps the numbers, also for a part of the part', async (name, { folder }) => {
  const path = join(folder, name);
  await run(['convert', example, '--ranks', '4-5,9', '-o', path], folder);
  const { matches } = await json(['search', `${path}#ranks=5,9`, 'MPI_Init'], folder);
  expect(matches.map(({ rank }) => rank).sort()).toEqual([5, 9]);
});

const named = (names) =>
  openEvents(
    names.flatMap((name, pid) => [
      { ph: 'M', name: 'process_name', pid, args: { name } },
      { ph: 'X', name: 'work', pid, tid: 0, ts: 0, dur: 1 },
    ]),
  );

test('names give the numbers only if all have different ones', async () => {
  const numbers = async (...names) => rankNumbers((await named(names)).definitions);
  expect(await numbers('MPI Rank 6', 'rank-4')).toEqual([6, 4]);
  expect(await numbers('Rank 6', 'monitor')).toEqual([0, 1]);
  expect(await numbers('Rank 6', 'Rank 6 loader')).toEqual([0, 1]);
  expect(['pagerank4', 'local_rank3', 'trace_rank12'].map(rankNumberIn)).toEqual([null, null, 12]);
  expect(formatRanks([8, 1, 0, 2])).toBe('0-2,8');
});

test('views store rank numbers, and older ones still count rows', async () => {
  const { definitions } = await named(['Rank 1', 'Rank 2', 'Rank 3']);
  const trace = { definitions, extent: extentOf([]) };
  const pinnedBy = (saved) => restoreView(saved, defaultView, trace).pinned;
  const saved = saveView({ ...defaultView, pinned: [1], ranks: [0, 1] }, trace);
  expect(saved).toMatchObject({ pinned: [2], ranks: [1, 2] });
  expect(pinnedBy(saved)).toEqual([1]);
  expect(pinnedBy({ pinned: [2] })).toEqual([2]);
  expect(pinnedBy({ pinned: [3] })).toEqual([2]);
});
