import { example, expect, test } from './fixtures';
import { openPanel } from './workbench-steps';

test('a wave is measured, ordered by hops, followed over the topology, and lost above a threshold', async ({
  openInBrowser,
}) => {
  const page = await openInBrowser(example);
  await expect(
    page
      .getByRole('region', { name: 'Selection panel' })
      .or(page.getByRole('tab', { name: 'Waves' }))
      .first(),
  ).toBeVisible();
  const waves = await openPanel(page, 'Waves');
  const row = waves.getByRole('row').filter({ hasText: 'injected_delay' });
  await expect(row).toContainText(/98\.\d98\.\d15 ranks.*752 ms.*At the boundary/);
  await row.click();

  const card = await openPanel(page, 'Selection');
  await expect(card).toContainText('Idle wave from rank 5');
  await card.getByRole('button', { name: 'Order rows by hops' }).click();
  await expect(card.getByRole('button', { name: 'Order rows by rank' })).toBeVisible();

  await card.getByRole('button', { name: 'Plots' }).click();
  const front = page.getByRole('figure', { name: 'Front against distance' });
  await expect(front.locator('[aria-label="dot"] circle')).toHaveCount(15);

  await card.getByRole('button', { name: 'Topology' }).click();
  const topology = page.getByRole('region', { name: 'Topology panel' });
  await topology.getByRole('slider').press('Home');
  await expect(topology).toContainText('0 ranks waiting');
  // A tenth of the wave's life is just after the delay began to hold up both neighbours.
  await topology.getByRole('slider').press('PageUp');
  await expect(topology).toContainText('2 ranks waiting');

  const settings = await openPanel(page, 'Wave settings');
  const threshold = settings.getByLabel('Threshold');
  await threshold.fill('soon');
  await threshold.press('Enter');
  await expect(settings.getByRole('alert')).toContainText('Give a time');
  await threshold.fill('60ms');
  await threshold.press('Enter');
  await expect(topology).toContainText('no delay above 60 ms');
});

test('iterations show their outlier, wavefront, phase space and concurrency', async ({ openInBrowser }) => {
  const page = await openInBrowser(example);
  await expect(page.getByRole('tab', { name: 'Waves' })).toBeVisible();
  const iterations = await openPanel(page, 'Iterations');
  await expect(iterations).toContainText('30 iterations of 10.2 ms');
  await expect(iterations.getByRole('row').nth(1)).toHaveText(/^54.*50\.2 ms$/);
  await iterations.getByLabel('Marker').selectOption({ label: 'MPI_Isend' });
  await expect(iterations).toContainText('60 iterations');
  await iterations.getByLabel('Marker').selectOption({ label: 'Automatic' });

  await expect(await openPanel(page, 'Wavefront')).toContainText(/4\.9\d iterations after the first/);
  await expect((await openPanel(page, 'Phase space')).locator('[aria-label="dot"] circle')).toHaveCount(29);
  await expect(await openPanel(page, 'Concurrency')).toContainText('do not seem to share a bottleneck');
});
