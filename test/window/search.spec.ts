import { writeFileSync } from 'node:fs';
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
    ...[0.7, 0.85].map((seconds) => ({ x: strip.x + (strip.width * seconds) / 0.943, y: strip.y + 27 })),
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

  // Enter needs no pause after typing, and going back from the first match leads to the last of all.
  await boxOf(page).fill('MPI_Isend');
  for (const key of ['Enter', 'Shift+Enter']) {
    await page.keyboard.press(key);
    await expect(countOf(page)).toHaveText(key === 'Enter' ? '1 of 900' : '900 of 900');
  }
  await page.keyboard.press('Escape');
  await expect(countOf(page)).toBeEmpty();
});

test('a regular expression that never ends can be cancelled', async ({ openInBrowser, folder }) => {
  const trace = join(folder, 'trace.json');
  writeFileSync(trace, JSON.stringify([{ name: `${'a'.repeat(60)}!`, ph: 'X', ts: 0, dur: 100, pid: 0, tid: 0 }]));
  const page = await openInBrowser(trace);
  await indexed(page);
  // More often than there are threads for queries.
  for (const pattern of ['/(a+)+$/', '/(a|aa)+$/', '/(a*)*b/']) {
    await boxOf(page).fill(pattern);
    await page.getByRole('button', { name: 'Cancel the search' }).click();
  }
  await boxOf(page).fill('aaa');
  await expect(countOf(page)).toHaveText('1 match');
});
