import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { example, expect, test } from './fixtures';
import { settled } from './timeline-tools';
import { downloaded, hostileNames, indexed, openPanel, panel, runCommand } from './workbench-steps';

const VERSION_1 = resolve('test/fixtures/user-data-v1');
const IMAGE = '<img src=x onerror=alert(1)>';

test('a call shows its attributes and source, and any name stays text', async ({ openInBrowser }) => {
  const page = await openInBrowser(hostileNames, '--folder', dirname(hostileNames));
  await settled(page);
  const selection = panel(page, 'Selection');
  await page.getByRole('application').click({ position: { x: 60, y: 12 } });
  await expect(selection.getByRole('heading', { level: 2 })).toHaveText(IMAGE);
  await expect(selection.getByRole('region', { name: 'Attributes' })).toContainText('<b>label</b><i>first</i>');
  await expect(selection.locator('code[aria-current=true]')).toContainText('void relax(');
  await selection.getByRole('button', { name: 'main' }).click();
  await expect(selection).toContainText('Duration10 ms');

  await page.getByRole('application').click({ position: { x: 60, y: 12 } });
  for (const name of [IMAGE, '=1+1', /^std::vector.{1983}step\(\)$/]) {
    if (name !== IMAGE) await page.keyboard.press('ArrowRight');
    await expect(selection.getByRole('heading', { level: 2 })).toHaveText(name);
  }
  expect((await selection.getByRole('heading', { level: 2 }).boundingBox()).height).toBeLessThan(60);

  const colours = await openPanel(page, 'Colours');
  const grid = colours.getByRole('grid');
  await expect(grid.getByRole('row').nth(2)).toContainText(`${IMAGE}19 ms`);
  expect(await grid.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  await expect(page.locator('img[src=x]')).toHaveCount(0);

  await grid.focus();
  for (const key of ['ArrowDown', 'ArrowLeft']) await page.keyboard.press(key);
  await expect(grid.getByRole('row')).toHaveText([/Function/, /Computation/, /MPI/, /MPI_Recv/, /MPI_Send/]);
  await grid.getByRole('button', { name: 'Time' }).click();
  await expect(grid.getByRole('row').nth(2)).toContainText('MPI_Send');

  await colours.getByRole('searchbox').fill('1+1');
  await expect(grid.getByRole('row')).toHaveCount(3);
  const csv = await downloaded(page, () => colours.getByRole('button', { name: 'Export as CSV' }).click());
  expect(csv).toContain("\n1,'=1+1,0.004\n");
});

test('filters, order and colours go into a view file', async ({ openInBrowser }) => {
  const page = await openInBrowser(hostileNames);
  await indexed(page);
  const display = await openPanel(page, 'Rows and filters');
  const enter = async (label, text) => {
    await display.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press('Enter');
  };
  await enter('Ranks', '2-9');
  await expect(display.getByRole('alert')).toHaveText('There is no rank 4: the trace has ranks 0 to 3.');
  await enter('Ranks', '1–3');
  await enter('Pinned ranks', '2');
  await enter('At least', '1 KiB');
  await enter('Tag', '42');
  await display.getByLabel('Order').selectOption({ label: 'By most waiting' });
  await display.getByLabel('Colour by').selectOption({ label: 'Group' });
  await expect(page.getByRole('button', { name: 'Order: most waiting' })).toBeVisible();

  const colours = await openPanel(page, 'Colours');
  await colours.getByLabel('Colour of main').fill('#123456');
  await colours.getByRole('button', { name: 'Hide =1+1' }).click();

  const { view } = JSON.parse(await downloaded(page, () => page.keyboard.press('ControlOrMeta+s')));
  expect(view).toMatchObject({
    ranks: [1, 2, 3],
    pinned: [2],
    order: { ranks: [0, 2, 1, 3] },
    messageFilter: { leastBytes: 1024, tag: 42 },
    colourBy: { by: 'group' },
    colours: { main: '#123456' },
    hiddenFunctions: ['=1+1'],
  });
  await page.getByRole('button', { name: 'Only 3 ranks' }).click();
  await expect(page.getByRole('button', { name: 'Only 3 ranks' })).toBeHidden();
});

test('a colleague’s view adds to one’s own bookmarks, and a damaged one changes nothing', async ({
  openInBrowser,
  folder,
}) => {
  const page = await openInBrowser(example);
  await indexed(page);
  await page.keyboard.press('b');
  const titles = panel(page, 'Bookmarks').getByLabel('Title');
  await titles.fill('Mine');
  const openView = async (path) => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), runCommand(page, 'open a saved view')]);
    await chooser.setFiles(path);
  };
  await openView(join(VERSION_1, 'halo-chain.idlewave'));
  await expect(page.getByRole('button', { name: 'Only 6 ranks' })).toBeVisible();
  await expect(titles).toHaveCount(3);

  writeFileSync(join(folder, 'cut.idlewave'), '{"format":"idlewave view","version":1,"view":{"ranks":[1');
  await openView(join(folder, 'cut.idlewave'));
  await expect(page.getByText('cut.idlewave is damaged')).toBeVisible();
  await page.getByRole('alert').getByRole('button', { name: 'Dismiss' }).click();

  await page.getByRole('button', { name: 'Delete bookmark' }).first().click();
  await expect(titles).toHaveCount(2);
  await page.getByRole('button', { name: 'Undo delete' }).click();
  await expect(titles.first()).toHaveValue('Mine');
  await page.getByRole('button', { name: 'Rank 5, 50 ms from 620 ms' }).click();
  await expect(panel(page, 'Selection')).toContainText('Duration50 ms');
  await page.getByRole('button', { name: 'Go to After the wave' }).click();
  await page.keyboard.press('m');
  await expect(panel(page, 'Selection')).toContainText('Duration100 ms');
});

test('a change made while the trace opens is saved, although the connection breaks', async ({
  openInBrowser,
  page,
  folder,
}) => {
  let breakConnection = null;
  await page.routeWebSocket(/rpc$/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => {
      if (breakConnection || !message.includes('userData.readView')) server.send(message);
      else breakConnection = () => socket.close();
    });
  });
  await indexed(await openInBrowser(example));
  await page.getByRole('switch', { name: 'Waves' }).click();
  await expect.poll(() => Boolean(breakConnection)).toBe(true);
  await breakConnection();
  await expect(() => {
    const file = readdirSync(join(folder, 'data'), { recursive: true }).find((name) => name.endsWith('view.json'));
    expect(JSON.parse(readFileSync(join(folder, 'data', file), 'utf8')).view.overlays.waves).toBe(false);
  }).toPass();
});

test('user data of version 1 comes back, also after its trace’s cache is freed', async ({ openInBrowser, folder }) => {
  cpSync(VERSION_1, join(folder, 'data'), { recursive: true });
  const page = await openInBrowser(example);
  const expectUserData = async () => {
    await expect(page.getByRole('button', { name: 'Only 6 ranks' })).toBeVisible({ timeout: 30_000 });
    await expect(panel(page, 'Bookmarks').getByLabel('Note').first()).toHaveValue(/Zweite Zeile: 50 µs/);
  };
  await expectUserData();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect(page.getByRole('tab')).toHaveText(['Bookmarks']);

  await runCommand(page, 'close the trace');
  const storage = await openPanel(page, 'Storage');
  await storage.getByRole('button', { name: 'Free halo-chain' }).click();
  await expect(storage).toContainText('No trace is cached.');
  expect(readdirSync(join(folder, 'cache'), { recursive: true })).toEqual([]);
  await page.getByRole('button', { name: 'Open the example' }).click();
  await expectUserData();
});
