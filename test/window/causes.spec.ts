import { recorded, sharedIsMissing } from '../support/shared-files';
import { example, expect, test, waitForMark } from './fixtures';
import { settled } from './timeline-tools';
import { openPanel, panel, runCommand } from './workbench-steps';

test('the costliest cause leads to its wait, and Why? leads from a later wait back to it', async ({
  openInBrowser,
}) => {
  const page = await openInBrowser(example);
  await waitForMark(page, 'analysed');
  const costs = await openPanel(page, 'Delay costs');
  const costliest = costs.getByRole('row').nth(1);
  await expect(costliest).toContainText(/injected_delay.*5.*7[45]\d ms/);
  await expect(costs).toContainText('without a known cause');
  await costliest.click();
  const why = panel(page, 'Why?');
  await expect(why).toContainText(/because Rank 5 spent 50\.\d ms longer in injected_delay/);

  // The view now fits the first wait of the wave. Rank 8 begins to wait two fifths of the way through that.
  await settled(page);
  const rows = page.locator('.timeline-rows');
  const { x, y, width, height } = await rows.boundingBox();
  await page.mouse.click(x + 0.75 * width, y + (8.5 / 16) * height);
  const details = page.getByRole('region', { name: 'Cause and effect' });
  await expect(details).toContainText(/Late Sender.*for Rank 7/);
  await expect(details).toContainText(/Indirect(49|50)/);
  await details.getByRole('button', { name: 'Why?' }).click();
  await expect(why.getByRole('listitem')).toHaveText([/^Rank 8/, /^Rank 7/, /^Rank 6/, /^Rank 5.*injected_delay/]);

  const current = why.locator('[aria-current=true]');
  for (const [key, rank] of [
    [',', 7],
    [',', 6],
    [',', 5],
    [',', 5],
    ['.', 6],
  ]) {
    await page.keyboard.press(key);
    await expect(current).toHaveText(new RegExp(`^Rank ${rank}`));
  }
  await page.keyboard.press('y');
  await expect(current).toHaveText(/^Rank 8/);
  await page.keyboard.press('Escape');
  await expect(why).toContainText('No wait is being explained');
});

test('a chain of causes is worked out anew when the clocks are switched', async ({ openInBrowser }) => {
  test.skip(sharedIsMissing);
  const page = await openInBrowser(recorded('eztrace-a-chain-eager'));
  await waitForMark(page, 'analysed');
  // EZTrace starts each rank's clock with its process, so the recorded times give another wait.
  const iterations = await openPanel(page, 'Iterations');
  await iterations.getByRole('radio', { name: 'Waiting' }).check();
  await iterations.getByRole('columnheader', { name: 'Iteration' }).getByRole('button').click();
  await iterations.getByRole('row', { name: /^8 6 / }).click();
  await panel(page, 'Selection').getByRole('button', { name: 'Why?' }).click();
  const summary = panel(page, 'Why?').locator('.why-summary');
  await expect(summary).toContainText(/Rank 8 waited (49|50).*injected_delay/);
  const corrected = await summary.textContent();
  await runCommand(page, 'Correct clocks');
  await expect(summary).not.toHaveText(corrected);
  await expect(summary).toContainText('Rank 8 waited');
  const selection = await openPanel(page, 'Selection');
  await expect(selection).toContainText('MPI_Waitall');
  await expect(selection.getByRole('button', { name: 'Why?' })).toBeVisible();
  await openPanel(page, 'Why?');
  await runCommand(page, 'Correct clocks');
  await expect(summary).toHaveText(corrected);
});

test('the critical path has a profile, and keys step along it', async ({ openInBrowser }) => {
  const page = await openInBrowser(example);
  await waitForMark(page, 'analysed');
  await page.getByRole('tab', { name: 'Critical path' }).click();
  const profile = panel(page, 'Critical path');
  await expect(profile.getByRole('row').nth(1)).toContainText('compute');
  await expect(profile.getByRole('row', { name: /MPI_Init/ })).toBeHidden();
  await profile.getByRole('row', { name: /injected_delay/ }).click();

  const legend = page.getByText(/^Critical path, \d+ of/);
  const pieceShown = async () => Number(/\d+/.exec(await legend.textContent())[0]);
  const first = await pieceShown();
  await page.keyboard.press('c');
  await page.keyboard.press('c');
  await expect.poll(pieceShown).toBe(first + 2);
  await page.keyboard.press('Shift+C');
  await expect.poll(pieceShown).toBe(first + 1);

  await profile.getByRole('checkbox', { name: /MPI_Init/ }).check();
  await expect(profile.getByRole('row', { name: /MPI_Init/ })).toBeVisible();
  await profile.getByRole('radio', { name: 'In view' }).check();
  await expect(profile.getByRole('row', { name: /MPI_Init/ })).toBeHidden();
});
