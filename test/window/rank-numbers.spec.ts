import { join } from 'node:path';
import { run } from '../support/command';
import { example, expect, test } from './fixtures';
import { analysed, openPanel } from './workbench-steps';

test('the panels of a part show and take its own rank numbers', async ({ openInBrowser, folder }) => {
  const part = join(folder, 'part');
  await run(['convert', example, '--ranks', '4-7', '-o', part], folder);
  const page = await analysed(openInBrowser(part));
  for (const title of ['Findings', 'Rank summary', 'System tree', 'Topology']) {
    const shown = await openPanel(page, title);
    await expect(shown).toContainText('Rank 5');
    await expect(shown).not.toContainText(/[Rr]anks? [0-3]\b/);
  }
  const rows = await openPanel(page, 'Rows and filters');
  const ranks = rows.getByLabel('Ranks', { exact: true });
  await ranks.fill('1');
  await ranks.press('Enter');
  await expect(rows.getByRole('alert')).toHaveText('There is no rank 1: the trace has ranks 4 to 7.');
  await ranks.fill('5, 6, 7');
  await ranks.press('Enter');
  await expect(ranks).toHaveValue('5-7');
});
