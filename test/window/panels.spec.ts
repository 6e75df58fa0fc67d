import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { publicTrace, recorded, sharedIsMissing } from '../support/shared-files';
import { example, expect, test } from './fixtures';
import { downloaded, hostileNames, indexed, openPanel, panel, runCommand } from './workbench-steps';

const IMAGE = '<img src=x onerror=alert(1)>';

const row = (within, name) => within.getByRole('row', { name });
const chart = (within) => within.locator('.chart-area');

/** A point of a chart, as shares of its width and height. */
async function at(within, x, y) {
  await expect(within.locator('.loading, [aria-busy=true]')).toHaveCount(0);
  await expect(chart(within).locator('svg').first()).toBeVisible();
  const { width, height } = await chart(within).boundingBox();
  return { position: { x: width * x, y: height * y } };
}

async function open(openInBrowser, trace) {
  const page = await openInBrowser(trace);
  await indexed(page);
  await expect(page.getByText('Analysing…')).toBeHidden();
  const back = page.getByRole('button', { name: 'Previous zoom' });
  /** Checks that the last click zoomed, and undoes that. */
  const undoZoom = async () => {
    await back.click();
    await expect(back).toBeDisabled();
  };
  return { page, selection: panel(page, 'Selection'), back, undoZoom };
}

test('the charts of time follow the view, and lead to the timeline', async ({ openInBrowser }) => {
  const { page, selection, back, undoZoom } = await open(openInBrowser, example);

  await test.step('Functions: one click selects the longest call, and another zooms to it', async () => {
    const functions = await openPanel(page, 'Functions');
    await expect(row(functions, /compute/)).toContainText('480');
    await row(functions, /injected_delay/).click();
    await expect(selection.getByRole('heading', { level: 2 })).toHaveText('injected_delay');
    await expect(back).toBeDisabled();
    await row(functions, /injected_delay/).click();
    await expect(row(functions, /compute/)).not.toContainText('480');
    await undoZoom();
    await functions.getByRole('radio', { name: 'Group' }).check();
    await expect(functions.getByRole('row')).toHaveText([/Group/, /^Computation/, /^MPI/]);
  });

  await test.step('Histogram: it follows the selection', async () => {
    const histogram = await openPanel(page, 'Histogram');
    await expect(histogram).toContainText('1 call · least 50.1 ms');
    await histogram.getByLabel('Function').selectOption({ label: 'MPI_Waitall' });
    await expect(histogram).toContainText('480 calls');
    await chart(histogram).click(await at(histogram, 0.99, 0.5));
    await expect(selection).toContainText(/MPI_Waitall.*Duration5\d(\.\d)? ms/);
    await histogram.getByRole('radio', { name: 'By rank' }).check();
    await chart(histogram).hover(await at(histogram, 0.5, 0.5));
    await expect(histogram.getByRole('tooltip')).toContainText(/^Rank \d+, /);
  });

  await test.step('Call tree', async () => {
    const tree = await openPanel(page, 'Call tree');
    await row(tree, /compute/).click();
    await expect(selection.getByRole('heading', { level: 2 })).toHaveText('compute');
    await tree.getByRole('radio', { name: 'Bottom up' }).check();
    await expect(tree.getByRole('row').nth(1)).toContainText('compute');
    await tree.getByRole('row').nth(1).getByRole('button', { name: 'Expand' }).click();
    await expect(tree.getByRole('row').nth(2)).toContainText(/^main.*480$/);
  });

  await test.step('Flame graph', async () => {
    const flames = await openPanel(page, 'Flame graph');
    await flames.getByText('MPI_Waitall').click();
    await expect(selection.getByRole('heading', { level: 2 })).toHaveText('MPI_Waitall');
    await expect(chart(flames).locator('text')).toHaveText(['All', 'halo', 'main', 'MPI_Waitall']);
    await flames.getByRole('button', { name: 'Show all' }).click();
    await expect(chart(flames)).toContainText('compute');
  });

  await test.step('Activity', async () => {
    const activity = await openPanel(page, 'Activity');
    await chart(activity).hover(await at(activity, 0.5, 0.5));
    await expect(activity.getByRole('tooltip')).toContainText(/^Computation1\d/);
    await chart(activity).click(await at(activity, 0.5, 0.5));
    await undoZoom();
  });

  await test.step('Rank summary: the delayed rank stands alone, and a cluster becomes the rank filter', async () => {
    const ranks = await openPanel(page, 'Rank summary');
    await ranks.getByLabel('Clusters').selectOption({ label: 'at most 2' });
    await expect(ranks.getByRole('row')).toHaveText([/Count/, /^Ranks 0-4, 6-15/, /^Rank 5/]);
    await row(ranks, /Ranks 0-4/).click();
    await expect(page.getByRole('button', { name: 'Only 15 ranks' })).toBeVisible();
    const functions = await openPanel(page, 'Functions');
    await expect(functions.getByRole('radio', { name: 'Group' })).toBeChecked();
    await functions.getByRole('radio', { name: 'Function' }).check();
    await expect(row(functions, /compute/)).toContainText('450');
    await page.getByRole('button', { name: 'Only 15 ranks' }).click();
  });

  await test.step('Message matrix', async () => {
    const matrix = await openPanel(page, 'Message matrix');
    await matrix.getByLabel('Show').selectOption({ label: 'Messages' });
    const cell = await matrix.locator('svg image').boundingBox();
    await page.mouse.click(cell.x + (cell.width * 6.5) / 16, cell.y + (cell.height * 5.5) / 16);
    await expect(matrix.getByRole('tooltip')).toHaveText('From 5 to 630');
    await expect(selection).toContainText(/Rank 5.*Rank 6/);
    await matrix.getByRole('radio', { name: 'Table' }).check();
    await expect(matrix.getByRole('grid')).toHaveAttribute('aria-rowcount', '31');
  });

  await test.step('Collectives and Message sizes, with a message filter', async () => {
    const collectives = await openPanel(page, 'Collectives');
    // Of the 32 calls, the others begin before the last rank has left MPI_Init, where the view opens.
    await row(collectives, /Barrier MPI_COMM_WORLD 17/).click();
    await expect(selection.getByRole('heading', { level: 2 })).toHaveText('MPI_Barrier');
    const sizes = await openPanel(page, 'Message sizes');
    await expect(sizes).toContainText('900 messages');
    await row(sizes, /900/).dblclick();
    await undoZoom();
    await (await openPanel(page, 'Rows and filters')).getByLabel('At least').fill('1 GiB');
    await page.keyboard.press('Enter');
    await expect(sizes).toContainText('no point-to-point message in this range');
  });
});

test('any name stays text, in tables, charts and their files', async ({ openInBrowser }) => {
  const { page } = await open(openInBrowser, hostileNames);
  const functions = await openPanel(page, 'Functions');
  await expect(row(functions, IMAGE)).toContainText('19 ms');
  expect(await functions.getByRole('grid').evaluate((grid) => grid.scrollWidth - grid.clientWidth)).toBe(0);
  const csv = await downloaded(page, () => functions.getByRole('button', { name: 'Export as CSV' }).click());
  expect(csv).toContain("\n'=1+1,0.004,");

  for (const title of ['Call tree', 'Rank summary', 'Histogram', 'Flame graph'])
    await expect(await openPanel(page, title)).toContainText(IMAGE);
  const svg = await downloaded(page, async () => {
    await panel(page, 'Flame graph').getByRole('button', { name: 'Export chart' }).click();
    await page.getByRole('menuitem', { name: 'SVG as shown' }).click();
  });
  expect(svg).toContain('&lt;img src=x');
  await expect(page.locator('img[src=x]')).toHaveCount(0);

  const system = await openPanel(page, 'System tree');
  await row(system, /node0/).click();
  await expect(system.getByRole('row')).toHaveText([/Name/, /^machine/, /^node0/, /^Rank/, /^Rank/]);
  await expect(page.getByRole('button', { name: 'Only 2 ranks' })).toBeVisible();
});

test('counters and markers', async ({ openInBrowser, folder }) => {
  const path = join(folder, 'counters.json');
  const events = [
    { ph: 'X', name: 'work', pid: 0, tid: 0, ts: 0, dur: 1000 },
    { ph: 'C', name: 'bytes', pid: 0, tid: 0, ts: 0, args: { value: 1200 } },
    { ph: 'C', name: 'flops', pid: 0, tid: 0, ts: 0, args: { value: 200 } },
  ];
  const marker = { ph: 'i', s: 'g', name: IMAGE, pid: 0, tid: 0, ts: 250 };
  writeFileSync(path, JSON.stringify({ deviceProperties: [], traceEvents: [...events, marker] }));
  const { page, undoZoom } = await open(openInBrowser, path);

  const counters = await openPanel(page, 'Counters');
  await chart(counters).hover(await at(counters, 0.5, 0.5));
  await expect(counters.getByRole('tooltip')).toHaveText('Rank 01.2k');

  const map = await openPanel(page, 'Counter map');
  await map.getByLabel('Divided by').selectOption({ index: 2 });
  await chart(map).hover(await at(map, 0.5, 0.4));
  await expect(map.getByRole('tooltip')).toHaveText(/^Rank 0 at .*s6$/);
  await chart(map).click(await at(map, 0.9, 0.4));

  const markers = await openPanel(page, 'Markers');
  await markers.getByLabel('Only those in view').check();
  await expect(markers).toContainText('No marker lies');
  await markers.getByLabel('Only those in view').uncheck();
  await row(markers, IMAGE).click();
  await markers.getByLabel('Only those in view').check();
  await expect(markers.locator('[aria-busy=false]')).toContainText(IMAGE);
  await runCommand(page, 'Previous zoom');
  await undoZoom();
});

test.describe('on the reference traces', () => {
  test.skip(sharedIsMissing, 'The reference traces are missing');

  test('a function shows the earlier calls that its time per call rests on', async ({ openInBrowser }) => {
    const { page } = await open(openInBrowser, recorded('scorep-lammps'));
    await expect(row(await openPanel(page, 'Functions'), /^lmp/)).toContainText(/0 \+ \d/);
  });

  test('File I/O', async ({ openInBrowser }) => {
    const { page, selection } = await open(openInBrowser, publicTrace('otf2/school-mpi-io'));
    const io = await openPanel(page, 'File I/O');
    await row(io, /donnees\.dat.* Read 16 7\.56 KiB/).click();
    await expect(selection.getByRole('heading', { level: 2 })).toHaveText(/^MPI_File_read/);
    await io.getByRole('radio', { name: 'Rank' }).check();
    await expect(row(io, /Rank 3 Read 4 /)).toBeVisible();
  });

  test('One-sided', async ({ openInBrowser }) => {
    const { page, undoZoom } = await open(openInBrowser, recorded('scorep-n-rma'));
    await row(await openPanel(page, 'One-sided'), /Put/)
      .first()
      .dblclick();
    await undoZoom();
  });

  test('a profile fills the summaries with any of its metrics, and the rest say why not', async ({ openInBrowser }) => {
    const page = await openInBrowser(publicTrace('cubex/pycubexr-kripke/profile.cubex'));
    await expect(panel(page, 'Selection')).toBeVisible();
    const functions = await openPanel(page, 'Functions');
    await expect(functions.getByRole('row').nth(1)).toContainText(/\d s/);
    await functions.getByLabel('Metric').selectOption({ label: 'bytes_sent' });
    await expect(functions.getByRole('row').nth(1)).toContainText(/^MPI_Isend[\d.]+ .iB/);
    await expect(row(await openPanel(page, 'Call tree'), /\d .iB 100%/).first()).toBeVisible();
    await expect(await openPanel(page, 'Activity')).toContainText('This file is a profile');
  });
});
