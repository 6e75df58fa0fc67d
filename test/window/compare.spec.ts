import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { paletteOf } from '../../src/shared/view/palette';
import { recorded, sharedIsMissing } from '../support/shared-files';
import { expect, test, waitForMark } from './fixtures';
import { settled } from './timeline-tools';
import { downloaded, openPanel, panel, runCommand } from './workbench-steps';

const plotOf = (page, run) => page.getByRole('region', { name: `Run ${run}` }).locator('.timeline-plot');

async function pointAt(page, run, share) {
  const { x, y, width } = await plotOf(page, run).boundingBox();
  return [x + width * share, y + 4];
}

/** How far B's selected call starts after A's on the screen, as the Selection panel has it. */
const lateness = (page) => panel(page, 'Selection').locator('.facts > div', { hasText: 'B is late by' }).locator('dd');

test('a simulated run lines up with the measured one, with one zoom and cursor', async ({ openInBrowser }) => {
  test.skip(sharedIsMissing, 'The recorded traces are missing');
  const page = await openInBrowser(recorded('scorep-a-chain-eager'), recorded('smpi-a-chain-eager'));
  await waitForMark(page, 'analysed', 2);
  const comparison = panel(page, 'Comparison');
  await expect(comparison).toContainText('No single call stands out');
  await expect(page.getByLabel('Align by')).toBeVisible();
  await settled(page);

  await page.mouse.click(...(await pointAt(page, 'A', 0.7)));
  await expect(page.getByRole('region', { name: 'Twin in B' })).toContainText('computing');
  await expect(lateness(page)).toHaveText(/^−3\.\d+ ms/);
  await page.getByRole('button', { name: 'Align here' }).click();
  await expect(lateness(page)).toHaveText('0 s');
  await page.getByLabel('Shift B by').fill('-1 s');
  await page.keyboard.press('Enter');
  await expect(lateness(page)).toHaveText('−1.58 s');
  await page.getByLabel('Align by').selectOption('iteration');
  const iteration = page.getByRole('textbox', { name: 'Iteration' });
  await iteration.fill('19');
  await iteration.press('Enter');
  await expect(iteration).toHaveValue('19');
  await iteration.blur();
  await expect(lateness(page)).toHaveText(/µs|ns|0 s/);

  // The cursor is passed on as a time, so it is at the same place only if the two ranges agree.
  await page.mouse.move(...(await pointAt(page, 'B', 0.3)));
  await page.keyboard.press('w');
  await settled(page);
  await page.mouse.move(...(await pointAt(page, 'B', 0.6)));
  for (const run of 'AB') {
    const [x] = await pointAt(page, run, 0.6);
    const cursor = plotOf(page, run).locator('.timeline-cursor');
    await expect.poll(async () => Math.abs((await cursor.boundingBox()).x - x)).toBeLessThan(2);
  }

  await comparison.getByRole('radio', { name: 'Drift' }).click();
  await expect(comparison.getByRole('figure', { name: 'Accumulated drift' })).toBeVisible();
  await page.keyboard.press('ArrowRight');
  await expect(comparison.getByRole('row', { name: /1 in [AB] 5/ })).toHaveCount(2);

  await page.getByRole('radio', { name: 'Side by side' }).click();
  await settled(page);
  const [a, b] = [await plotOf(page, 'A').boundingBox(), await plotOf(page, 'B').boundingBox()];
  expect(b.y).toBe(a.y);
  expect(b.x).toBeGreaterThan(a.x + a.width);

  const figure = await openPanel(page, 'Figure');
  const svg = await downloaded(page, () => figure.getByRole('button', { name: 'Save SVG' }).click());
  expect(svg).toMatch(/A: scorep-a-chain-eager.*B: trace\.paje/s);
});

test('a cause leads to its place, and the colouring and the alignment outlive a reload', async ({
  openInBrowser,
  folder,
}) => {
  const [a, b] = [500, 2500].map((length) => writeRun(folder, 'solve', length, `${length}.json`));
  const page = await openInBrowser(a, b);
  await panel(page, 'Comparison').getByRole('button', { name: 'B spends more time in solve' }).click();
  await expect(page.getByRole('region', { name: 'Twin in A' })).toContainText('+2 ms');
  await page.getByLabel('Colour B by difference').check();
  await page.getByLabel('Align by').selectOption('hand');
  await page.getByLabel('Shift B by').fill('1 ms');
  await page.keyboard.press('Enter');
  await page.reload();
  await expect(page.getByLabel('Shift B by')).toHaveValue('1 ms');
  await expect(page.getByRole('region', { name: 'Run B' })).toContainText('Half to twice as long as in A');

  await page.getByRole('region', { name: 'Run B' }).getByRole('application').click();
  await page.keyboard.press('ControlOrMeta+e');
  const figure = panel(page, 'Figure');
  for (const bothRuns of [true, false]) {
    await figure.getByLabel('Both runs').setChecked(bothRuns);
    const svg = await downloaded(page, () => figure.getByRole('button', { name: 'Save SVG' }).click());
    expect(svg).toContain('Half to twice as long as in A');
    // Only run A has the colours of its functions.
    expect(svg.includes(paletteOf('light').group('Computation'))).toBe(bothRuns);
  }
});

function writeRun(folder, name, length, file = `${name}.json`) {
  const call = (name, ts, dur) => ({ name, ph: 'X', pid: 1, tid: 1, ts, dur });
  const path = join(folder, file);
  writeFileSync(
    path,
    JSON.stringify([call('read', 0, 900), call(name, 1000, length), call('write', 1100 + length, 900)]),
  );
  return path;
}

test('names that the user pairs are kept, and colours are shared without being saved', async ({
  openInBrowser,
  folder,
}) => {
  const [a, b] = [writeRun(folder, 'solve', 500), writeRun(folder, 'iterate', 2500)];
  const page = await openInBrowser(a, '--folder', folder);
  await waitForMark(page, 'analysed');
  await runCommand(page, 'Compare with');
  await page.getByRole('dialog', { name: 'Compare with' }).getByRole('combobox').fill(b);
  await page.keyboard.press('Enter');

  const comparison = panel(page, 'Comparison');
  await comparison.getByRole('radio', { name: 'Names' }).click();
  for (const name of ['solve', 'iterate']) await comparison.getByRole('row', { name }).click();
  await comparison.getByRole('button', { name: 'Pair', exact: true }).click();
  await expect(comparison.getByRole('row', { name: /solve iterate You/ })).toBeVisible();

  await runCommand(page, 'Swap A and B');
  await expect(comparison).toContainText('On rank 0, iterate takes 2 ms longer in A');
  await comparison.getByRole('button', { name: 'Show', exact: true }).click();
  await expect(page.getByRole('region', { name: 'Twin in B' })).toContainText('solve');
  const data = join(folder, 'data');
  expect(JSON.parse(readFileSync(join(data, 'names.json'), 'utf8')).names).toEqual([['solve', 'iterate']]);

  const colours = await openPanel(page, 'Colours');
  await colours.getByLabel('Colour of iterate', { exact: true }).fill('#123456');
  await page.getByRole('button', { name: /^B solve/ }).click();
  await expect(colours.getByLabel('Colour of solve', { exact: true })).toHaveValue('#123456');
  const saved = () =>
    readdirSync(data, { recursive: true })
      .filter((name) => name.endsWith('view.json'))
      .flatMap((name) => Object.entries(JSON.parse(readFileSync(join(data, name), 'utf8')).view.colours));
  // A lock may vanish while the folder is listed, and `poll` would not try again after an error.
  await expect(() => expect(saved()).toEqual([['iterate', '#123456']])).toPass();
});
