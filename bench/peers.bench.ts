import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, waitForMark } from '../test/window/fixtures';
import { writers } from './inputs';
import { timeCommand, timeProgram } from './support/measure';
import { gigabytes, print, ratio, seconds } from './support/print';

const BYTES = 50e6;

/** Debian's ViTE. Its command shares a name with the bundler, which npm puts first on the path. */
const VITE = '/usr/bin/vite';

test('a picture of a Pajé file, beside ViTE', async ({ folder, display }) => {
  const [path, theirs, ours] = ['trace.paje', 'vite.svg', 'idlewave.svg'].map((name) => join(folder, name));
  writers.Pajé(path, BYTES, 1);
  const peer = await timeProgram(VITE, [path, '-e', theirs], { ...process.env, DISPLAY: display });
  const own = await timeCommand(['render', path, '-o', ours], folder);
  expect(Math.min(statSync(theirs).size, statSync(ours).size)).toBeGreaterThan(10_000);
  print('50 MB of Pajé to an SVG of the whole run', {
    ViTE: `${ratio(peer.seconds, own.seconds, '× idlewave')}, peak ${gigabytes(peer.memory)}`,
    idlewave: `${seconds(own.seconds)} with the analysis, peak ${gigabytes(own.memory)}`,
  });
});

test("opening Chrome JSON, beside Chromium's performance panel", async ({ folder, openInBrowser, context }) => {
  const path = join(folder, 'trace.json');
  writers['Chrome JSON'](path, BYTES, 1);
  const page = await openInBrowser(path);
  await waitForMark(page, 'first-picture');
  const own = await page.evaluate(
    () => performance.measure('own', 'idlewave:open', 'idlewave:first-picture').duration / 1000,
  );
  await waitForMark(page, 'analysed');
  await page.goto('about:blank');

  const panel = await context.newPage();
  await panel.goto('devtools://devtools/bundled/devtools_app.html?panel=timeline');
  const input = panel.locator('.timeline input[type=file]').first();
  await input.waitFor({ state: 'attached' });
  const start = performance.now();
  await input.setInputFiles(path);
  await panel.locator('.timeline-status-dialog').waitFor({ state: 'visible' });
  await panel.locator('.timeline-status-dialog').waitFor({ state: 'hidden' });
  await expect(panel.locator('.flame-chart-canvas').first()).toBeVisible();
  print('50 MB of Chrome JSON to its first picture, in one Chromium', {
    'performance panel': ratio((performance.now() - start) / 1000, own, '× idlewave'),
    idlewave: seconds(own),
  });
});
