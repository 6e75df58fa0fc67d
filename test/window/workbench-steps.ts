import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, waitForMark } from './fixtures';

/** Four ranks on two nodes, whose functions have names that would break careless code. */
export const hostileNames = resolve('test/fixtures/hostile-names/traces.otf2');

export const panel = (page, title) => page.getByRole('region', { name: `${title} panel` });

export async function indexed(page) {
  await expect(page.getByRole('button', { name: 'Zoom out fully' })).toBeVisible({ timeout: 30_000 });
}

/** The page that is opening, once its traces are analysed. */
export async function analysed(opening, traces = 1) {
  const page = await opening;
  await waitForMark(page, 'analysed', traces);
  return page;
}

export async function runCommand(page, words) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('combobox').fill(words);
  await page.keyboard.press('Enter');
}

/** Opens a trace that the server offers, by its path. */
export async function openTyped(page, path) {
  await expect(page.getByRole('menubar')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+o');
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('combobox').fill(path);
  await expect(dialog.getByRole('option', { selected: true })).toBeVisible();
  await page.keyboard.press('Enter');
}

export async function openPanel(page, title) {
  await expect(page.getByRole('region', { name: /panel$/ }).first()).toBeVisible();
  await runCommand(page, title);
  await expect(page.getByRole('tab', { name: title })).toBeFocused();
  return panel(page, title);
}

/** The text of the file that `action` downloads. */
export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return readFileSync(await download.path(), 'utf8');
}
