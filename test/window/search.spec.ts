import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { paletteOf } from '../../src/shared/view/palette';
import { example, expect, test, waitForMark } from './fixtures';
import { coloursAt, userOf } from './timeline-tools';
import { indexed, panel } from './workbench-steps';

const boxOf = (page) => page.getByRole('textbox', { name: 'Search' });
const countOf = (page) => page.getByRole('status', { name: 'Matches found' });

test('a search counts, dims, marks and steps', async ({ openInBrowser }) => {
  const page = await openInBrowser(example);
  await waitForMark(page, 'analysed');
  await expect(boxOf(page)).toBeVisible();
  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('MPI_Wait dur>soon');
  await expect(page.getByRole('alert').locator('mark')).toHaveText('dur>soon');

  const user = await userOf(page, example);
  const strip = await page.locator('.timeline-overview').boundingBox();
  const points = [
    user.pointOf(12, user.trace.timeAt(0.725), 0.15),
    user.pointOf(12, user.trace.timeAt(0.603), 0.15),
    ...[0.7, 0.85].map((seconds) => ({ x: strip.x + (strip.width * seconds) / 0.943, y: strip.y + strip.height - 3 })),
  ];
  const [match, other] = await coloursAt(page, points);
  await boxOf(page).fill('MPI_Wait dur>1ms rank:8-15');
  await expect(countOf(page)).toHaveText('8 matches');
  const ink = paletteOf('light').selection;
  await expect
    .poll(() => coloursAt(page, points))
    .toEqual([match, expect.not.stringMatching(other), ink, expect.not.stringMatching(ink)]);

  const selection = panel(page, 'Selection');
  for (const [key, index] of [
    ['Enter', 1],
    ['Enter', 2],
    ['Shift+Enter', 1],
    ['Shift+Enter', 8],
    ['Enter', 1],
  ]) {
    await page.keyboard.press(key);
    await expect(countOf(page)).toHaveText(`${index} of 8`);
    await expect(selection).toContainText(`Rank ${7 + index}`);
  }

  await page.getByRole('button', { name: 'List the matches' }).click();
  await panel(page, 'Matches').getByRole('row').nth(3).click();
  await expect(selection).toContainText('Rank 10');
  await expect(countOf(page)).toHaveText('3 of 8');
  await page.keyboard.press('F3');
  await expect(selection).toContainText('Rank 11');

  // Enter needs no pause after typing, and going back from the first match leads to the last of all.
  await boxOf(page).fill('MPI_Isend');
  for (const key of ['Enter', 'Shift+Enter']) {
    await page.keyboard.press(key);
    await expect(countOf(page)).toHaveText(key === 'Enter' ? '1 of 900' : '900 of 900');
  }
  await page.keyboard.press('Escape');
  await expect(countOf(page)).toBeEmpty();
});

test('all matches are sorted and exported, also beyond those that are listed', async ({ openInBrowser, folder }) => {
  const trace = join(folder, 'trace.json');
  const count = 25_000;
  const call = (_, nth) => ({ name: 'step', ph: 'X', ts: 1000 * nth, dur: nth === 20_000 ? 900 : 10, pid: 0, tid: 0 });
  writeFileSync(trace, JSON.stringify(Array.from({ length: count }, call)));
  const page = await openInBrowser(trace);
  await indexed(page);
  await boxOf(page).fill('step');
  await page.getByRole('button', { name: 'List the matches' }).click();
  const matches = panel(page, 'Matches');
  await expect(matches).toContainText('The first 10,000 of 25,000');
  await matches.getByRole('button', { name: 'Duration' }).click();
  await expect(matches.getByRole('row').nth(1)).toContainText('900 µs');

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    matches.getByRole('button', { name: 'Export as CSV' }).click(),
  ]);
  const lines = readFileSync(await download.path(), 'utf8')
    .trimEnd()
    .split('\n');
  expect(lines.slice(0, 3)).toEqual([
    '\ufeffFunction,Rank,Start (s),Duration (s)',
    'step,0,20,0.0009',
    'step,0,0,0.00001',
  ]);
  expect(new Set(lines).size).toBe(count + 1);
});

test('hits name their thread, and Next goes on from one clicked in the timeline', async ({ openInBrowser, folder }) => {
  const trace = join(folder, 'trace.json');
  const threads = ['main', 'helper'].map((name, tid) => ({
    name: 'thread_name',
    ph: 'M',
    pid: 0,
    tid,
    args: { name },
  }));
  const calls = [0, 1, 2, 3, 4].map((nth) => ({
    name: 'step',
    ph: 'X',
    ts: 100 * nth,
    dur: 100,
    pid: 0,
    tid: nth % 2,
  }));
  writeFileSync(trace, JSON.stringify([...threads, ...calls]));
  const page = await openInBrowser(trace);
  await waitForMark(page, 'analysed');
  await boxOf(page).fill('step');
  await page.getByRole('button', { name: 'List the matches' }).click();
  await expect(panel(page, 'Matches').getByRole('row')).toContainText(['Thread', 'main', 'helper']);

  const { width } = await page.getByRole('application').boundingBox();
  await page.getByRole('application').click({ position: { x: width / 2, y: 8 } });
  await expect(panel(page, 'Selection')).toContainText('step');
  await page.keyboard.press('F3');
  await expect(countOf(page)).toHaveText('4 of 5');
});
