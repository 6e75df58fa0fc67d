import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { launchOf } from '../../src/main/engine/launcher';
import { originOf } from '../../src/main/engine/origin-of';
import { Threads } from '../../src/main/engine/threads';
import { writeIndexTogether } from '../../src/main/engine/write-index-together';
import { inScratchFolder, writeOtf2 } from '../support/open-trace';
import { sharedIsMissing } from '../support/shared-files';

const filesOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder)
      .filter((name) => /^block|manifest/.test(name))
      .map((name) => [name, readFileSync(join(folder, name)).toString('base64')]),
  );

it('finds its place under each launcher, but not in a batch script', () => {
  expect(launchOf({ SLURM_PROCID: '3', SLURM_STEP_NUM_TASKS: '8' })).toEqual({ task: 3, tasks: 8 });
  expect(
    launchOf({ SLURM_PROCID: '0', SLURM_STEP_NUM_TASKS: '2', OMPI_COMM_WORLD_RANK: '5', OMPI_COMM_WORLD_SIZE: '6' }),
  ).toEqual({ task: 5, tasks: 6 });
  expect(launchOf({ SLURM_PROCID: '0', SLURM_NTASKS: '8' })).toBeNull();
  expect(launchOf({ PMI_RANK: '0', PMI_SIZE: '1' })).toBeNull();
});

describe.skipIf(sharedIsMissing)('indexing together', () => {
  it('under mpirun gives the index of a single process, analysed', () =>
    inScratchFolder((folder) => {
      const truth = writeOtf2(join(folder, 'run'), '--ranks 200 --iterations 20 --delay 50:5:8000000');
      const idlewave = [process.execPath, resolve('bin/idlewave.js')];
      const env = {
        ...process.env,
        IDLEWAVE_CACHE: join(folder, 'cache'),
        OMPI_ALLOW_RUN_AS_ROOT: '1',
        OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: '1',
      };
      const run = (...words) => execFileSync(words[0], words.slice(1), { cwd: folder, env, encoding: 'utf8' });
      const onThisMachine = '--oversubscribe --bind-to none --mca btl self,vader --mca oob_tcp_if_include lo'.split(
        ' ',
      );
      run(...idlewave, 'index', 'run', '-o', 'alone');
      expect(
        run('mpirun', ...onThisMachine, '-n', '3', ...idlewave, 'index', 'run', '-o', 'together').match(/Wrote/g),
      ).toHaveLength(1);
      expect(filesOf(join(folder, 'together'))).toEqual(filesOf(join(folder, 'alone')));
      expect(readdirSync(join(folder, 'together')).some((name) => name.startsWith('layer-'))).toBe(true);
      expect(JSON.parse(run(...idlewave, 'analyze', 'together', '--json')).waits.lateSender).toBeCloseTo(
        truth.seconds.lateSender,
        9,
      );
      expect(readdirSync(folder).filter((name) => name.endsWith('.part'))).toEqual([]);
    }));

  it('notices a task that died, and a rerun does only what is missing', () =>
    inScratchFolder(async (folder) => {
      writeOtf2(join(folder, 'run'), '--ranks 128 --iterations 5');
      const origin = originOf(join(folder, 'run'), 'test', new Threads(), null);
      const target = join(folder, 'index');
      const runTask = (task, tasks) =>
        writeIndexTogether({
          task,
          tasks,
          origin,
          folder: target,
          emit() {},
          signal: new AbortController().signal,
          silence: 1500,
        });
      await expect(runTask(0, 2)).rejects.toThrow('Task 1 stopped');
      const staging = join(
        folder,
        readdirSync(folder).find((name) => name.endsWith('.part')),
      );
      const written = [0, 2].map((block) => statSync(join(staging, `block-${block}`)).ino);
      await Promise.all([0, 1, 2].map((task) => runTask(task, 3)));
      expect([0, 2].map((block) => statSync(join(target, `block-${block}`)).ino)).toEqual(written);
      expect(Object.keys(filesOf(target))).toHaveLength(5);
      expect(readdirSync(folder).sort()).toEqual(['index', 'run']);
    }));
});
