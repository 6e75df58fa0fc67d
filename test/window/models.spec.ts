import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { writeCounterTrace } from '../models/counter-trace';
import { recorded, sharedIsMissing } from '../support/shared-files';
import { example, expect, test } from './fixtures';
import { indexed, openPanel, panel, runCommand } from './workbench-steps';

async function type(field, text) {
  await field.fill(text);
  await field.press('Enter');
}

async function choose(page, path, action) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), action()]);
  await chooser.setFiles(path);
}

test('a series gives its table and models, and its parameters survive a restart', async ({ openInBrowser, folder }) => {
  test.skip(sharedIsMissing);
  const start = () => openInBrowser(example, '--folder', recorded('scaling'));
  const page = await start();
  await indexed(page);
  const series = await openPanel(page, 'Series');
  await series.getByRole('button', { name: 'Served runs…' }).click();
  await series.getByRole('searchbox').fill('scaling .r1');
  await series.getByRole('button', { name: 'Add 5 runs' }).click();
  await expect(await openPanel(page, 'POP table')).toContainText(/p2\.r1.*p16\.r1.*Global efficiency/);

  const scaling = await openPanel(page, 'Scaling models');
  await type(scaling.getByLabel('Predict'), 'p=100');
  await expect(scaling.getByRole('row').filter({ hasText: 'linear_work' })).toContainText(/\* p40\d ms/);
  await type(series.getByLabel('p16.r1'), 'p=16 n=2');
  await expect(scaling).toContainText('p2.r1 has no value for n');

  await expect(() => expect(readFileSync(join(folder, 'data/workspace.json'), 'utf8')).toContain('"n": 2')).toPass();
  await indexed(await start());
  await expect((await openPanel(page, 'Series')).getByLabel('p16.r1')).toHaveValue('p=16 n=2');
});

test('a file of measurements is modelled, and its noise shown', async ({ openInBrowser, folder }) => {
  const path = join(folder, 'runs.csv');
  const rows = [2, 4, 8, 16, 32].flatMap((p) => [9, 10, 11].map((time) => `solve;${p};${time * p};${p}`));
  writeFileSync(path, ['function;p;time;flops', ...rows].join('\n'));
  const page = await openInBrowser(example);
  await indexed(page);
  const series = await openPanel(page, 'Series');
  await choose(page, path, () => series.getByRole('button', { name: 'Measurements…' }).click());
  await expect(await openPanel(page, 'Scaling models')).toContainText(/solve = 10 \* p.*shape of flops/);
  await expect((await openPanel(page, 'Noise')).getByRole('row').last()).toContainText('time10%10%10%no');
  await page.reload();
  await indexed(page);
  await expect(await openPanel(page, 'Series')).toContainText('runs.csv');
});

test('counters give a roofline, Top-Down and bounds', async ({ openInBrowser, folder }) => {
  const page = await openInBrowser(writeCounterTrace(folder));
  await indexed(page);
  const roofline = await openPanel(page, 'Roofline');
  await expect(roofline).toContainText('To draw the roof, give a machine file');
  const hardware = await openPanel(page, 'Hardware');
  await choose(page, resolve('examples/machines/cluster.yml'), () =>
    hardware.getByRole('combobox').first().selectOption({ label: 'From a file…' }),
  );
  await expect(roofline.getByRole('row').filter({ hasText: 'dgemm' })).toContainText('24 Gflop/s68.2%compute');
  await expect(await openPanel(page, 'Top-Down')).toContainText('triad800 ms25%1%4%70%');
  await type(hardware.getByLabel('Issue width'), '4');
  await expect(await openPanel(page, 'Bounds')).toContainText('from MAC to MACS12');
});

test('oscillators play, and model the open run', async ({ openInBrowser }) => {
  const page = await openInBrowser(example);
  await indexed(page);
  await runCommand(page, 'Model this run');
  const oscillator = panel(page, 'Oscillator');
  await expect(oscillator).toContainText('16 ranks, a period of 10.2 ms');
  await oscillator.getByRole('radio', { name: 'Free model' }).check();
  await expect(oscillator).toContainText('Order 0.751');
  await oscillator.getByRole('button', { name: 'Play' }).click();
  await expect(oscillator).toContainText(/Order (0\.9|1\.0)/);
  const settings = await openPanel(page, 'Oscillator settings');
  await settings.getByLabel('Potential').selectOption({ label: 'bottlenecked' });
  await expect(oscillator).toContainText('partners settle 2.09 rad apart');
});

test('the desktop app finds the runs in a folder', async ({ openInElectron }) => {
  test.skip(sharedIsMissing);
  const { app, page } = await openInElectron(example);
  await app.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ filePaths: [path] });
  }, recorded('scaling'));
  await indexed(page);
  const series = await openPanel(page, 'Series');
  await series.getByRole('button', { name: 'Folder of runs…' }).click();
  await expect(series.getByLabel('p16.r3')).toHaveValue('p=16');
});
