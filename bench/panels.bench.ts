import { expect, test } from '../test/window/fixtures';
import { openPanel } from '../test/window/workbench-steps';
import { timeReference } from './support/measure';
import { print, ratio, seconds } from './support/print';
import { answered, findingsShown } from './support/window';
import { chosenWorkloads, withWorkload } from './support/workloads';

/** Those that the workloads have data for. The matrix comes last, since it stays in sight beside the others. */
const titles = [
  'Functions',
  'Call tree',
  'Flame graph',
  'Rank summary',
  'Activity',
  'Histogram',
  'System tree',
  'Message sizes',
  'Collectives',
  'Message matrix',
];
const ZOOMS = 4;

/** Runs in the page: the seconds from the panel's next question until its answer is laid out, and the longest task. */
function watchUpdate(panel) {
  globalThis.update = new Promise((resolve) => {
    let [asked, longestTask] = [null, 0];
    const tasks = new PerformanceObserver((list) => {
      for (const { duration } of list.getEntries()) longestTask = Math.max(longestTask, duration);
    });
    const changes = new MutationObserver(() => {
      if (panel.querySelector('[aria-busy=true]')) {
        if (asked === null) tasks.observe({ type: 'longtask' });
        asked ??= performance.now();
      } else if (asked !== null) {
        panel.getBoundingClientRect();
        const update = (performance.now() - asked) / 1000;
        changes.disconnect();
        setTimeout(() => {
          tasks.disconnect();
          resolve({ update, longestTask: longestTask / 1000 });
        }, 50);
      }
    });
    changes.observe(panel, { subtree: true, attributeFilter: ['aria-busy'] });
  });
}

for (const name of chosenWorkloads.filter((name) => name !== 'wide')) {
  test(`panels on ${name}`, ({ openInBrowser }) =>
    withWorkload(name, async ({ anchor, truth }) => {
      const reference = await timeReference(anchor);
      const page = await openInBrowser(anchor);
      await findingsShown(page);
      // Otherwise the first panel would be timed while the replay takes a core.
      if (truth.delays.length > 0) await page.getByText('What if it were gone?').first().waitFor({ timeout: 600_000 });

      const rows = {};
      for (const title of titles) {
        await page.keyboard.press('0');
        const opened = performance.now();
        const panel = await openPanel(page, title);
        await expect(panel.locator('[role=grid], .chart, .empty:not(.loading)').first()).toBeVisible({
          timeout: 120_000,
        });
        await answered(panel);
        const first = (performance.now() - opened) / 1000;
        if (title === 'Message sizes')
          await expect(panel).toContainText(`${truth.messages.toLocaleString('en-US')} messages`);

        const updates = [];
        for (let zoom = 0; zoom < ZOOMS; zoom++) {
          await panel.evaluate(watchUpdate);
          await page.getByRole('application').press('w');
          updates.push(await page.evaluate(() => globalThis.update));
        }
        const worst = (key) => Math.max(...updates.map((update) => update[key]));
        const task = worst('longestTask') > 0 ? seconds(worst('longestTask')) : 'under 50 ms';
        rows[title] = `${ratio(worst('update'), reference)}, longest task ${task}, first shown after ${seconds(first)}`;
      }
      print(`Panels on ${name}, the slowest of ${ZOOMS} zooms, R = ${seconds(reference)}`, rows);
    }));
}
