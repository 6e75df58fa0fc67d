import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { launchOf } from '../../src/main/engine/launcher';
import { originOf } from '../../src/main/engine/origin-of';
import { Threads } from '../../src/main/engine/threads';
import { writeIndexTogether } from '../../src/main/engine/write-index-together';
import { run } from '../support/command';
import { inScratchFolder, writeOtf2 } from '../support/open-trace';
import { sharedIsMissing } from '../support/shared-files';

const filesOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder)
      .filter((name) => /^block|manifest/.test(name))
      .map((name) => [name, readFileSync(join(folder, name)).toString('base64')]),
  );

it('finds its place under each launcher, but not in a batch script or an interactive shell', () => {
  const step = { SLURM_PROCID: '0', SLURM_STEP_NUM_TASKS: '4' };
  expect(launchOf({ ...step, SLURM_PROCID: '3' })).toEqual({ task: 3 });
  expect(launchOf({ ...step, OMPI_COMM_WORLD_RANK: '5', OMPI_COMM_WORLD_SIZE: '6' })).toEqual({ task: 5 });
  expect(launchOf({ PMIX_RANK: '2' })).toEqual({ task: 2 });
  expect(launchOf({ PALS_RANKID: '0' })).toEqual({ task: 0 });
  expect(launchOf({ SLURM_PROCID: '0', SLURM_NTASKS: '8' })).toBeNull();
  expect(launchOf({ PMI_RANK: '0', PMI_SIZE: '1' })).toBeNull();
  expect(launchOf({ ...step, SLURM_PTY_PORT: '40000' }, true)).toBeNull();
  expect(launchOf({ ...step, SLURM_PTY_PORT: '40000' }, false)).toEqual({ task: 0 });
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
      const execute = (...words) => execFileSync(words[0], words.slice(1), { cwd: folder, env, encoding: 'utf8' });
      const onThisMachine = '--oversubscribe --bind-to none --mca btl self,vader --mca oob_tcp_if_include lo'.split(
        ' ',
      );
      execute(...idlewave, 'index', 'run', '-o', 'alone');
      expect(
        execute('mpirun', ...onThisMachine, '-n', '3', ...idlewave, 'index', 'run', '-o', 'together').match(/Wrote/g),
      ).toHaveLength(1);
      expect(filesOf(join(folder, 'together'))).toEqual(filesOf(join(folder, 'alone')));
      expect(readdirSync(join(folder, 'together')).some((name) => name.startsWith('layer-'))).toBe(true);
      expect(JSON.parse(execute(...idlewave, 'analyze', 'together', '--json')).waits.lateSender).toBeCloseTo(
        truth.seconds.lateSender,
        9,
      );
      expect(readdirSync(folder).filter((name) => name.endsWith('.part'))).toEqual([]);
    }));

  it.each([
    ['the other tasks do not exist', [{ SLURM_PROCID: '0', SLURM_STEP_NUM_TASKS: '4' }]],
    ['only the ranks are known', ['0', '1', '2'].map((rank) => ({ PALS_RANKID: rank }))],
  ])('writes one index when %s', (_, environments) =>
    inScratchFolder(async (folder) => {
      const [source, alone, together] = ['run', 'alone', 'together'].map((name) => join(folder, name));
      writeOtf2(source, '--ranks 128 --iterations 5');
      await run(['index', source, '-o', alone], folder);
      const tasks = await Promise.all(environments.map((each) => run(['index', source, '-o', together], folder, each)));
      expect(tasks.map(({ status, stderr, stdout }) => [status, stderr, stdout.includes('Wrote')])).toEqual(
        environments.map((_, task) => [0, '', task === 0]),
      );
      expect(filesOf(together)).toEqual(filesOf(alone));
      expect(readdirSync(folder).filter((name) => name.endsWith('.part'))).toEqual([]);
    }),
  );

  /** Tasks in this process, on a trace of four blocks. `read` lists the blocks that any of them has read. */
  const withTasks = (test) => () =>
    inScratchFolder(async (folder) => {
      writeOtf2(join(folder, 'run'), '--ranks 128 --iterations 5');
      const real = originOf(join(folder, 'run'), 'test', new Threads(), null);
      const target = join(folder, 'index');
      const read = [];
      const runTask = (task, afterBlock = () => {}) => {
        const build = (request) =>
          real.build({
            ...request,
            emit(event) {
              request.emit(event);
              if (event.type === 'block') afterBlock(read.push(event.index));
            },
          });
        const { signal } = new AbortController();
        return writeIndexTogether({
          task,
          origin: { ...real, build },
          folder: target,
          emit() {},
          signal,
          silence: 300,
        });
      };
      await test({ folder, target, read, runTask, staging: `${target}.${real.identity.id.slice(0, 8)}.part` });
    });

  it(
    'reads each block once, also when it is run again after a failure',
    withTasks(async ({ folder, target, read, runTask }) => {
      const fail = () => {
        throw new Error('The job has reached its time limit.');
      };
      await expect(runTask(0, fail)).rejects.toThrow('time limit');
      await Promise.all([0, 1, 2].map((task) => runTask(task)));
      expect(read.sort()).toEqual([0, 1, 2, 3]);
      expect(Object.keys(filesOf(target))).toHaveLength(5);
      expect(readdirSync(folder).sort()).toEqual(['index', 'run']);
    }),
  );

  it(
    'takes over the work of tasks that died, here or on another node',
    withTasks(async ({ target, read, runTask, staging }) => {
      mkdirSync(staging);
      writeFileSync(join(staging, 'block-0.claim'), `other-node@1@${Date.now()}-0`);
      for (const unit of ['block-1', 'manifest'])
        writeFileSync(join(staging, `${unit}.claim`), `${hostname()}@99999999@${Date.now()}-0`);
      await runTask(0);
      expect(read).toEqual([2, 3, 1, 0]);
      expect(readdirSync(target)).toHaveLength(6);
    }),
  );

  it(
    'keeps the folder that the tasks share out of the index, since a slow task may still write to it',
    withTasks(async ({ target, runTask, staging }) => {
      mkdirSync(staging);
      const shared = statSync(staging).ino;
      await runTask(0);
      expect(statSync(target).ino).not.toBe(shared);
    }),
  );

  it(
    'finishes an index whose last task failed while putting it in place',
    withTasks(async ({ target, read, runTask }) => {
      const occupy = (count) => count === 4 && writeFileSync(target, 'not an index');
      await expect(runTask(0, occupy)).rejects.toThrow('something other than an index');
      rmSync(target);
      await runTask(0);
      expect(read).toEqual([0, 1, 2, 3]);
      expect(readdirSync(target)).toHaveLength(6);
    }),
  );

  it(
    'keeps no block of a trace that changed',
    withTasks(async ({ folder, runTask }) => {
      const change = () => appendFileSync(join(folder, 'run/traces/0.evt'), '\0');
      await expect(runTask(0, change)).rejects.toThrow('has changed');
      expect(readdirSync(folder)).toEqual(['run']);
    }),
  );
});
