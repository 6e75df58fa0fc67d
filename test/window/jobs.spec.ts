import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bin, isolatedEnvironment, simulate } from '../support/command';
import { recorded, sharedIsMissing } from '../support/shared-files';
import { example, expect, test } from './fixtures';
import { analysed, downloaded, openPanel, panel, runCommand } from './workbench-steps';

// The jobs of docs/tasks.md. The example has 30 iterations of 10 ms on 16 ranks, and rank 5 is delayed 50 ms in the fifth.

const LIKE_EXAMPLE = 'halo --ranks 16 --iterations 30 --work 10ms';

/** Checks the number that the pattern's group captures in what the user reads. */
async function expectNear(place, pattern, value, tolerance) {
  const read = async () => Number(pattern.exec((await place.innerText()).replace(/\s+/g, ' '))?.[1]);
  await expect.poll(read).toBeCloseTo(value, -Math.log10(2 * tolerance));
}

test('decide whether a trace can be trusted', async ({ openInBrowser, folder }) => {
  const page = await analysed(openInBrowser(example));
  await page.getByRole('tab', { name: 'Health' }).click();
  const health = panel(page, 'Health');
  await expect(health).toContainText('Nothing is wrong with the trace that would change a conclusion.');
  await expect(health).toContainText('None runs backwards now.');

  const cut = join(folder, 'cut');
  cpSync(dirname(example), cut, { recursive: true });
  truncateSync(join(cut, 'traces/3.evt'), 4000);
  await analysed(openInBrowser(cut));
  await page.getByRole('tab', { name: 'Findings' }).click();
  await page.getByRole('list', { name: 'Caveats' }).getByRole('button').first().click();
  await expect(health).toContainText(/3\.evt/);
  await expect(health).toContainText('Unmatched messages');
  await expect(health).not.toContainText('Nothing is wrong');
});

test('find why one iteration was slow', async ({ openInBrowser }) => {
  const page = await analysed(openInBrowser(example));
  const iterations = await openPanel(page, 'Iterations');
  await iterations.getByRole('row').nth(1).click();
  await expect(iterations.getByRole('status')).toHaveText(
    /^Iteration 4 took 60\.\d ms on rank 5, with 50\.\d ms more than usual in injected_delay\.$/,
  );
  await expect(panel(page, 'Selection')).toContainText(/injected_delay.*Rank 5.*work\.c:20/);

  // From a victim's slow iteration, Why? leads to the same place.
  await iterations.getByRole('radio', { name: 'Waiting' }).check();
  await iterations.getByRole('row', { name: /^12 10 / }).click();
  await expect(iterations.getByRole('status')).toContainText('more than usual in MPI_Waitall');
  await panel(page, 'Selection').getByRole('button', { name: 'Why?' }).click();
  await expect(panel(page, 'Why?')).toContainText(/Rank 12 waited .* Rank 5 spent 50\.\d ms longer in injected_delay/);
});

test('show that the network is, or is not, the problem', async ({ openInBrowser, folder }) => {
  const expectOnIdealNetwork = async (trace, transferPercent, milliseconds) => {
    const page = await analysed(openInBrowser(trace));
    await expectNear(await openPanel(page, 'Efficiency'), /Transfer ([\d.]+)%/, transferPercent, 2);
    const whatIf = await openPanel(page, 'What if');
    await whatIf.getByRole('combobox', { name: 'Network' }).selectOption({ label: 'Ideal' });
    await expectNear(whatIf, /([\d.]+) ms [-−]/, milliseconds, 5);
  };
  await expectOnIdealNetwork(example, 100, 355);
  // Each exchange takes as long as the work before it.
  const slow = await simulate(folder, 'slow', `${LIKE_EXAMPLE} --message 10MB --bandwidth 1GB/s`);
  await expectOnIdealNetwork(slow, 50, 300);
});

test('measure an idle wave against its predicted speed', async ({ openInBrowser }) => {
  const page = await analysed(openInBrowser(example));
  await page.getByRole('button', { name: /Idle wave from rank 5/ }).click();
  const speed = panel(page, 'Selection').getByRole('region', { name: 'Speed' });
  await expectNear(speed, /Measured ([\d.]+) ranks\/s/, 99, 2);
  await expectNear(speed, /Predicted ([\d.]+) ranks\/s \(σ = 1, κ = 1\)/, 99, 2);
  await panel(page, 'Selection').getByRole('button', { name: 'Plots' }).click();
  await expect(panel(page, 'Wave plots')).toContainText(/Measured, 9\d\.\d hops\/s.*Predicted, 9\d\.\d hops\/s/);
});

test('choose what to optimise, and predict the gain', async ({ openInBrowser }) => {
  const page = await analysed(openInBrowser(example));
  await expectNear(panel(page, 'Findings'), /the run would be ([\d.]+) ms \(14%\) shorter/, 50, 1);
  await page.getByRole('tab', { name: 'Critical path' }).click();
  const path = panel(page, 'Critical path').getByRole('row');
  await expect(path.nth(1)).toContainText('compute');
  await expect(path.nth(2)).toContainText('injected_delay');

  const whatIf = await openPanel(page, 'What if');
  await whatIf.getByLabel('Scale function').selectOption({ label: 'compute' });
  await whatIf.getByLabel('Its time ×').fill('0.8');
  await page.keyboard.press('Enter');
  await expectNear(whatIf, /ms [-−]([\d.]+) ms/, 60, 2);
  await whatIf.getByRole('button', { name: 'Open beside this run' }).click();
  await expectNear(page.getByRole('button', { name: /^B takes/ }), /([\d.]+) ms less than A/, 60, 2);
});

test('validate a simulator against a measured run', async ({ openInBrowser, folder }) => {
  const good = await simulate(folder, 'good', `${LIKE_EXAMPLE} --delay 5:4:50ms`);
  const page = await analysed(openInBrowser(example, good), 2);
  const comparison = panel(page, 'Comparison');
  await expect(comparison).toContainText('No single call stands out from the noise.');
  await expectNear(page.getByRole('button', { name: /^B takes/ }), /less than A \(−([\d.]+)%/, 2, 1);
  await comparison.getByRole('radio', { name: 'Waves' }).check();
  await expect(comparison.getByRole('row', { name: /^1 in A 5 .* 50\.\d ms 9\d\.\d / })).toBeVisible();
  await expect(comparison.getByRole('row', { name: /^1 in B 5 .* 50 ms 100 / })).toBeVisible();

  await analysed(openInBrowser(example, await simulate(folder, 'bad', `${LIKE_EXAMPLE} --delay 5:4:20ms`)), 2);
  await comparison.getByRole('radio', { name: 'Summary' }).check();
  await expect(comparison).toContainText(/First divergence\..*[Rr]ank 5.*30\.\d ms/);
});

test('explain lost scaling over a series of runs', async ({ openInBrowser }) => {
  test.skip(sharedIsMissing);
  // On 2 to 16 ranks, quadratic_calls takes 0.5 ms × p² and a little more, and linear_work 4 ms × p.
  const page = await analysed(openInBrowser(example, '--folder', recorded('scaling')));
  const series = await openPanel(page, 'Series');
  await series.getByRole('button', { name: 'Served runs' }).click();
  await series.getByRole('searchbox').fill('recorded scaling');
  await series.getByRole('button', { name: 'Add 15 runs' }).click();

  await series.getByRole('button', { name: 'POP table' }).click();
  const row = (title, name) => panel(page, title).getByRole('row', { name: new RegExp(`^${name}`) });
  await expect(panel(page, 'POP table').getByRole('columnheader')).toHaveCount(16);
  await panel(page, 'POP table').getByLabel('All repetitions').uncheck();
  await expect(panel(page, 'POP table').getByRole('columnheader')).toHaveCount(6);
  const onMostRanks = /([\d.]+)% ?$/;
  await expectNear(row('POP table', 'Global efficiency'), onMostRanks, 43, 2);
  await expectNear(row('POP table', 'Parallel efficiency'), onMostRanks, 99, 2);
  await expectNear(row('POP table', 'Computation scalability'), onMostRanks, 43, 2);

  await series.getByRole('button', { name: 'Scaling models' }).click();
  await expectNear(row('Scaling models', 'quadratic_calls'), /([\d.]+) \* p\^2 /, 0.00055, 0.00005);
  await expectNear(row('Scaling models', 'linear_work'), /([\d.]+) \* p /, 0.004, 0.0001);
});

test('make a figure, and make it again by command for another run', async ({ openInBrowser, folder }) => {
  test.skip(process.platform === 'win32', 'The command is for a POSIX shell');
  const page = await analysed(openInBrowser(example));
  await page.getByRole('button', { name: /Idle wave from rank 5/ }).click();
  await runCommand(page, 'Export a figure');
  const figure = panel(page, 'Figure');
  const title = `The "halo's" wave; $HOME`;
  for (const [label, text] of Object.entries({ Title: title, 'Width (px)': '500' })) {
    await figure.getByLabel(label).fill(text);
    await page.keyboard.press('Enter');
  }
  const save = (name) => downloaded(page, () => figure.getByRole('button', { name }).click());
  const svg = await save('Save SVG');
  expect(svg).toContain('$HOME');
  writeFileSync(join(folder, 'halo-chain.idlewave'), await save('Save the view'));

  const command = await figure.getByText(/^idlewave render .*--width 500/).textContent();
  const again = (trace) => {
    const line = command.replace('idlewave render TRACE', '"$0" "$1" render "$2"');
    execFileSync('sh', ['-c', line, process.execPath, bin, trace], { cwd: folder, env: isolatedEnvironment(folder) });
    return readFileSync(join(folder, 'figure.svg'), 'utf8');
  };
  expect(again(example)).toBe(svg);
  // This run has no start-up, where the example's takes 577 ms. The figure is still zoomed to the same iterations.
  const other = again(await simulate(folder, 'other', `${LIKE_EXAMPLE} --delay 9:4:30ms`));
  expect(other).toContain('Wave from rank 9');
  expect(other).toMatch(/>100 ms</);
  expect(other).not.toMatch(/>300 ms</);
});
