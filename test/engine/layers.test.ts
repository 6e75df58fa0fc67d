import { readdirSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { Engine } from '../../src/main/engine/engine';
import { Layers } from '../../src/main/engine/layers';
import { healthLayer } from '../../src/shared/analysis/health/health-layer';
import { defaultOptions } from '../../src/shared/analysis/options';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { analyze } from '../../src/shared/query/report/analyze';
import { layerNamed } from '../../src/shared/rpc/work';
import { simulate } from '../support/command';
import { makeTrace } from '../support/made-trace';
import { inScratchFolder, openTrace } from '../support/open-trace';

const goodClocks = new Analysis(makeTrace([(r) => r.send(4, 5, 1), (r) => r.receive(1, 6, 0)]));

/** The jobs that the health of a trace of this size takes. They are only noted, and a tiny trace gives the results. */
async function jobsFor(events) {
  const jobs = [];
  const run = async (job, input, { priority }) => {
    const number = jobs.push({ job, priority, ...input });
    return job === 'computeLayer' ? goodClocks.layer(layerNamed(input.name)) : number;
  };
  const runAll = (job, inputs, options) => Promise.all(inputs.map((input) => run(job, input, options)));
  const layers = new Layers('no-folder', 'test', { run, runAll }, { inline: true }, true);
  await layers.subjectFor(
    { needs: { healthLayer } },
    { events, ranks: 64, manifest: new Uint8Array(1) },
    defaultOptions,
  );
  return (layer, kind) => jobs.filter(({ name, job }) => name === layer && job === kind);
}

it('computes what the timeline needs before what only panels show', async () => {
  const jobsOf = await jobsFor(1);
  expect(jobsOf('inferred', 'computeLayer')[0].priority).toBeGreaterThan(jobsOf('health', 'computeLayer')[0].priority);
});

it('gives each part of a large trace a job of its own, and joins their results in order', async () => {
  const jobsOf = await jobsFor(10e6);
  expect(jobsOf('messagePartners', 'computePart').map(({ part }) => part)).toEqual([0, 1, 2, 3]);
  const [{ parts }] = jobsOf('messagePartners', 'computeLayer');
  expect(parts).toEqual([0, 1, 2, 3].map((part) => parts[0] + part));
});

it('runs no stage of the correction for clocks that agree, and scans no steps of a program that never polls', async () => {
  const jobsOf = await jobsFor(10e6);
  const parts = (layer) => jobsOf(layer, 'computePart').length;
  expect(parts('clocks by all messages: raw')).toBe(4);
  for (const name of ['clockLines all', 'clocks by all messages: arrivals', 'clocks at first try', 'clocks', 'polling'])
    expect(parts(layerNamed(name).name), name).toBe(0);
});

const withRun = (test) => () =>
  inScratchFolder(async (folder) => {
    const path = await simulate(folder, 'run.otf2', 'halo --ranks 100 --iterations 100 --noise 5% --allreduce 7');
    const cacheFolder = join(folder, 'threads');
    const ask = async (name, parameters = {}) => {
      const engine = new Engine({ cacheFolder, buildId: 'test', workerFile: resolve('out/main/worker.js') });
      try {
        // With a viewer, even a small trace goes to the threads.
        engine.connect({ onTraceEvent() {} });
        return await (await engine.open(path)).query(name, parameters);
      } finally {
        await engine.dispose();
      }
    };
    await test({ path, cacheFolder, ask });
  });

it(
  'worker threads find exactly what one thread does',
  withRun(async ({ path, ask }) => {
    expect(await ask('analyze')).toEqual(new Analysis(await openTrace(path)).query(analyze, {}));
  }),
  120_000,
);

it(
  'computes the layers again if their stored rows are damaged or gone',
  withRun(async ({ cacheFolder, ask }) => {
    const sum = () => ask('waitBreakdown', { metric: 'lateSender', range: { from: 1e6, to: 1e8 } });
    const expected = await sum();
    const [id] = readdirSync(cacheFolder);
    const rowFiles = readdirSync(join(cacheFolder, id))
      .map((name) => join(cacheFolder, id, name))
      .filter((path) => path.includes('layer-') && statSync(path).size > 1 << 16);
    expect(rowFiles.length).toBeGreaterThan(1);
    for (const spoil of [rmSync, (path) => truncateSync(path, 1000)]) {
      for (const path of rowFiles) spoil(path);
      expect(await sum()).toEqual(expected);
    }
  }),
  120_000,
);
