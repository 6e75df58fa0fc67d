import { execFile } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { isIndexFolder } from '../../src/main/engine/index-folder';
import { writeOtf2 } from '../support/open-trace';
import { sharedIsMissing } from '../support/shared-files';
import { example, expect, test, waitForMark } from './fixtures';
import { electronPath, rootSwitches } from './runtimes';
import { settled, userOf } from './timeline-tools';
import { openTunnel } from './tunnel';
import { panel } from './workbench-steps';

function copyOfExample(folder, name) {
  cpSync(dirname(example), join(folder, name), { recursive: true });
  return join(folder, name);
}

const engineId = (app) =>
  app.evaluate(({ app }) => app.getAppMetrics().find(({ name }) => name === 'idlewave engine')?.pid);

async function killEngine(app) {
  const id = await engineId(app);
  process.kill(id, 'SIGKILL');
  await expect.poll(async () => ![id, undefined].includes(await engineId(app))).toBe(true);
}

/** Zooms in, lets the mishap happen, and then needs the engine to describe a call. */
async function expectViewToSurvive(page, mishap) {
  const axis = () => page.locator('.timeline-axis canvas').evaluate((canvas) => canvas.toDataURL());
  await waitForMark(page, 'analysed');
  // The panels load their code from the server, which the mishap may cut off.
  await expect(panel(page, 'Selection')).toContainText('Nothing is selected');
  await expect(panel(page, 'Findings')).toContainText('Idle wave from rank 5');
  const user = await userOf(page, example);
  const openingAxis = await axis();
  await user.drag('Alt', user.box.x + 300, user.box.x + 500);
  await settled(page);
  const zoomedAxis = await axis();
  expect(zoomedAxis).not.toBe(openingAxis);

  await mishap();
  await expect(page.getByText('Reconnecting')).toBeHidden();
  // The rows take back the room of the banner.
  await settled(page);
  await page.mouse.click(user.box.x + user.box.width / 2, user.pointOf(15, 0).y);
  await expect(panel(page, 'Selection')).toContainText(/Rank 15/i);
  await expect.poll(axis).toBe(zoomedAxis);
}

test('the desktop page is sandboxed, and can neither leave nor open another', async ({ openInElectron }) => {
  const { app, page } = await openInElectron(example);
  await waitForMark(page, 'first-picture');
  const address = page.url();
  expect(
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences()),
  ).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  expect(
    await page.evaluate(async () => ({
      node: [typeof require, typeof process],
      policy: (await fetch(location.href)).headers.get('Content-Security-Policy'),
      outside: (await fetch('/..%2f..%2fpackage.json')).status,
      opened: window.open('about:blank'),
    })),
  ).toEqual({
    node: ['undefined', 'undefined'],
    policy: expect.stringContaining("default-src 'none'; script-src 'self';"),
    outside: 404,
    opened: null,
  });
  const wasPrevented = await app.evaluate(
    ({ BrowserWindow }) =>
      new Promise((answer) => {
        const { webContents } = BrowserWindow.getAllWindows()[0];
        webContents.once('will-navigate', (event) => answer(event.defaultPrevented));
        webContents.executeJavaScript('location.assign("elsewhere.html")');
      }),
  );
  expect([wasPrevented, page.url()]).toEqual([true, address]);
});

test('a second instance hands its trace to the first', async ({ openInElectron, folder, display }) => {
  const { app, page } = await openInElectron(example);
  await waitForMark(page, 'first-picture');

  copyOfExample(folder, 'handed over');
  const words = [resolve('.'), `--user-data-dir=${join(folder, 'profile')}`, ...rootSwitches, 'handed over'];
  await promisify(execFile)(electronPath, words, { cwd: folder, env: { ...process.env, DISPLAY: display } });
  await expect(page).toHaveTitle(/^handed over/);
  expect(app.windows()).toHaveLength(1);
});

test('a killed engine is restarted with the view kept, but not without end', async ({ openInElectron }) => {
  const { app, page } = await openInElectron(example);
  await expectViewToSurvive(page, () => killEngine(app));
  await killEngine(app);
  await expect(page.getByText('Reconnecting')).toBeHidden();
  await killEngine(app);
  await expect(page.getByText('The engine stopped 3 times').first()).toBeVisible();
  await page.getByRole('button', { name: 'Try again' }).first().click();
  await waitForMark(page, 'analysed', 2);
  // The picture may be the kept one, but findings need the engine.
  await expect(panel(page, 'Findings')).toContainText('Idle wave from rank 5');
});

test('the desktop app connects to a server', async ({ openInElectron, startServer, folder }) => {
  const { address } = await startServer(copyOfExample(folder, 'remote'));
  const { app, page } = await openInElectron(example);
  await waitForMark(page, 'first-picture');
  const connect = (address) => page.evaluate((address) => idlewaveDesktop.request('connectServer', address), address);
  await expect(connect('file:///')).rejects.toThrow('Give the address');
  await expect(connect(`${new URL(address).origin}/stale/`)).rejects.toThrow('refused');

  await connect(` ${address.slice(0, -1)} `);
  // By its address, since the refused window may be announced late.
  const findRemote = () => app.windows().find((window) => window.url() === address);
  await expect.poll(() => Boolean(findRemote())).toBe(true);
  const remote = findRemote();
  await waitForMark(remote, 'analysed');
  await expect(remote).toHaveTitle(/^remote/);
  expect(await remote.evaluate(() => typeof idlewaveDesktop)).toBe('undefined');
});

test('through a slow tunnel that breaks, the view stays', async ({ page, startServer, watchPage }) => {
  const tunnel = await openTunnel((await startServer(example)).address, 50);
  watchPage(page);
  await page.goto(tunnel.address);
  await expectViewToSurvive(page, async () => {
    tunnel.cut();
    await expect(page.getByText('Reconnecting')).toBeVisible();
    tunnel.mend();
  });
  tunnel.cut();
});

test('two windows show one trace, and one outlives the other', async ({ openInBrowser, context }) => {
  const first = await openInBrowser(example);
  const second = await context.newPage();
  await second.goto(first.url());
  await waitForMark(first, 'analysed');
  await expectViewToSurvive(second, () => first.close());
});

test('quitting while indexing leaves no partial index', async ({ openInElectron, folder }) => {
  test.skip(sharedIsMissing, 'The reference tools are missing');
  writeOtf2(join(folder, 'trace'), '--ranks 256 --iterations 2000');
  const cache = join(folder, 'profile/index-cache');
  const indexes = () => readdirSync(cache, { recursive: true }).filter((path) => /index@[^/\\]*$/.test(path));
  const { app } = await openInElectron(join(folder, 'trace'));
  // Folders come and go while they are listed.
  await expect(() => expect(indexes()).toHaveLength(1)).toPass({ intervals: [10] });
  await app.close();
  expect(indexes().filter((index) => !isIndexFolder(join(cache, index)))).toEqual([]);
});
