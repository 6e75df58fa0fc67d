import { readdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { SharedJobs } from '../../src/main/engine/shared-jobs';
import { Threads } from '../../src/main/engine/threads';
import { inScratchFolder } from '../support/open-trace';

/** Three tasks in this process, and a layer of six parts. `ran` lists which task ran which job. */
const withTasks = (test) => () =>
  inScratchFolder(async (parent) => {
    const folder = join(parent, 'jobs');
    const tasks = [0, 1, 2].map(
      (task) => new SharedJobs(folder, task === 0, new Threads(), new AbortController().signal),
    );
    const ran = [];
    const layerOn = (task) => {
      const job = (name, result) => ran.push({ task, name }) && Promise.resolve(result);
      const parts = [0, 1, 2, 3, 4, 5].map((part) => () => job(part, Int32Array.of(part * part)));
      return tasks[task].run({ digest: 'd', parts, join: (all) => job('join', all.join()) });
    };
    try {
      await test({ parent, folder, tasks, ran, layerOn });
    } finally {
      for (const task of tasks) task.close();
    }
  });

it(
  'runs each job of a layer once, on all tasks, and gives each the result',
  withTasks(async ({ ran, layerOn }) => {
    expect(await Promise.all([0, 1, 2].map(layerOn))).toEqual(Array(3).fill('0,1,4,9,16,25'));
    expect(ran.map(({ name }) => name).sort()).toEqual([0, 1, 2, 3, 4, 5, 'join']);
    expect(new Set(ran.map(({ task }) => task)).size).toBe(3);
  }),
);

it(
  'takes over the jobs of a task that died',
  withTasks(async ({ folder, ran, layerOn }) => {
    for (const unit of ['d-2', 'd'])
      writeFileSync(join(folder, `${unit}.claim`), `${hostname()}@99999999@${Date.now()}-0`);
    expect(await layerOn(0)).toBe('0,1,4,9,16,25');
    expect(ran.map(({ name }) => name)).toEqual([0, 1, 3, 4, 5, 2, 'join']);
  }),
);

it(
  'leaves nothing behind, and no work for a task that comes late',
  withTasks(async ({ parent, tasks, ran, layerOn }) => {
    tasks[0].close();
    await expect(layerOn(1)).rejects.toThrow('ENOENT');
    expect([tasks[1].isOver, ran, readdirSync(parent)]).toEqual([true, [], []]);
  }),
);
