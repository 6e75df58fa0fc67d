import { expect, test } from '@playwright/test';
import { prepareHalo } from '../test/simulation/simgrid';
import { inScratchFolder } from '../test/support/open-trace';
import { medians, timeCommand, timeProgram, timeReference } from './support/measure';
import { gigabytes, print, ratio, seconds } from './support/print';
import { chosenWorkloads, withWorkload } from './support/workloads';

const halo = { ranks: 256, iterations: 1000, work: 1e-3, delay: 8e-3, message: 8192, latency: 1.5e-6, bandwidth: 6e9 };
const flagsOf = (settings) => Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);

test('the simulator beside SimGrid', () =>
  inScratchFolder(async (folder) => {
    const { words, settings } = prepareHalo(folder, halo);
    const simulate = (changes) =>
      timeCommand(['simulate', 'halo', ...flagsOf({ ...settings, ...changes }), '--json'], folder);
    const m = await medians(async () => {
      const simgrid = await timeProgram('smpirun', words);
      const own = await simulate({});
      const wide = await simulate({ ranks: 65_536, iterations: 45 });
      const error = JSON.parse(own.output).seconds / Number(simgrid.output) - 1;
      expect(Math.abs(error)).toBeLessThan(0.02);
      return { simgrid: simgrid.seconds, own: own.seconds, error, wide: wide.seconds, memory: wide.memory };
    });
    print(`Simulating a halo exchange on ${halo.ranks} ranks for ${halo.iterations} iterations`, {
      SimGrid: ratio(m.simgrid, m.own, '× idlewave'),
      idlewave: `${seconds(m.own)}, runtime ${(100 * m.error).toFixed(3)}% from SimGrid's`,
      '65,536 ranks, 45 iterations': `${seconds(m.wide)}, peak ${gigabytes(m.memory)}`,
    });
  }));

for (const name of chosenWorkloads.filter((workload) => workload === 'small' || workload === 'large')) {
  test(`replays of ${name}`, () =>
    withWorkload(name, async ({ anchor }) => {
      const m = await medians(() =>
        inScratchFolder(async (folder) => {
          const reference = await timeReference(anchor);
          const first = await timeCommand(['replay', anchor, '--json'], folder);
          const whatIf = await timeCommand(['replay', anchor, '--scale', 'compute=0.5', '--json'], folder);
          const analyze = await inScratchFolder((cache) =>
            timeCommand(['analyze', anchor, '--replay', '--json'], cache),
          );
          const report = JSON.parse(first.output);
          expect(Math.abs(report.seconds / report.measuredSeconds - 1)).toBeLessThan(0.001);
          return {
            reference,
            first: first.seconds,
            memory: first.memory,
            whatIf: whatIf.seconds,
            analyze: analyze.seconds,
          };
        }),
      );
      print(`Replays of ${name}: R = ${seconds(m.reference)}`, {
        'replay, with indexing': `${ratio(m.first, m.reference)}, peak ${gigabytes(m.memory)}`,
        'replay --scale, once indexed': ratio(m.whatIf, m.reference),
        'analyze --replay, with indexing': ratio(m.analyze, m.reference),
      });
    }));
}
