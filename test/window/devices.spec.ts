import { writeSlowGpuJob } from '../devices/job-folder';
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
