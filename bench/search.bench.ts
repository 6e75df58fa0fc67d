import { expect, test } from '@playwright/test';
import { inScratchFolder } from '../test/support/open-trace';
import { medians, timeCommand, timeReference } from './support/measure';
import { print, ratio, seconds } from './support/print';
import { chosenWorkloads, withWorkload } from './support/workloads';

const searches = ['MPI_Waitall', '/kernel_1\\d$/', 'MPI_Wait dur>1ms', 'compute dur>1us', 'wait>1ms'];

for (const name of chosenWorkloads) {
  test(`search on ${name}`, () =>
    withWorkload(name, ({ anchor }) =>
      inScratchFolder(async (folder) => {
        process.env.IDLEWAVE_CACHE = `${folder}/cache`;
        const { openTrace } = await import('../out/main/library.js');
        const trace = await openTrace(anchor);
        const profile = await trace.query('functionProfile', {});
        const { count } = await trace.query('search', { text: searches[0] });
        expect(count).toBe(profile.find((region) => region.name === searches[0]).calls);
        const { reference, ...times } = await medians(async () => {
          const measured = { reference: await timeReference(anchor) };
          for (const text of searches) {
            const start = performance.now();
            await trace.query('search', { text });
            measured[text] = (performance.now() - start) / 1000;
          }
          measured['search command, indexed'] = (await timeCommand(['search', anchor, searches[0]], folder)).seconds;
          return measured;
        });
        await trace.close();
        const figure = await timeCommand(['render', anchor, '-o', '-'], folder);
        print(`Search on ${name}: R = ${seconds(reference)}`, {
          ...Object.fromEntries(Object.entries(times).map(([text, time]) => [text, ratio(time, reference)])),
          'render command, indexed': `${ratio(figure.seconds, reference)}, ${Math.round(figure.output.length / 1000)} kB`,
        });
      }),
    ));
}
