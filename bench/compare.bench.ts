import { expect, test } from '@playwright/test';
import { inScratchFolder } from '../test/support/open-trace';
import { medians, timeCommand, timeReference } from './support/measure';
import { gigabytes, print, ratio, seconds } from './support/print';
import { chosenWorkloads, withWorkload } from './support/workloads';

const DELAY = { rank: 3, iteration: 5, nanoseconds: 9_000_000 };

for (const name of chosenWorkloads) {
  const other = { seed: 1000, more: `--delay ${DELAY.rank}:${DELAY.iteration}:${DELAY.nanoseconds}` };
  test(`comparing two of ${name}`, () =>
    withWorkload(name, (a) =>
      withWorkload(
        name,
        async (b) => {
          const m = await medians(() =>
            inScratchFolder(async (folder) => {
              const reference = await timeReference(a.anchor);
              const first = await timeCommand(['compare', a.anchor, b.anchor, '--json'], folder);
              const again = await timeCommand(['compare', a.anchor, b.anchor, '--json'], folder);
              const { firstDivergence } = JSON.parse(first.output);
              expect(firstDivergence.rank).toBe(DELAY.rank);
              expect(firstDivergence.excess).toBeCloseTo(DELAY.nanoseconds / 1e9, 3);
              return { reference, compare: first.seconds, memory: first.memory, again: again.seconds };
            }),
          );
          print(`Two runs of ${name}, with other noise and one more delay: R = ${seconds(m.reference)}`, {
            compare: `${ratio(m.compare, m.reference)}, peak ${gigabytes(m.memory)}`,
            'compare again': ratio(m.again, m.reference),
          });
        },
        other,
      ),
    ));
}
