import { test, waitForMark } from '../test/window/fixtures';
import { openTunnel } from '../test/window/tunnel';
import { timeCommand } from './support/measure';
import { print, seconds } from './support/print';
import { chosenWorkloads, withWorkload } from './support/workloads';

for (const name of chosenWorkloads.filter((name) => name !== 'small')) {
  test(`a remote viewer on ${name}`, ({ page, folder, startServer }) =>
    withWorkload(name, async ({ anchor }) => {
      // As on a cluster, where the trace was indexed in the job.
      await timeCommand(['analyze', anchor, '--json'], folder);
      const tunnel = await openTunnel((await startServer(anchor)).address, 50);
      const start = performance.now();
      await page.goto(tunnel.address);
      const rows = {};
      for (const mark of ['first-picture', 'analysed']) {
        await waitForMark(page, mark);
        rows[mark] =
          `${seconds((performance.now() - start) / 1000)}, ${(tunnel.bytes / 1e6).toFixed(2)} MB with the page`;
      }
      print(`A browser on ${name}, indexed before, at 50 ms round trips`, rows);
      await page.close();
      tunnel.cut();
    }));
}
