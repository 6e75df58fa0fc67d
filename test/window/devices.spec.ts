import { join } from 'node:path';
import { writeRanks, writeSlowGpuJob } from '../devices/job-folder';
import { ALL_REDUCE, RankFile } from '../devices/kineto';
import { expect, test } from './fixtures';
import { analysed, openPanel, panel } from './workbench-steps';

test('a slow GPU shows in the findings, in the time of the others, and in its kernels', async ({
  folder,
  openInBrowser,
}) => {
  const page = await analysed(openInBrowser(writeSlowGpuJob(folder)));
  await expect(panel(page, 'Findings')).toContainText('Rank 2 computes longer than the others');

  const time = panel(page, 'GPU time');
  await expect(time.getByRole('row', { name: /Rank \d/ })).toHaveCount(4);
  await time.getByRole('radio', { name: 'Steps' }).check();
  await expect(time.getByRole('row', { name: /Step \d/ })).toHaveCount(5);
  await time.getByRole('radio', { name: 'Why idle' }).check();
  await expect(time).toContainText('Start latency');

  const kernels = await openPanel(page, 'Kernels');
  await kernels.getByRole('row', { name: /gemm_backward/ }).click();
  await expect(panel(page, 'Selection')).toContainText('gemm_backward');
  await kernels.getByRole('radio', { name: 'Operators' }).check();
  await expect(kernels).toContainText('aten::');
});

test('Bandwidth is in the layout only if the collectives have sizes, and then gives their rates', async ({
  folder,
  openInBrowser,
}) => {
  async function openAllReduce(name, sizes) {
    const args = { 'Collective name': 'allreduce', 'Group size': 4, 'Process Group Name': '0', ...sizes };
    const ranks = [0, 2, 8, 5].map((start) => new RankFile(1000).kernel(ALL_REDUCE, start, start, 10, 7, args));
    const page = await analysed(openInBrowser(writeRanks(join(folder, name), ranks)));
    await expect(panel(page, 'GPU time')).toContainText('Rank 3');
    return page;
  }
  await expect((await openAllReduce('bare', {})).getByRole('tab', { name: 'Bandwidth' })).toBeHidden();

  const page = await openAllReduce('sized', { 'In msg nelems': 1e6, dtype: 'Float' });
  await page.getByRole('tab', { name: 'Bandwidth' }).click();
  // 4 MB in the 2 ms after the last rank began, of which each link carries 1.5 times as much.
  await expect(panel(page, 'Bandwidth').getByRole('row', { name: /allreduce/ })).toContainText(
    /1\.86 GiB\/s.*2\.79 GiB\/s/,
  );
});
