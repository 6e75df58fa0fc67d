import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { noisySeries, rightShare } from '../test/models/synthetic';
import { inScratchFolder } from '../test/support/open-trace';
import { example, expect, test } from '../test/window/fixtures';
import { indexed, panel, runCommand } from '../test/window/workbench-steps';
import { medians, timeCommand, timeReference } from './support/measure';
import { print, ratio, seconds } from './support/print';
import { chosenWorkloads, withWorkload } from './support/workloads';

const FUNCTIONS = 10_000;
const oscillators = ['oscillate', '--ranks', '4096', '--iterations', '1000', '--noise', '5%', '--json'];

function extrapText({ runs, regions, metrics }) {
  const points = [...new Set(runs.flat())];
  const repetitions = runs.length / points.length;
  const blocks = metrics.flatMap(({ name, values }) =>
    regions.flatMap((region, index) => [
      `METRIC ${name}\nREGION ${region}`,
      ...points.map((_, point) => {
        const first = index * runs.length + point * repetitions;
        return `DATA ${Array.from(values.subarray(first, first + repetitions), (value) => value.toPrecision(7)).join(' ')}`;
      }),
    ]),
  );
  return `PARAMETER p\nPOINTS ${points.join(' ')}\n${blocks.join('\n')}\n`;
}

const peer = chosenWorkloads.includes('large') ? 'large' : chosenWorkloads[0];

test('models', () =>
  withWorkload(peer, ({ anchor }) =>
    inScratchFolder(async (folder) => {
      const { measurements, growth } = noisySeries({ functions: FUNCTIONS });
      const input = join(folder, 'series.txt');
      writeFileSync(input, extrapText(measurements));
      const m = await medians(async () => {
        const reference = await timeReference(anchor);
        const guided = await timeCommand(['model', input, '--json'], folder);
        const free = await timeCommand(['model', input, '--no-prior', '--json'], folder);
        const scalable = await timeCommand(oscillators, folder);
        const bottlenecked = await timeCommand([...oscillators, '--potential', 'bottlenecked'], folder);
        expect(JSON.parse(scalable.output).model.finalLeads).toHaveLength(4096);
        return {
          reference,
          fit: guided.seconds,
          guided: rightShare(JSON.parse(guided.output).models, growth),
          free: rightShare(JSON.parse(free.output).models, growth),
          scalable: scalable.seconds,
          bottlenecked: bottlenecked.seconds,
        };
      });
      expect(m.guided).toBeGreaterThan(m.free);
      const percent = (share) => `${(100 * share).toFixed(1)}%`;
      print(`Models, with R = ${seconds(m.reference)} on ${peer}`, {
        '10,000 functions × 25 runs × 2 metrics': ratio(m.fit, m.reference),
        'right term at 5% noise': `${percent(m.guided)} with the prior, ${percent(m.free)} without`,
        '4,096 oscillators × 1,000 iterations': ratio(m.scalable, m.reference),
        'the same, bottlenecked': ratio(m.bottlenecked, m.reference),
      });
    }),
  ));

/** The seconds that `work` takes, and the longest that the window's thread is busy at a stretch meanwhile. */
async function watched(page, work) {
  await page.evaluate(() => {
    window.watcher?.disconnect();
    window.longest = 0;
    window.watcher = new PerformanceObserver((list) => {
      for (const { duration } of list.getEntries()) window.longest = Math.max(window.longest, duration);
    });
    window.watcher.observe({ type: 'longtask' });
  });
  const start = performance.now();
  await work();
  const elapsed = (performance.now() - start) / 1000;
  const longest = await page.evaluate(() => window.longest / 1000);
  return `${seconds(elapsed)}, longest stall ${longest > 0 ? seconds(longest) : 'below 50 ms'}`;
}

test('models in the window', async ({ openInBrowser, folder }) => {
  const patiently = { timeout: 60_000 };
  const input = join(folder, 'series.txt');
  writeFileSync(input, extrapText(noisySeries({ functions: FUNCTIONS }).measurements));
  const page = await openInBrowser(example);
  await indexed(page);
  for (const title of ['Scaling models', 'Series']) await runCommand(page, title);
  const choosing = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Measurements…' }).click();
  const fit = await watched(page, async () => {
    await (await choosing).setFiles(input);
    await expect(panel(page, 'Scaling models')).toContainText('shape of flops', patiently);
  });

  for (const title of ['Oscillator', 'Oscillator settings']) await runCommand(page, title);
  const field = (label) => panel(page, 'Oscillator settings').getByLabel(label, { exact: true });
  await field('Iterations').fill('1000');
  await field('Ranks').fill('4096');
  await expect(panel(page, 'Oscillator')).toContainText('8 ranks');
  const oscillate = await watched(page, async () => {
    await field('Ranks').press('Enter');
    await expect(panel(page, 'Oscillator')).toContainText('4,096 ranks', patiently);
  });
  print('Models in the window', {
    '10,000 functions × 25 runs': fit,
    '4,096 oscillators × 1,000 iterations': oscillate,
  });
});
