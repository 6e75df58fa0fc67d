import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { timelineQueries } from '../../src/shared/query/timeline';
import { RowList } from '../../src/shared/scene/row-list';
import { RowLayout } from '../../src/shared/scene/rows';
import { paletteOf } from '../../src/shared/view/palette';
import { defaultView } from '../../src/shared/view/view';
import { openTrace } from '../support/open-trace';

/** Waits until the picture is the one for the present view, at the present size. */
export async function settled(page) {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  await page.waitForFunction(() => {
    const timelines = [...document.querySelectorAll('.timeline-rows')];
    const isSettled = (rows) => {
      const [room, canvas] = [rows, rows.firstChild].map((element) => element?.getBoundingClientRect());
      return (
        rows.ariaBusy === 'false' && ['width', 'height'].every((side) => Math.abs(room[side] - canvas?.[side]) < 1)
      );
    };
    return document.fonts.status === 'loaded' && timelines.length > 0 && timelines.every(isSettled);
  });
}

/** Runs in the page: the keys of all that is in IndexedDB, as one text. */
export async function storedKeys() {
  const resultOf = (request) =>
    new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
  const [{ name }] = await indexedDB.databases();
  const database = await resultOf(indexedDB.open(name));
  return (await resultOf(database.transaction('chunks').objectStore('chunks').getAllKeys())).join();
}

/** The colours on the screen at points of the window, as "#rrggbb". */
export async function coloursAt(page, points) {
  const png = Buffer.from(await page.screenshot({ scale: 'css' })).toString('base64');
  return page.evaluate(
    async ([png, points]) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      const hex = (channel) => channel.toString(16).padStart(2, '0');
      return points.map(
        ({ x, y }) => `#${[...context.getImageData(x, y, 1, 1).data.subarray(0, 3)].map(hex).join('')}`,
      );
    },
    [png, points],
  );
}

/** Works the timeline as a user does, and knows from the trace's own data where everything should be. */
export async function userOf(page, path) {
  const trace = await openTrace(path);
  const analysis = new Analysis(trace);
  await settled(page);
  const box = await page.evaluate(() => document.querySelector('.timeline-plot').getBoundingClientRect().toJSON());
  const width = Math.floor(box.width);
  const hints = analysis.query(timelineQueries.drawingHints, {});
  const layout = new RowLayout(
    new RowList(trace.definitions, defaultView),
    defaultView,
    {},
    hints,
    Math.floor(box.height),
  );
  const user = {
    trace,
    box,
    palette: paletteOf('light', {}, hints.costliest),
    range: trace.extent.main,
    ask: (name, parameters) => analysis.query(timelineQueries[name], parameters),
    timeAt: (x) => user.range.from + ((x - box.x) / width) * (user.range.to - user.range.from),
    pointOf: (location, time, share = 0.5) => ({
      x: box.x + ((time - user.range.from) / (user.range.to - user.range.from)) * width,
      y: box.y + layout.yOf(location, share),
    }),
    async drag(key, fromX, toX) {
      await page.mouse.move(fromX, box.y + 30);
      if (key) await page.keyboard.down(key);
      await page.mouse.down();
      await page.mouse.move(toX, box.y + 30);
      await page.mouse.up();
      if (key) await page.keyboard.up(key);
    },
    /** Drags out narrower and narrower ranges around one, until it fills much of the view. */
    async zoomTo({ from, to }) {
      while (user.range.to - user.range.from > 4 * (to - from)) {
        const [left, right] = [Math.floor(user.pointOf(0, from).x) - 30, Math.ceil(user.pointOf(0, to).x) + 30];
        await user.drag('Alt', left, right);
        user.range = { from: Math.floor(user.timeAt(left)), to: Math.ceil(user.timeAt(right)) };
      }
      await settled(page);
    },
  };
  return user;
}
