import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../support/command';
import { example, expect, test, waitForMark } from './fixtures';
import { downloaded, panel } from './workbench-steps';

test('the view is saved as PNG, and as the SVG that render makes of it', async ({ openInBrowser, folder }) => {
  const page = await openInBrowser(example);
  await waitForMark(page, 'analysed');
  for (const key of ['w', '4']) await page.keyboard.press(key);
  await page.keyboard.press('ControlOrMeta+e');
  const figure = panel(page, 'Figure');
  await figure.getByLabel('Width').fill('12');
  await figure.getByLabel('Height').fill('400 px');
  await expect(figure.getByRole('alert')).toContainText('from 300 to 8000');
  await figure.getByLabel('Width').fill('900');
  await page.keyboard.press('Enter');
  await expect(figure.getByRole('img', { name: 'The figure' })).toHaveJSProperty('naturalWidth', 900);

  const svg = await downloaded(page, () => figure.getByRole('button', { name: 'Save SVG' }).click());
  const view = join(folder, 'view.idlewave');
  writeFileSync(view, await downloaded(page, () => page.keyboard.press('ControlOrMeta+s')));
  const words = ['render', example, '--view', view, '--width', '900', '--height', '400', '-o', '-'];
  expect((await run(words, folder)).stdout).toBe(svg);

  const download = page.waitForEvent('download');
  await figure.getByRole('button', { name: 'Save PNG' }).click();
  const png = readFileSync(await (await download).path());
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(['PNG', 1800, 800]);
});
