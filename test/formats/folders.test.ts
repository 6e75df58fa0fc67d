import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { test as base, describe, expect } from 'vitest';
import { diskFiles } from '../../src/main/disk/disk-files';
import { nameRankFolders, nameSeparateRuns, ranksInNames } from '../../src/shared/formats/numbered-names';
import { recognise } from '../../src/shared/formats/registry/formats';
import { rankNumbers } from '../../src/shared/trace/rank-numbers';
import { example, run } from '../support/command';
import { scratchFolder } from '../support/scratch';
import { callsOf, defectsOf, openFiles } from './read';

const test = base.extend({ folder: scratchFolder });
const events = (ts = 0) => [{ ph: 'X', name: 'work', pid: 1, tid: 1, ts, dur: 10 }];
const plain = (ts = 0) => JSON.stringify(events(ts));
const profiled = (rank, size) => JSON.stringify({ distributedInfo: { rank, world_size: size }, traceEvents: events() });
const paraver = '#Paraver (01/01/24 at 10:00):10_ns:0:1:1(1:1)\n1:0:1:1:1:0:10:1\n';
const summary = async (contents) => {
  const trace = await openFiles(contents);
  return [rankNumbers(trace.definitions), defectsOf(trace)];
};

describe('a folder with a file for each rank', () => {
  test('names the ranks that are missing', async () => {
    const alone = await openFiles({ 'a.json': profiled(5, 8) });
    expect(rankNumbers(alone.definitions)).toEqual([5]);
    expect(alone.health).toMatchObject([{ kind: 'missingRank', count: 7 }]);
    expect(alone.health[0].message).toContain('The trace lacks ranks 0 to 4, 6 and 7 of a job with 8 ranks.');
    expect(await summary({ 'a.json': profiled(1, 2), 'b.json': profiled(0, 2) })).toEqual([[0, 1], {}]);
    expect(await summary({ 't0.json': plain(), 't2.json': plain() })).toEqual([[0, 2], { missingRank: 1 }]);
    expect(await summary({ 'rank1.json': plain(), 'rank2.json': plain() })).toEqual([[1, 2], {}]);
  });

  test.for(['', '\0\0\0\0', '[', '{"traceEvents":[]}'])('names a file that holds only %j', async (content) => {
    const trace = await openFiles({ 'rank0.json': plain(), 'rank1.json': content, 'config.json': '{}' });
    expect(defectsOf(trace)).toEqual({ unreadableFile: 1 });
    expect(trace.health[0].message).toContain('rank1.json');
  });

  test('names an empty file whatever it is called', async () => {
    expect(await summary({ 'alpha.json': plain(), 'beta.json': '', 'job.err': '' })).toEqual([
      [0],
      { unreadableFile: 1 },
    ]);
  });

  test('reads no rank twice', async () => {
    const copies = { 'rank0.json.gz': gzipSync(plain()), 'rank0 (1).json': plain(), 'rank0.json.bak': plain() };
    expect(await summary({ 'rank0.json': plain(), 'rank1.json': plain(), ...copies })).toEqual([[0, 1], {}]);
  });

  test('may have a subfolder for each', async () => {
    const trace = await openFiles({ 'rank10/t.json': plain(5), 'rank9/t.json': plain(), 'logs/t.json': plain() });
    expect(rankNumbers(trace.definitions)).toEqual([9, 10]);
    expect(callsOf(trace, 1000)).toEqual([['work 0-10'], ['work 5-15']]);
  });

  test('is told from one with several runs', async () => {
    await expect(openFiles({ 'run1.json': plain(), 'run2.json': plain() })).rejects.toThrow('several traces');
    await expect(openFiles({ 'a.prv': paraver, 'other.json': plain() })).rejects.toThrow('several traces');
    expect(await summary({ 'old.json': plain(), 'new.json': plain(11) })).toEqual([[0, 1], { separateTimes: 1 }]);
    expect(await summary({ 'old.json': plain(), 'new.json': plain(10) })).toEqual([[0, 1], {}]);
  });

  test('by the numbers in its names', () => {
    const runs = ['n100 n200', 'size=3 size=9', 'rank0_rep1 rank0_rep2'];
    const ranks = ['n0 n4', 'n1 n2', 'rank=4 rank=8', 'host1_4711 host2_815'];
    expect([...runs, ...ranks].filter((names) => nameSeparateRuns(names.split(' ')))).toEqual(runs);
    expect(ranksInNames(['t-2.v1', 't-0.v1'])).toEqual([2, 0]);
    expect(ranksInNames(['lulesh_8', 'lulesh_27'])).toBeNull();
    const folders = ['node1 node2', 'node2 node8', 'exp0 exp1'];
    expect(folders.map((names) => nameRankFolders(names.split(' ')))).toEqual([true, false, false]);
  });
});

test('exports beside a trace do not change what its folder opens', async ({ folder }) => {
  const exports = join(folder, 'exports');
  const convert = (name) => run(['convert', example, '--ranks', '3', '-o', join(exports, name)], folder);
  mkdirSync(exports);
  await Promise.all(['rank2.json', 'part.otf2', 'cut'].map(convert));
  const write = (files) => (own) => {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(own, name), content);
  };
  const recordings = [
    write({ 'rank0.json': plain(), 'rank1.json': plain() }),
    write({ 'run.prv': paraver }),
    (own) => cpSync(join(example, '..'), own, { recursive: true }),
    (own) => cpSync(join(exports, 'cut'), own, { recursive: true }),
  ];
  for (const [index, record] of recordings.entries()) {
    const own = join(folder, `run${index}`);
    mkdirSync(own);
    record(own);
    const before = recognise(own, diskFiles).source;
    cpSync(exports, own, { recursive: true });
    expect(recognise(own, diskFiles).source).toEqual(before);
  }
  expect(recognise(exports, diskFiles).source.path).toBe(join(exports, 'part.otf2'));
});
