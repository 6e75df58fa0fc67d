import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { example, expect, test } from './fixtures';
import { openTunnel } from './tunnel';
import { analysed, downloaded, indexed, panel, runCommand } from './workbench-steps';

const UNSAVED = 'Changes not saved: bookmarks and notes';
const notes = (page) => panel(page, 'Bookmarks').getByLabel('Note');

function storedNotes(folder) {
  const data = join(folder, 'data');
  const file = readdirSync(data, { recursive: true }).find((name) => name.endsWith('bookmarks.json'));
  return file ? JSON.parse(readFileSync(join(data, file), 'utf8')).bookmarks.map(({ note }) => note) : [];
}

/** The letters after B are keys of commands. */
async function addNote(page, text) {
  await page.keyboard.type(`b${text}`);
  await page.keyboard.press('Escape');
}

test('notes typed without a connection are shown as unsaved, and outlive cuts and a restart of the server', async ({
  page,
  startServer,
  watchPage,
  folder,
}) => {
  const server = await startServer(example);
  const tunnel = await openTunnel(server.address, 20);
  watchPage(page);
  await page.goto(tunnel.address);
  await analysed(page);
  await expect(panel(page, 'Findings')).toContainText('rank 5');

  const typed = [];
  for (const text of ['first 2 bumps', 'then 1 more']) {
    tunnel.cut();
    await expect(page.getByText('Reconnecting')).toBeVisible();
    await page.getByRole('tab', { name: 'Call tree' }).click();
    await addNote(page, text);
    typed.push(text);
    await expect(page.getByText(UNSAVED)).toBeVisible();
    tunnel.mend();
    await expect(page.getByText(UNSAVED)).toBeHidden();
    await expect.poll(() => storedNotes(folder)).toEqual(typed);
    // Its code could not be loaded when it was first shown.
    await expect(panel(page, 'Call tree')).toContainText('MPI_Waitall');
  }

  await server.stop();
  await addNote(page, 'after the end');
  const file = await downloaded(page, () => page.getByRole('button', { name: 'Save to a file' }).first().click());
  expect(file).toContain('after the end');
  const { address } = await startServer(example, '--port', new URL(server.address).port);
  await expect(page.getByText('address has expired')).toContainText('The new page will save them');
  await page.goto(new URL(new URL(address).pathname, tunnel.address).href);
  await expect(notes(page).last()).toHaveValue('after the end');
  expect(storedNotes(folder)).toEqual([...typed, 'after the end']);
  tunnel.cut();
});

test('a connection that dies without a sign is noticed by what stays unsaved', async ({ openInBrowser, page }) => {
  let isDead = false;
  await page.routeWebSocket(/rpc$/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => isDead || server.send(message));
  });
  await analysed(openInBrowser(example));
  isDead = true;
  await addNote(page, 'lost in the tunnel');
  const banner = page.getByRole('status').filter({ hasText: UNSAVED });
  await expect(banner).toContainText('does not answer');
  expect(await downloaded(page, () => banner.getByRole('button').click())).toContain('lost in the tunnel');
});

test('a note that the disk refuses outlives quitting, and is saved once it can be', async ({
  openInElectron,
  folder,
}) => {
  const data = join(folder, 'profile/user-data');
  const { app, page } = await openInElectron(example);
  await analysed(page);
  // A file in the place of the folder stops root as well.
  mkdirSync(data, { recursive: true });
  rmSync(join(data, 'traces'), { recursive: true, force: true });
  writeFileSync(join(data, 'traces'), '');
  await addNote(page, 'keep me');
  await expect(page.getByText(UNSAVED)).toBeVisible();
  await app.close();

  rmSync(join(data, 'traces'));
  const { page: again } = await openInElectron(example);
  await expect(notes(again)).toHaveValue('keep me');
  await expect(again.getByText(UNSAVED)).toBeHidden();
});

test('a view file can be undone, another trace’s takes nothing away, and a corrected one shows', async ({
  openInBrowser,
  folder,
}) => {
  const page = await openInBrowser(example);
  await indexed(page);
  const search = page.getByRole('textbox', { name: 'Search' });
  const openView = async (content) => {
    const path = join(folder, 'shared.idlewave');
    writeFileSync(path, JSON.stringify(content));
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), runCommand(page, 'open a saved view')]);
    await chooser.setFiles(path);
  };
  const clean = JSON.parse(await downloaded(page, () => page.keyboard.press('ControlOrMeta+s')));
  await search.fill('MPI_Wait');
  await expect(page.getByLabel('Matches found')).toContainText('matches');

  await openView({ ...clean, trace: { name: 'other', key: '0'.repeat(32) }, view: { ...clean.view, ranks: [1, 2] } });
  await expect(page.getByRole('button', { name: 'Only 2 ranks' })).toBeVisible();
  await expect(search).toHaveValue('MPI_Wait');
  await page.getByRole('button', { name: 'Undo', exact: true }).click();
  await expect(page.getByRole('button', { name: 'Only 2 ranks' })).toBeHidden();

  const withNote = (note) => ({ ...clean, bookmarks: [{ id: 'a', title: 'Wave', note, seconds: clean.view.seconds }] });
  await openView(withNote('rank 4'));
  await expect(search).toHaveValue('');
  await runCommand(page, 'undo a saved view');
  await expect(search).toHaveValue('MPI_Wait');

  await openView(withNote('rank 5'));
  await runCommand(page, 'bookmarks');
  await expect(notes(page)).toHaveValue('rank 5');
  await expect.poll(() => storedNotes(folder)).toEqual(['rank 5']);
});
