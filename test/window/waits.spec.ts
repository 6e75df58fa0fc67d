import { recorded, sharedIsMissing } from '../support/shared-files';
import { example, expect, test } from './fixtures';
import { openPanel } from './workbench-steps';

test('a metric narrows the call paths, a path the ranks, and a rank leads to its longest wait', async ({
  openInBrowser,
}) => {
  const page = await openInBrowser(example);
  const panel = await openPanel(page, 'Waits');
  const row = (table, name) => panel.getByRole('grid', { name: table }).getByRole('row', { name });
  await expect(row('Waits by call path', /MPI_Barrier/)).toBeVisible();
  await row('Wait metrics', /Late Sender/).click();
  await expect(row('Waits by call path', /MPI_Barrier/)).toBeHidden();
  await expect(row('Waits by call path', /MPI_Waitall/)).toContainText('100%');
  await row('Waits by rank', /Rank 2\b/).click();
  await expect(row('Waits by rank', /Rank 2\b/)).toContainText(/5\d(\.\d)? ms/);

  await panel.getByRole('radio', { name: 'In view' }).check();
  await expect(row('Wait metrics', /Late Sender/)).not.toContainText(/7\d\d ms/);

  const matrix = await openPanel(page, 'Wait matrix');
  await expect(matrix).toContainText('Between ranks');
  await matrix.getByLabel('By').selectOption({ label: 'Own groups' });
  await matrix.getByLabel('Ranks').fill('0-7 | 7-15');
  await page.keyboard.press('Enter');
  await expect(matrix).toContainText('Rank 7 is in two groups');
});

test('the Tasks panel names the three problems', async ({ openInBrowser }) => {
  test.skip(sharedIsMissing, 'The reference traces are missing');
  const page = await openInBrowser(recorded('scorep-p-omp-tasks'));
  const panel = await openPanel(page, 'Tasks');
  for (const problem of ['too fine', 'too coarse', 'created too slowly']) await expect(panel).toContainText(problem);
});
