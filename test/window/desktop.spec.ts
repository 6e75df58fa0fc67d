import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { DEBUGGING, expectAnalysedWindow } from '../install/started-app';
import { bin, isolatedEnvironment } from '../support/command';
import { example, expect, test, waitForMark } from './fixtures';
import { bridgeDroppedPaths, electronIsMissing, electronPath, rootSwitches } from './runtimes';
import { indexed } from './workbench-steps';

function copyOfExample(...path) {
  cpSync(dirname(example), join(...path), { recursive: true });
  return join(...path);
}

/** Clicks an item of the native menu, answers the system's dialog with `path` or cancels it, and gives its options. */
async function answerDialog(app, command, path) {
  await expect
    .poll(() => app.evaluate(({ Menu }, id) => Menu.getApplicationMenu()?.getMenuItemById(id)?.enabled, command))
    .toBe(true);
  return app.evaluate(
    ({ dialog, Menu }, [command, path]) =>
      new Promise((asked) => {
        const answer = async (_, options) => {
          asked(options);
          return { canceled: !path, filePaths: path ? [path] : [], filePath: path ?? '' };
        };
        Object.assign(dialog, { showOpenDialog: answer, showSaveDialog: answer });
        Menu.getApplicationMenu().getMenuItemById(command).click();
      }),
    [command, path],
  );
}

test('dialogs open files and folders, save, and start where the last one ended', async ({ openInElectron, folder }) => {
  const { app, page } = await openInElectron(example);
  await indexed(page);
  expect(await answerDialog(app, 'open', null)).toMatchObject({ properties: ['openFile'] });
  const first = copyOfExample(folder, 'runs', 'first');
  await answerDialog(app, 'open', join(first, 'traces.otf2'));
  await expect(page).toHaveTitle(/^first/);
  expect(await answerDialog(app, 'open-folder', copyOfExample(folder, 'runs', 'second'))).toMatchObject({
    properties: ['openDirectory'],
    defaultPath: first,
  });
  await expect(page).toHaveTitle(/^second/);
  await expect(page.getByRole('button', { name: 'Close trace' })).toHaveCount(3);

  await indexed(page);
  await answerDialog(app, 'save-view', join(folder, 'missing/a.idlewave'));
  await expect(page.getByText('could not be written')).toBeVisible();
  mkdirSync(join(folder, 'views'));
  await answerDialog(app, 'save-view', join(folder, 'views/a.idlewave'));
  await expect.poll(() => existsSync(join(folder, 'profile/last-save-folder'))).toBe(true);
  expect(JSON.parse(readFileSync(join(folder, 'views/a.idlewave'), 'utf8')).trace.name).toBe('second');
  await app.close();

  const { app: again } = await openInElectron(example);
  expect((await answerDialog(again, 'open', null)).defaultPath).toBe(join(folder, 'runs'));
  expect((await answerDialog(again, 'save-view', null)).defaultPath).toBe(join(folder, 'views/halo-chain.idlewave'));
});

test('folders, a view and a file that is no trace can be dropped', async ({ openInElectron, folder }) => {
  const { app, page } = await openInElectron(example);
  await waitForMark(page, 'first-picture');
  await bridgeDroppedPaths(app, page, folder);
  await indexed(page);
  const devTools = await page.context().newCDPSession(page);
  const drop = async (...files) => {
    const data = { items: [], files, dragOperationsMask: 1 };
    const send = (type) => devTools.send('Input.dispatchDragEvent', { type, x: 400, y: 300, data });
    await send('dragEnter');
    // As a hand does, it hovers until the window offers to take the files.
    await expect(async () => {
      await send('dragOver');
      await expect(page.getByText('Drop a trace')).toBeVisible({ timeout: 1000 });
    }).toPass();
    await send('drop');
  };
  const view = resolve('test/fixtures/user-data-v1/halo-chain.idlewave');
  await drop(copyOfExample(folder, 'a run'), copyOfExample(folder, 'läuft #2'), view);
  await expect(page).toHaveTitle(/^läuft #2/);
  await expect(page.getByRole('button', { name: 'Close trace' })).toHaveCount(3);
  await expect(page.getByRole('button', { name: 'Only 6 ranks' })).toBeVisible();

  writeFileSync(join(folder, 'job.log'), 'done');
  await drop(join(folder, 'job.log'));
  await expect(page.getByText('job.log cannot be opened')).toBeVisible();
  await expect(page.getByText('Drop a trace')).toBeHidden();
});

test('the native menus follow the app, and stay out of a server’s window', async ({ openInElectron, startServer }) => {
  test.skip(process.platform === 'darwin', 'Its windows share one menu bar');
  const { app, page } = await openInElectron(example);
  await indexed(page);
  await page.evaluate((address) => idlewaveDesktop.request('connectServer', address), (await startServer()).address);
  const isChecked = () =>
    app.evaluate(({ Menu }) => Menu.getApplicationMenu()?.getMenuItemById('overlay:waves').checked);
  await expect.poll(isChecked).toBe(true);
  await page.getByRole('switch', { name: 'Waves' }).click();
  await expect.poll(isChecked).toBe(false);
  const bars = await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows().map((window) => [
      window.webContents.getURL().split(':')[0],
      window.isMenuBarVisible(),
    ]),
  );
  expect(Object.fromEntries(bars)).toEqual({ idlewave: true, http: false });

  const closed = app.waitForEvent('close');
  await app.evaluate(({ Menu }) => {
    const quit = Menu.getApplicationMenu().items[0].submenu.items.at(-1);
    setTimeout(() => quit.click());
  });
  await closed;
});

function commandLines() {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((id) => {
      try {
        return readFileSync(`/proc/${id}/cmdline`, 'utf8');
      } catch {
        // It has just ended.
        return '';
      }
    });
}

// Not through Playwright's launcher, whose switches would hide what a user's start does.
for (const [starter, program, words] of [
  ['the command', process.execPath, [bin, `--electron=${DEBUGGING}`, '--user-data-dir=profile']],
  ['Electron itself', electronPath, [resolve('.'), DEBUGGING, ...rootSwitches, '--user-data-dir=profile']],
])
  test(`an address given to ${starter} leaves its token in no process list and no file`, async ({
    startServer,
    folder,
    display,
  }) => {
    test.skip(electronIsMissing || process.platform !== 'linux', 'Needs Electron on Linux');
    const { address } = await startServer(example);
    const token = new URL(address).pathname.replaceAll('/', '');
    const inFolder = words.map((word) => word.replace('=profile', `=${join(folder, 'profile')}`));
    const child = spawn(program, [...inFolder, address], { env: { ...isolatedEnvironment(folder), DISPLAY: display } });
    const closed = once(child, 'close');
    await expectAnalysedWindow(child, () => expect(commandLines().filter((line) => line.includes(token))).toEqual([]));
    await closed;
    const files = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
    const holdsToken = (file) =>
      statSync(file, { throwIfNoEntry: false })?.isFile() &&
      ['utf8', 'utf16le'].some((encoding) => readFileSync(file).includes(token, encoding));
    expect(files.filter((file) => file.includes('IndexedDB'))).not.toEqual([]);
    expect(files.filter(holdsToken)).toEqual([]);
  });
