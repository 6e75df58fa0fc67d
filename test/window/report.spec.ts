import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MOST_EVENTS_REPLAYED } from '../../src/shared/simulation/replay/layers';
import { simulate } from '../support/command';
import { writeDamagedExample } from '../support/damaged-example';
import { writeOtf2 } from '../support/open-trace';
import { sharedIsMissing } from '../support/shared-files';
import { example, expect, test } from './fixtures';
import { openPanel, panel } from './workbench-steps';

test('a finding leads to its evidence, and efficiency and clocks follow the view', async ({ openInBrowser }) => {
  const page = await openInBrowser(example);
  const findings = panel(page, 'Findings')
    .getByRole('list', { name: 'Findings', exact: true })
    .getByTitle('Show the evidence');
  await expect(findings).toHaveText([/Idle wave from rank 5.*50\.\d\sms extra in injected_delay/]);

  const efficiency = await openPanel(page, 'Efficiency');
  const parallel = efficiency.getByRole('row', { name: 'Parallel efficiency' });
  await expect(parallel).toContainText('85.9%');
  await findings.click();
  await efficiency.getByRole('radio', { name: 'In view' }).check();
  await expect(parallel).toContainText(/7\d(\.\d)?%/);

  const health = await openPanel(page, 'Health');
  await expect(health).toContainText('None runs backwards now.');
  await health.getByLabel('Correct clocks').uncheck();
  await expect(health).toContainText('Clock correction is off');
});

test('a caveat leads to the health of the trace, which offers a filter file', async ({ openInBrowser, folder }) => {
  test.skip(sharedIsMissing, 'The trace generator is missing');
  writeOtf2(join(folder, 'trace'), '--ranks 2 --iterations 10 --kernels 500 --functions 2');
  const page = await openInBrowser(join(folder, 'trace'));
  await panel(page, 'Findings').getByRole('button', { name: 'Tiny functions' }).click();
  const download = page.waitForEvent('download');
  await panel(page, 'Health').getByRole('button', { name: 'Save Score-P filter' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain('EXCLUDE kernel_1\n');
});

test('a comparison and a series warn of a damaged run', async ({ openInBrowser, folder }) => {
  const page = await openInBrowser(example, writeDamagedExample(folder));
  await expect(panel(page, 'Comparison')).toContainText('Run B: Missing files');
  const series = await openPanel(page, 'Series');
  await series.getByRole('button', { name: 'Served runs…' }).click();
  await series.getByRole('button', { name: 'Add 2 runs' }).click();
  await expect(await openPanel(page, 'POP table')).toContainText('damaged: Missing files');
});

test('gains that rest on a sample are replaced by those of the whole run', async ({ openInBrowser, folder }) => {
  // An iteration has 192 events.
  const iterations = Math.ceil(MOST_EVENTS_REPLAYED / 180);
  const large = await simulate(folder, 'large', `halo --ranks 8 --iterations ${iterations} --allreduce 1 --noise 40%`);
  const findings = panel(await openInBrowser(large), 'Findings');
  await expect(findings).toContainText('from a sample of');
  const replay = findings.getByRole('button', { name: 'Replay the whole run' });
  await replay.click();
  await expect(replay).toBeHidden();
  await expect(findings).toContainText(/the run would be .* shorter/);
  await expect(findings).not.toContainText('sample');
});
