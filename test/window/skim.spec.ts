import { join } from 'node:path';
import { writeOtf2 } from '../support/open-trace';
import { sharedIsMissing } from '../support/shared-files';
import { expect, test, waitForMark } from './fixtures';
import { storedKeys } from './timeline-tools';
import { openTyped } from './workbench-steps';

test('a large trace is drawn whole from its skim, which is never stored', async ({ page, openInBrowser, folder }) => {
  test.skip(sharedIsMissing, 'The trace generator is missing');
  test.slow();
  // Rows this tall are drawn from their steps once there are any.
  writeOtf2(join(folder, 'trace'), '--ranks 4 --iterations 2200 --kernels 500 --functions 5000');
  // The window hears of no indexed block until it has shown its picture.
  let held = [];
  await page.routeWebSocket(/./, (socket) =>
    socket.connectToServer().onMessage((message) => {
      if (held && message.includes('summaries')) held.push(() => socket.send(message));
      else socket.send(message);
    }),
  );
  // A trace that is named to the server could be indexed before the page is up, and the page would then get no skim.
  await openInBrowser('--folder', join(folder, 'trace'));
  await openTyped(page, join(folder, 'trace'));
  await waitForMark(page, 'first-picture');
  await expect(page.getByRole('progressbar')).toBeVisible();

  for (const send of held) send();
  held = null;
  await waitForMark(page, 'stored');
  await expect.poll(() => page.evaluate(storedKeys)).toContain('"summary"');
  expect(await page.evaluate(storedKeys)).not.toContain('"skim"');
});
