import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { Engine } from '../../src/main/engine/engine';
import { delayCostsLayer } from '../../src/shared/analysis/delays/delay-costs-layer';
import { matchedLayer } from '../../src/shared/analysis/matching/matched-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { simulate } from '../support/command';
import { inScratchFolder, openTrace } from '../support/open-trace';
import { seededRandom } from '../support/random';
import { randomProgram } from '../support/random-program';

/** Computes a layer with two helpers on this thread, and deals each round's units among the three in any order. */
function withHelpers(analysis, { needs, teamwork }, random) {
  const run = (input) => {
    const workspace = teamwork.prepare(input);
    const helpers = [];
    let round = 0;
    const team = {
      serve: (work) => helpers.push(work),
      share(count, work) {
        const units = Array.from({ length: count }, (_, unit) => unit);
        while (units.length > 0)
          [work, ...helpers][random.below(3)](units.splice(random.below(units.length), 1)[0], round);
        round++;
      },
    };
    teamwork.help(input, workspace, team);
    teamwork.help(input, workspace, team);
    return teamwork.lead(input, workspace, team);
  };
  return analysis.query({ needs, run }, {});
}

it('delay costs do not depend on who compares which wait', () => {
  for (let seed = 1; seed <= 30; seed++) {
    const analysis = new Analysis(randomProgram(seed, { steps: 200 }).trace);
    expect(withHelpers(analysis, delayCostsLayer, seededRandom(seed))).toEqual(analysis.layer(delayCostsLayer));
  }
});

it(
  'worker threads find exactly what one thread does',
  () =>
    inScratchFolder(async (folder) => {
      const path = await simulate(folder, 'run.otf2', 'halo --ranks 100 --iterations 60 --noise 5% --allreduce 7');
      const engine = new Engine({
        cacheFolder: join(folder, 'threads'),
        buildId: 'test',
        workerFile: resolve('out/main/worker.js'),
      });
      try {
        // With a viewer, even a small trace goes to the threads.
        engine.connect({ onTraceEvent() {} });
        const trace = await engine.open(path);
        const alone = new Analysis(await openTrace(path));
        for (const layer of [matchedLayer, delayCostsLayer])
          expect(await trace.layer(layer)).toEqual(alone.layer(layer));
      } finally {
        await engine.dispose();
      }
    }),
  120_000,
);
