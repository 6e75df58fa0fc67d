import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { example, expect, test } from './fixtures';
import { indexed } from './workbench-steps';

test('Enter opens the run that was typed, and a long list says that it goes on', async ({ openInBrowser, folder }) => {
  const runs = join(folder, 'runs');
  cpSync(dirname(example), join(runs, 'run-1'), { recursive: true });
  for (const name of ['profile.cubex', 'a.json']) writeFileSync(join(runs, 'run-1', name), '{}');
  mkdirSync(join(runs, 'job'));
  for (const rank of [0, 1]) {
    const traceEvents = [{ ph: 'X', name: 'f', ts: 0, dur: 5, pid: rank, tid: 1 }];
    writeFileSync(join(runs, `job/rank${rank}.json`), JSON.stringify({ distributedInfo: { rank }, traceEvents }));
  }
  for (let run = 0; run < 250; run++) writeFileSync(join(runs, `run-1${run}.prv`), '');
  const page = await openInBrowser('--folder', runs);
  const dialog = page.getByRole('dialog');
  const choose = async (typed, first) => {
    await page.keyboard.press('ControlOrMeta+o');
    await expect(dialog).toContainText('200 of 255 are shown');
    await dialog.getByRole('combobox').fill(typed);
    await expect(dialog.getByRole('option', { selected: true })).toContainText(first);
    await page.keyboard.press('Enter');
    await indexed(page);
  };
  await expect(page.getByRole('menubar')).toBeVisible();
  await choose(join(runs, 'run-1'), 'Open “');
  await expect(page.getByRole('navigation').getByRole('button', { name: 'run-1', exact: true })).toBeVisible();
  await expect(page.getByText('16 ranks').first()).toBeVisible();
  await choose('job', 'job');
  await expect(page.getByText('2 ranks').first()).toBeVisible();
  await choose('run-1', 'traces.otf2');
});

test("an export does not replace a trace's file", async ({ openInElectron, folder }) => {
  cpSync(dirname(example), join(folder, 'run'), { recursive: true });
  const filePath = join(folder, 'run/traces.def');
  const before = readFileSync(filePath);
  const { app, page } = await openInElectron(join(folder, 'run'));
  await indexed(page);
  await app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ filePath });
  }, filePath);
  await page.getByRole('textbox', { name: 'Search' }).fill('MPI_Isend');
  await page.getByRole('button', { name: 'List the matches' }).click();
  await page.getByRole('button', { name: 'Export as CSV' }).last().click();
  await expect(page.getByText('is part of a trace')).toBeVisible();
  expect(readFileSync(filePath).equals(before)).toBe(true);
});
