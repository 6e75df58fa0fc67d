import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures';
import { downloaded, hostileNames, indexed, openPanel, panel, runCommand } from './workbench-steps';

const tabs = (page) => page.getByRole('navigation', { name: 'Open traces' }).locator('[aria-current]');

test('it starts on the example, and keys, switches, menus and help agree', async ({ openInBrowser }) => {
  const page = await openInBrowser();
  await indexed(page);
  await expect(page.getByText('16 ranks · 943 ms')).toBeVisible();

  const waves = page.getByRole('switch', { name: 'Waves' });
  await expect(waves).toBeChecked();
  await page.keyboard.press('2');
  await expect(waves).not.toBeChecked();
  await page.getByRole('menuitem', { name: 'View' }).click();
  await page.getByRole('menuitemcheckbox', { name: 'Show waves', checked: false }).click();
  await expect(waves).toBeChecked();

  const duration = () => panel(page, 'Selection').locator('strong');
  for (const key of ['+', 'm']) await page.keyboard.press(key);
  await expect(duration()).toHaveText('178 ms');
  for (const key of ['Alt+ArrowLeft', 'm']) await page.keyboard.press(key);
  await expect(duration()).toHaveText('357 ms');

  await openPanel(page, 'Wave plots');
  await page.keyboard.press('Shift+T');
  await expect(panel(page, 'Findings')).toBeEmpty();
  await page.getByRole('button', { name: 'Export chart' }).first().click();
  const svg = await downloaded(page, () => page.getByRole('menuitem', { name: 'SVG for a slide' }).click());
  expect(svg).toMatch(/^<svg [^>]*width="960".*<text/s);
  expect(svg).not.toMatch(/="var\(/);

  await runCommand(page, 'open a part');
  await page.getByRole('dialog').getByLabel('Ranks').fill('4-6');
  await page.keyboard.press('Enter');
  await expect(page.getByText('3 ranks · 357 ms')).toBeVisible();

  await expect(page.getByRole('application')).toBeInViewport({ ratio: 0.9 });

  await page.keyboard.press('?');
  await expect(page.getByRole('dialog')).toContainText('Fit the selection');
  await page.keyboard.press('Escape');

  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await runCommand(page, 'theme light');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'light');
});

test('traces open in tabs, a bad one says why, and no tab leaves a way on', async ({ openInBrowser, folder }) => {
  mkdirSync(join(folder, 'runs'));
  writeFileSync(join(folder, 'runs/empty.otf2'), '');
  const page = await openInBrowser(hostileNames, '--folder', join(folder, 'runs'));
  await indexed(page);
  await page.keyboard.press('ControlOrMeta+o');
  await page.getByRole('option', { name: 'empty.otf2' }).click();
  await expect(page.getByRole('alert').filter({ hasText: 'empty.otf2 cannot be opened' })).toContainText('is empty');
  await expect(tabs(page)).toHaveCount(2);

  await page.keyboard.press('[');
  await expect(page.getByText('4 ranks · 10 ms')).toBeVisible();
  for (const _ of [1, 2]) await runCommand(page, 'close the trace');
  await page.getByRole('region', { name: 'Recent' }).getByRole('button', { name: 'hostile-names' }).click();
  await expect(page).toHaveTitle('hostile-names – idlewave');
});

test('the desktop app obeys its native menus, and a restart brings everything back', async ({ openInElectron }) => {
  const { app, page } = await openInElectron(hostileNames);
  await indexed(page);
  const clickMenu = (id) =>
    expect
      .poll(() =>
        app.evaluate(({ Menu }, id) => {
          const item = Menu.getApplicationMenu()?.getMenuItemById(id);
          if (item?.enabled) item.click();
          return item?.enabled;
        }, id),
      )
      .toBe(true);
  await clickMenu('open-example');
  await expect(page.getByText('16 ranks · 943 ms')).toBeVisible();
  await clickMenu('overlay:messages');
  await clickMenu('zoom-in');
  await clickMenu('add-bookmark');
  await (await openPanel(page, 'Bookmarks')).getByLabel('Note').fill('Typed just before quitting');
  await app.close();

  const { page: again } = await openInElectron();
  await expect(tabs(again)).toHaveText(['hostile-names', 'halo-chain']);
  await expect(panel(again, 'Bookmarks').getByLabel('Note')).toHaveValue('Typed just before quitting');
  await expect(again.getByRole('switch', { name: 'Messages' })).not.toBeChecked();
  await again.keyboard.press('m');
  await expect(panel(again, 'Selection').locator('strong')).toHaveText('178 ms');
});
