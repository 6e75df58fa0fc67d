import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { example, expect, test } from './fixtures';
import { settled } from './timeline-tools';
import { analysed, hostileNames, indexed, openPanel, openTyped, panel, runCommand } from './workbench-steps';

const tab = (page, name) => page.getByRole('tab', { name });
const layoutButton = (page) => page.getByTitle('Layouts and panels');
const heightOf = async (page, title) => (await panel(page, title).boundingBox()).height;

const dropView = (page, text) =>
  page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], 'a.idlewave'));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  }, text);

function writeGpuTrace(folder) {
  const slice = { ph: 'X', ts: 10, dur: 50 };
  const traceEvents = [
    { ...slice, name: 'cudaLaunchKernel', cat: 'cuda_runtime', pid: 100, tid: 100, args: { correlation: 1 } },
    { ...slice, name: 'gemm', cat: 'kernel', pid: 0, tid: 7, ts: 70, args: { device: 0, stream: 7, correlation: 1 } },
  ];
  writeFileSync(join(folder, 'gpu.json'), JSON.stringify({ schemaVersion: 1, deviceProperties: [], traceEvents }));
  return join(folder, 'gpu.json');
}

test('a panel’s settings outlive a covering tab and a reload, and stay with their trace', async ({ openInBrowser }) => {
  const page = await analysed(openInBrowser(example, '--folder', dirname(hostileNames)));
  const inView = panel(page, 'Efficiency').getByRole('radio', { name: 'In view' });
  const filter = panel(page, 'Functions').getByRole('searchbox');
  await filter.fill('wait');
  await (await openPanel(page, 'What if')).getByLabel(/balance/i).check();
  await tab(page, 'Efficiency').click();
  await inView.check();
  for (const mishap of [() => {}, () => page.reload()]) {
    await mishap();
    await tab(page, 'Functions').click();
    await expect(filter).toHaveValue('wait');
    await tab(page, 'Efficiency').click();
    await expect(inView).toBeChecked();
    await expect(panel(page, 'What if').getByLabel(/balance/i)).toBeChecked();
  }
  await openTyped(page, hostileNames);
  await expect(page).toHaveTitle(/^hostile/);
  await expect(panel(page, 'Efficiency').getByRole('radio', { name: 'In view' })).not.toBeChecked();
});

test('a trace opens in the layout that suits it, without the panels that it has no data for', async ({
  openInBrowser,
  folder,
}) => {
  const gpu = writeGpuTrace(folder);
  const page = await analysed(openInBrowser(example, '--folder', folder));
  await expect(layoutButton(page)).toHaveText('Diagnose');
  await runCommand(page, 'communication layout');
  await expect(panel(page, 'Message sizes')).toContainText('900 messages');
  await expect(tab(page, 'File I/O')).toBeHidden();
  await openPanel(page, 'Colours');

  await openTyped(page, gpu);
  await expect(layoutButton(page)).toHaveText('GPU');
  await runCommand(page, 'communication layout');
  await expect(tab(page, 'Message sizes')).toBeHidden();
  await layoutButton(page).click();
  await page.getByRole('menuitem', { name: 'No data in this trace' }).click();
  await page.getByRole('menuitem', { name: 'Counters', exact: true }).click();
  await expect(panel(page, 'Counters')).toContainText('holds no counters');

  // The layout was saved while panels were set aside.
  await page.reload();
  await expect(layoutButton(page)).toHaveText('Communication');
  for (const name of ['Message sizes', 'Colours', 'Counters']) await expect(tab(page, name)).toBeVisible();
  await runCommand(page, 'reset the layout');
  await expect(tab(page, 'Colours')).toBeHidden();
});

test('a pair opens in its own layout', async ({ openInBrowser }) => {
  const page = await openInBrowser(example, hostileNames);
  await expect(layoutButton(page)).toHaveText('Compare');
  await expect(panel(page, 'Comparison')).toBeVisible();
});

test('the layout of release 0.1.0 serves for every trace, until it is reset', async ({ openInBrowser, folder }) => {
  cpSync('test/fixtures/user-data-v1', join(folder, 'data'), { recursive: true });
  const page = await openInBrowser(writeGpuTrace(folder));
  await indexed(page);
  await expect(page.getByRole('tab')).toHaveText(['Bookmarks']);
  await runCommand(page, 'diagnose layout');
  await expect(tab(page, 'Findings')).toBeVisible();
  await runCommand(page, 'your own layout');
  await expect(page.getByRole('tab')).toHaveText(['Bookmarks']);
  await runCommand(page, 'reset the layout');
  await expect(layoutButton(page)).toHaveText('GPU');
});

test('an empty Selection takes one line, and a notice covers no button and goes away', async ({
  openInBrowser,
  page,
}) => {
  await page.clock.install();
  await page.setViewportSize({ width: 1280, height: 720 });
  await indexed(await openInBrowser(example));
  await settled(page);
  await expect.poll(() => heightOf(page, 'Selection')).toBeLessThan(40);
  const timeline = await page.getByRole('application').boundingBox();
  await page.keyboard.press('m');
  await expect.poll(() => heightOf(page, 'Selection')).toBeGreaterThan(250);
  expect(await page.getByRole('application').boundingBox()).toEqual(timeline);
  await page.keyboard.press('Escape');
  await page.setViewportSize({ width: 1280, height: 1200 });
  await expect.poll(() => heightOf(page, 'Findings')).toBeGreaterThan(1040);

  const coveredControls = () =>
    page.locator('.notice').evaluate((notice) => {
      const own = notice.getBoundingClientRect();
      return [...document.querySelectorAll('button, input, select, [role=tab]')].filter((control) => {
        const { left, right, top, bottom } = control.getBoundingClientRect();
        const shown = document.elementsFromPoint((left + right) / 2, (top + bottom) / 2).includes(control);
        return (
          shown &&
          !notice.contains(control) &&
          left < own.right &&
          right > own.left &&
          top < own.bottom &&
          bottom > own.top
        );
      }).length;
    });
  await page.keyboard.press('n');
  expect(await coveredControls()).toBe(0);
  await openPanel(page, 'Functions');
  await page.keyboard.press('Shift+T');
  await page.keyboard.press('n');
  await expect(page.locator('.notice')).toBeInViewport();
  expect(await coveredControls()).toBe(0);

  await page.keyboard.press('Shift+T');
  await dropView(page, '{');
  const error = page.getByText('a.idlewave is damaged');
  await expect(error).toBeVisible();
  await page.clock.fastForward(6000);
  await expect(error).toBeVisible();
  await page.clock.fastForward(20_000);
  await expect(error).toBeHidden({ timeout: 2000 });
});

test('tabs show what tells them apart', async ({ openInBrowser, page, folder }) => {
  const paths = ['before/run', 'after/run', ...[1, 2, 3, 4, 5, 6, 7].map((job) => `scorep-20260301_1200_${job}`)];
  for (const path of paths) cpSync(dirname(hostileNames), join(folder, path), { recursive: true });
  mkdirSync(join(folder, 'data'));
  const served = { tabs: paths.map((path) => [join(folder, path)]), activeTab: 0 };
  writeFileSync(
    join(folder, 'data/workspace.json'),
    JSON.stringify({ format: 'idlewave workspace', version: 1, served }),
  );
  await page.setViewportSize({ width: 1280, height: 720 });
  await openInBrowser('--folder', folder);
  await expect(page.locator('.trace-label')).toHaveText(paths);
  await expect(page).toHaveTitle('before/run – idlewave');
  for (const ending of await page.locator('.trace-label > :last-child').all())
    await expect(ending).toBeInViewport({ ratio: 0.95 });
});

test('a bookmark comes back as what was selected, and leaves the rank filter alone', async ({ openInBrowser }) => {
  const page = await analysed(openInBrowser(example));
  const selection = panel(page, 'Selection');
  const bookmarks = panel(page, 'Bookmarks');
  const search = page.getByRole('textbox', { name: 'Search' });
  const seconds = { from: 0.6, to: 0.7 };
  const seed = { id: 'a', title: 'Seed', note: '', seconds, location: 12, selected: { kind: 'message', send: 3 } };
  await dropView(page, JSON.stringify({ format: 'idlewave view', version: 1, bookmarks: [seed] }));
  await page.getByRole('button', { name: 'Go to Seed' }).click();
  await (await openPanel(page, 'Bookmarks')).getByRole('button', { name: 'Delete bookmark' }).click();
  await expect(selection.getByRole('heading', { level: 2 })).toHaveText('Message');
  await page.getByRole('menuitem', { name: 'Go' }).click();
  await page.getByRole('menuitem', { name: 'Add a bookmark' }).click();
  await expect(page.getByRole('menu')).toBeHidden();
  await page.keyboard.type('the first one');
  await expect(bookmarks.getByLabel('Note')).toHaveValue('the first one');
  await expect(bookmarks).toContainText('Rank 12');

  const display = await openPanel(page, 'Rows and filters');
  for (const [label, ranks] of [
    ['Ranks', '0-3'],
    ['Pinned ranks', '9'],
  ]) {
    await display.getByLabel(label, { exact: true }).fill(ranks);
    await page.keyboard.press('Enter');
  }
  await search.fill('MPI_Init');
  await search.press('Shift+Enter');
  await expect(page.getByLabel('Matches found')).toHaveText(/of 5$/);
  await search.press('Escape');

  await page.keyboard.press('n');
  await expect(selection.getByRole('heading', { level: 2 })).toHaveText('Message');
  await expect(page.getByText('The rank filter hides Rank 12')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Only 4 ranks' })).toBeVisible();

  await page.getByRole('button', { name: 'Zoom out fully' }).click();
  await settled(page);
  await page.keyboard.press('m');
  await expect(selection.locator('strong')).toHaveText('943 ms');
});
