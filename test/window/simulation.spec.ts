import { join } from 'node:path';
import { run } from '../support/command';
import { example, expect, test, waitForMark } from './fixtures';
import { openPanel, panel, runCommand } from './workbench-steps';

async function type(place, label, text) {
  await place.getByLabel(label, { exact: true }).fill(text);
  await place.getByLabel(label, { exact: true }).press('Enter');
}

test('a finding leads with its saving, and opens the run without it', async ({ openInBrowser }) => {
  const page = await openInBrowser(example);
  const findings = panel(page, 'Findings');
  await expect(findings).toContainText(/Without this delay, the run would be 50(\.\d)?\sms \(14%\) shorter/);
  await findings.getByRole('button', { name: 'What if it were gone?' }).click();
  await expect(page.getByRole('button', { name: 'halo-chain, 1 delay removed' }).first()).toBeVisible();
  await waitForMark(page, 'analysed', 3);
});

test('what-ifs change the prediction, the sweep follows, and efficiency is complete', async ({ openInBrowser }) => {
  const page = await openInBrowser(example);
  await waitForMark(page, 'analysed');
  await openPanel(page, 'Efficiency');
  await expect(panel(page, 'Efficiency').getByRole('row', { name: 'Serialisation' })).toContainText('99.6%');

  await openPanel(page, 'What if');
  const whatIf = panel(page, 'What if');
  await expect(whatIf).toContainText('357 ms with no change');
  await whatIf.getByLabel('Scale function').selectOption({ label: 'compute' });
  await expect(whatIf).toContainText(/20\d ms -15\d ms/);
  await whatIf.getByLabel('Remove the delays found').check();
  await expect(whatIf).toContainText(/15\d ms -20\d ms/);
  await type(whatIf, 'Add noise', 'much');
  await expect(whatIf.getByRole('alert')).toContainText('such as');
  await type(whatIf, 'Add noise', '');

  await whatIf.getByRole('combobox', { name: 'Network' }).selectOption({ label: 'Ideal' });
  await expect(whatIf.getByText('Predicted runtime')).toBeInViewport();

  await openPanel(page, 'Sweep');
  await expect(panel(page, 'Sweep').locator('[aria-label="dot"] circle')).toHaveCount(5);
});

test('the form simulates a skeleton, whose run can be saved and opened again', async ({ openInBrowser, folder }) => {
  const page = await openInBrowser(example);
  await waitForMark(page, 'analysed');
  await runCommand(page, 'Simulate a skeleton');
  const form = panel(page, 'Simulator');
  await type(form, 'Ranks', '24');
  const chooser = page.waitForEvent('filechooser');
  await form.getByRole('combobox', { name: 'Machine' }).selectOption({ label: 'From a file…' });
  await (await chooser).setFiles('examples/machines/two-sites.yml');
  await expect(form.getByLabel('Machine file')).toHaveValue(/Two sites/);
  await form.getByRole('button', { name: 'Simulate', exact: true }).click();
  await expect(page.getByRole('button', { name: 'halo, ranks 24, delays 5-4-50ms' }).first()).toBeVisible();
  await waitForMark(page, 'analysed', 2);
  await expect(form.getByLabel('Ranks')).toHaveValue('24');
  await openPanel(page, 'Sweep');
  await type(panel(page, 'Sweep'), 'Values', '0%, 5%, 30%');
  await expect(panel(page, 'Sweep').locator('[aria-label="dot"] circle')).toHaveCount(3);

  const download = page.waitForEvent('download');
  await runCommand(page, 'Save the simulated run');
  await (await download).saveAs(join(folder, 'run.zip'));
  expect(JSON.parse((await run(['info', join(folder, 'run.zip'), '--json'], folder)).stdout).ranks).toBe(24);
});

test('a fitted skeleton opens beside its run, and its edited file predicts a larger one', async ({ openInBrowser }) => {
  const page = await openInBrowser(example);
  await waitForMark(page, 'analysed');
  await runCommand(page, 'Fit a skeleton to this run');
  await expect(page.getByRole('button', { name: 'halo-chain fitted' }).first()).toBeVisible();
  await openPanel(page, 'Simulator');
  const form = panel(page, 'Simulator');
  await expect(form).toContainText('30 iterations on a chain of 16 ranks');

  const file = form.getByLabel('Skeleton file');
  await file.fill((await file.inputValue()).replace('periodic: [no]', 'periodic: [yes]'));
  await type(form, 'Ranks', '48');
  await page.reload();
  await openPanel(page, 'Simulator');
  await expect(file).toHaveValue(/periodic: \[yes\]/);
  await form.getByRole('button', { name: 'Simulate', exact: true }).click();
  await expect(page.getByRole('button', { name: 'halo-chain fitted, ranks 48' }).first()).toBeVisible();
});

test('the desktop app simulates the open run beside it', async ({ openInElectron }) => {
  const { page } = await openInElectron(example);
  await waitForMark(page, 'analysed');
  await runCommand(page, 'Simulate this run');
  await expect(page.getByRole('button', { name: 'halo-chain replayed' }).first()).toBeVisible();
  await waitForMark(page, 'analysed', 3);
});
