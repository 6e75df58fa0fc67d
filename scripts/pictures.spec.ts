// Makes the manual's pictures, from the bundled example, a recording of LAMMPS and simulated runs: `npm run pictures`.
import { join } from 'node:path';
import { writeSlowGpuJob } from '../test/devices/job-folder';
import { run, simulate } from '../test/support/command';
import { recorded, sharedIsMissing } from '../test/support/shared-files';
import { example, expect, test } from '../test/window/fixtures';
import { settled } from '../test/window/timeline-tools';
import { analysed, openPanel, panel } from '../test/window/workbench-steps';

const FOLDER = 'docs/pictures';

const simulations = {
  speed: 'halo --ranks 48 --iterations 20 --distance 3 --waits distance --delay 24:4:40ms',
  decay: 'halo --ranks 32 --iterations 40 --noise 10% --delay 2:3:40ms',
  collision: 'halo --delay 3:2:50ms --delay 12:2:20ms',
  'memory-bound': 'triad --ranks 20 --iterations 40 --delay 5:4:50ms',
  'compute-bound': 'halo --ranks 20 --iterations 40 --work 12ms --delay 5:4:50ms',
  sharing: 'examples/skeletons/two-kernels.ts --ranks 10',
};

test.use({ viewport: { width: 1360, height: 850 }, colorScheme: 'light' });

/** Of the whole window or a part of it, once nothing is loading, pointed at or focused. */
async function take(page, name, part = page) {
  await page.mouse.move(900, 15);
  await page.evaluate(() => document.activeElement.blur());
  await settled(page);
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
  await part.screenshot({ path: join(FOLDER, `${name}.png`), animations: 'disabled' });
}

test('LAMMPS', async ({ openInBrowser }) => {
  test.skip(sharedIsMissing, 'The recording is among the reference traces');
  const page = await analysed(openInBrowser(recorded('scorep-lammps')));
  await page.locator('.finding').first().waitFor();
  await take(page, 'lammps');
});

test('a slow GPU', async ({ folder, openInBrowser }) => {
  const page = await analysed(openInBrowser(writeSlowGpuJob(folder)));
  await expect(panel(page, 'GPU time')).toContainText('Rank 3');
  await take(page, 'gpu-time');
});

test('the example', async ({ openInBrowser }) => {
  const page = await analysed(openInBrowser(example));
  await page.getByRole('button', { name: /Without this delay/ }).click();
  await page.keyboard.press('0');
  await page.getByRole('tab', { name: 'Waits' }).click();
  await expect(panel(page, 'Waits')).toContainText('Late Sender');
  await take(page, 'window');
  await take(page, 'waits', panel(page, 'Waits'));

  const plots = await openPanel(page, 'Wave plots');
  await expect(plots).toContainText('Hops from the origin');
  await take(page, 'wave-plots', plots);

  const iterations = await openPanel(page, 'Iterations');
  await iterations.getByRole('row').nth(1).click();
  await expect(iterations.getByRole('status')).toBeVisible();
  await take(page, 'iterations', iterations);

  await iterations.getByRole('radio', { name: 'Waiting' }).check();
  await iterations.getByRole('row', { name: /^12 10 / }).click();
  await panel(page, 'Selection').getByRole('button', { name: 'Why?' }).click();
  await expect(panel(page, 'Why?')).toContainText('because');
  await take(page, 'why');
});

test('the example beside a simulation', async ({ openInBrowser, folder }) => {
  const simulated = await simulate(folder, 'simulated', 'halo --ranks 16 --iterations 30 --work 10ms --delay 5:4:30ms');
  const page = await analysed(openInBrowser(example, simulated), 2);
  await expect(panel(page, 'Comparison')).toContainText('First divergence');
  await expect(panel(page, 'Findings')).toContainText('Without this delay');
  await take(page, 'compare');
});

for (const [name, words] of Object.entries(simulations))
  test(`simulated ${name}`, async ({ folder }) => {
    const files = [await simulate(folder, name, words), '-o', join(FOLDER, `simulated-${name}.svg`)];
    const look = `--overlays ${name.endsWith('bound') ? 'waits' : 'waits,waves'} --width 900 --height 320`.split(' ');
    const drawn = await run(['render', ...files, ...look, '--title', `idlewave simulate ${words}`], folder);
    expect(drawn).toMatchObject({ status: 0 });
  });
