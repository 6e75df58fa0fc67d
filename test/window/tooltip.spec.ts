import { prerequisites } from '../../src/shared/analysis/runner/layer-input';
import { queries } from '../../src/shared/query/registry/queries';
import { decode } from '../../src/shared/rpc/codec';
import { example, expect, test, waitForMark } from './fixtures';

/** Keeps every question that needs the analysis from the engine, until the returned function is called. */
async function holdBackAnalysis(page) {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.routeWebSocket(/rpc$/, (socket) => {
    const engine = socket.connectToServer();
    socket.onMessage(async (message) => {
      const { m: method, a: [, name, , options] = [] } = decode(message);
      const asks = method === 'engine.query' || method === 'engine.answersToDraw';
      if (asks && prerequisites(queries[name], options).length > 0) await released;
      engine.send(message);
    });
  });
  return release;
}

test('a tooltip names its call before the analysis is done, and its waiting afterwards', async ({
  page,
  openInBrowser,
}) => {
  const release = await holdBackAnalysis(page);
  await openInBrowser(example);
  await waitForMark(page, 'first-picture');
  const tooltip = page.getByRole('tooltip');
  // The middle of the wait of rank 6 for the delayed rank 5.
  const expectTooltip = (text) =>
    expect(async () => {
      const { x, y, width, height } = await page.getByRole('application').boundingBox();
      await page.mouse.move(0, 0);
      await page.mouse.move(x + 0.19 * width, y + (6.3 / 16) * height);
      await expect(tooltip).toContainText(text, { timeout: 2000 });
    }).toPass();

  await expectTooltip(/^MPI_Waitall.*Rank 6.*Duration/);
  await expect(tooltip).not.toContainText('Late Sender');
  expect(await page.evaluate(() => performance.getEntriesByName('idlewave:analysed'))).toEqual([]);

  release();
  await waitForMark(page, 'analysed');
  await expectTooltip('Late Sender');
});
