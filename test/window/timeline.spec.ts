import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import puppeteer from 'puppeteer-core';
import { formatSeconds } from '../../src/shared/text/format';
import { paletteOf } from '../../src/shared/view/palette';
import { simulate } from '../support/command';
import { example, expect, test, waitForMark } from './fixtures';
import { chromiumOptions, firefoxPath } from './runtimes';
import { coloursAt, settled, storedKeys, userOf } from './timeline-tools';
import { panel } from './workbench-steps';

const palette = paletteOf('light');

/** Counts how often the window's worker asks the engine for chunks, from the next load of the page. It can hold them. */
function countChunkRequests(page, options = {}) {
  return page.addInitScript(({ isHeld }) => {
    const { promise: released, resolve } = isHeld ? Promise.withResolvers() : {};
    window.releaseRequests = resolve;
    window.chunkRequests = 0;
    window.Worker = class extends Worker {
      postMessage(message, [port] = []) {
        if (!port) return super.postMessage(message);
        const { port1, port2 } = new MessageChannel();
        port.onmessage = ({ data }) => port1.postMessage(data);
        port1.onmessage = async ({ data }) => {
          await released;
          if (new TextDecoder().decode(data).includes('engine.chunks')) window.chunkRequests++;
          port.postMessage(data);
        };
        super.postMessage(message, [port2]);
      }
    };
  }, options);
}

/** Near the top of a row, where no name is, each pixel well inside a call has that call's colour. */
async function expectCallsOf(page, user, locations) {
  const probes = [];
  for (const location of locations) {
    for (let x = Math.ceil(user.box.x) + 5; x < user.box.x + user.box.width - 5; x += 7) {
      const [left, right] = [x - 2, x + 3].map((x) =>
        user.ask('nextSlice', { location, time: user.timeAt(x), direction: 1 }),
      );
      if (left?.time !== right?.time) continue;
      const { region } = user.ask('callDetails', { location, time: user.timeAt(x) });
      probes.push({
        x,
        y: Math.round(user.pointOf(location, 0, 0.1).y),
        colour: user.palette.region(user.trace.definitions.regions[region]),
      });
    }
  }
  expect(new Set(probes.map(({ colour }) => colour)).size).toBeGreaterThan(1);
  await expect.poll(() => coloursAt(page, probes)).toEqual(probes.map(({ colour }) => colour));
}

/** Rank 8 waits in the wave while rank 5 is delayed. */
async function expectWave(page, user) {
  const [wave] = user.ask('waveMarks', {});
  const time = wave.front.time[wave.front.rank.indexOf(8)] + wave.amplitude * 0.5;
  const points = [0, 1, 2].map((step) => user.pointOf(8, time + step * wave.amplitude * 0.05, 0.12));
  await expect.poll(() => coloursAt(page, points)).toContain(palette.wave);
}

async function selectMessage(page, user, message) {
  await user.zoomTo({ from: message.sent, to: message.received });
  const [tail, head] = [user.pointOf(message.from, message.sent), user.pointOf(message.to, message.received)];
  const onArrow = { x: tail.x * 0.8 + head.x * 0.2, y: tail.y * 0.8 + head.y * 0.2 };
  await page.mouse.move(onArrow.x, onArrow.y);
  const tooltip = expect.poll(() => page.evaluate(() => document.querySelector('[role=tooltip]')?.textContent ?? ''));
  await tooltip.toContain(`Rank ${message.from} → Rank ${message.peer}`);
  await tooltip.toContain(formatSeconds(user.trace.seconds(message.received - message.sent)));
  await page.mouse.click(onArrow.x, onArrow.y);
  await page.mouse.move(0, 0);
  await expect.poll(() => coloursAt(page, [onArrow])).toEqual([palette.selection]);
}

async function hideOverlays(page) {
  for (const key of ['Escape', '1', '2', '3', '4']) await page.keyboard.press(key);
}

test('under Electron, zooms to one message, draws what the trace holds, and reopens from IndexedDB', async ({
  openInElectron,
  folder,
}) => {
  const first = await openInElectron(example);
  for (const mark of ['first-picture', 'analysed', 'stored']) await waitForMark(first.page, mark);
  const user = await userOf(first.page, example);
  await expectWave(first.page, user);
  await waitForMark(first.page, 'stored');

  const message = user.ask('messageDetails', { location: 9, send: 50 });
  await selectMessage(first.page, user, message);
  await hideOverlays(first.page);
  await expectCallsOf(first.page, user, [message.from, message.to]);
  await first.app.close();

  const cache = join(folder, 'profile/index-cache');
  const blockFiles = () =>
    readdirSync(cache, { recursive: true })
      .filter((name) => /block-\d+$/.test(name))
      .map((name) => [name, statSync(join(cache, name)).mtimeMs]);
  const written = blockFiles();
  expect(written.length).toBeGreaterThan(0);
  const { page } = await openInElectron(example);
  await page.waitForLoadState();
  await countChunkRequests(page);
  await page.reload();
  for (const mark of ['first-picture', 'stored']) await waitForMark(page, mark);
  await expectCallsOf(page, user, [message.from, message.to]);
  expect(await page.evaluate(() => window.chunkRequests)).toBe(0);
  expect(blockFiles()).toEqual(written);
});

test('draws again after a lost WebGL context, and after damage to its stored chunks', async ({ openInBrowser }) => {
  const page = await openInBrowser(example);
  for (const mark of ['analysed', 'stored']) await waitForMark(page, mark);
  const user = await userOf(page, example);
  await page.locator('.timeline-rows canvas').evaluate(async (canvas) => {
    canvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext();
    await new Promise((resolve) => canvas.addEventListener('webglcontextlost', resolve));
  });
  await expectWave(page, user);

  const damage = () =>
    new Promise((resolve) => {
      indexedDB.open('idlewave').onsuccess = ({ target }) => {
        const transaction = target.result.transaction('chunks', 'readwrite');
        const damaged = [];
        transaction.oncomplete = () => resolve(damaged);
        transaction.objectStore('chunks').openCursor().onsuccess = ({ target: { result: cursor } }) => {
          if (cursor?.value.value instanceof Uint8Array) {
            cursor.update({ ...cursor.value, value: cursor.value.value.fill(7) });
            damaged.push(cursor.value.key);
          }
          cursor?.continue();
        };
      };
    });
  // The picture is written last.
  await expect.poll(() => page.evaluate(damage)).toContain('picture');
  await countChunkRequests(page);
  await page.reload();
  await waitForMark(page, 'analysed');
  await expectWave(page, user);
  expect(await page.evaluate(() => window.chunkRequests)).toBeGreaterThan(0);
});

const viewport = { width: 1280, height: 800 };
/** Playwright cannot drive a Firefox that it has not built, but Puppeteer can, through WebDriver BiDi. */
const withoutWebGl = {
  Chromium: () => chromium.launch({ ...chromiumOptions(), args: ['--disable-3d-apis'] }),
  Firefox: () =>
    puppeteer.launch({
      browser: 'firefox',
      executablePath: firefoxPath,
      defaultViewport: viewport,
      extraPrefsFirefox: { 'webgl.disabled': true },
    }),
};

for (const [name, launch] of Object.entries(withoutWebGl))
  test(`${name} without WebGL draws the calls, the waves and a selection`, async ({ startServer, watchPage }) => {
    test.skip(name === 'Firefox' && !firefoxPath && !process.env.CI, 'Firefox is not installed');
    const browser = await launch();
    try {
      const page = await browser.newPage({ viewport });
      watchPage(page);
      await page.goto((await startServer(example)).address);
      await page.waitForFunction(() => performance.getEntriesByName('idlewave:analysed').length > 0);
      expect(await page.evaluate(() => document.createElement('canvas').getContext('webgl2'))).toBeNull();
      const user = await userOf(page, example);
      await expectWave(page, user);
      const message = user.ask('messageDetails', { location: 9, send: 50 });
      await selectMessage(page, user, message);
      await hideOverlays(page);
      await expectCallsOf(page, user, [message.from, message.to]);
    } finally {
      await browser.close();
    }
  });

test('a view that has rested reopens from its kept picture, and any other from tiles', async ({ openInBrowser }) => {
  const page = await openInBrowser(example);
  await waitForMark(page, 'stored');
  const user = await userOf(page, example);
  const keepOnlyPicture = () =>
    new Promise((resolve) => {
      indexedDB.open('idlewave').onsuccess = ({ target }) => {
        const chunks = target.result.transaction('chunks', 'readwrite').objectStore('chunks');
        chunks.getAllKeys().onsuccess = ({ target: { result: keys } }) => {
          const hasPicture = keys.some(([, name]) => name === 'picture');
          for (const key of keys) if (hasPicture && key[1] !== 'picture') chunks.delete(key);
          chunks.transaction.oncomplete = () => resolve(hasPicture);
        };
      };
    });
  await expect.poll(() => page.evaluate(keepOnlyPicture)).toBe(true);
  await countChunkRequests(page, { isHeld: true });
  await page.reload();
  await waitForMark(page, 'analysed');
  await expectWave(page, user);

  await page.getByRole('switch', { name: 'Waves' }).click();
  await page.evaluate(() => window.releaseRequests());
  await expect(page.getByText('Waiting in a wave')).toBeHidden();
  await expect.poll(() => page.evaluate(() => window.chunkRequests)).toBeGreaterThan(0);
});

test('a reopened trace shows its findings without asking the engine', async ({ page, openInBrowser }) => {
  let asked = 0;
  await page.routeWebSocket(/./, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => {
      if (message.includes('findings')) asked++;
      server.send(message);
    });
  });
  await openInBrowser(example);
  const finding = page.locator('.finding').first();
  const text = await finding.textContent();
  await expect.poll(() => page.evaluate(storedKeys)).toContain('"findings"');
  expect(asked).toBeGreaterThan(0);
  asked = 0;
  await page.reload();
  await expect(finding).toHaveText(text);
  expect(asked).toBe(0);
});

test('measures, pans and zooms by drag, wheel and keys', async ({ openInBrowser }) => {
  const page = await openInBrowser(example);
  await waitForMark(page, 'analysed');
  const user = await userOf(page, example);
  const left = Math.ceil(user.box.x) + 400;
  await user.drag('Shift', left, left + 100);
  const ticks = Math.ceil(user.timeAt(left + 100)) - Math.floor(user.timeAt(left));
  await expect(page.locator('.timeline-span')).toHaveText(formatSeconds(user.trace.seconds(ticks)));

  const span = () => page.locator('.timeline-span').boundingBox();
  await user.drag(null, left + 200, left + 250);
  await expect.poll(async () => (await span()).x).toBeCloseTo(left + 50, -0.5);
  await page.mouse.move(left + 50, user.box.y + 50);
  await page.mouse.wheel(0, -125);
  await expect.poll(async () => (await span()).width).toBeCloseTo(100 * Math.SQRT2, -0.5);
  await page.keyboard.press('w');
  await expect.poll(async () => (await span()).width).toBeGreaterThan(160);
  expect((await span()).x).toBeCloseTo(left + 50, -0.5);
  await page.keyboard.press('d');
  await expect.poll(async () => (await span()).x).toBeLessThan(left);
  await settled(page);
});

test('keys go to the slowest iteration, and step on at that zoom', async ({ openInBrowser }) => {
  const page = await openInBrowser(example);
  await waitForMark(page, 'analysed');
  const user = await userOf(page, example);
  const { range, index, rank } = user.ask('iterationSpan', { which: 'slowest', ranks: null });
  const notes = page.getByRole('img', { name: /^Iteration/ });
  const shownSpan = async () => {
    await page.keyboard.press('m');
    return page.locator('.timeline-span').textContent();
  };
  await page.keyboard.press('Shift+I');
  await expect(notes).toHaveAccessibleName(new RegExp(`^Iteration ${index} took .* on rank ${rank}, the longest`));
  const span = formatSeconds(user.trace.seconds(1.3 * (range.to - range.from)));
  expect(await shownSpan()).toBe(span);
  await page.keyboard.press('k');
  await expect(notes).toHaveAccessibleName(new RegExp(`^Iteration ${index + 1} took`));
  expect(await shownSpan()).toBe(span);
  await page.keyboard.press('i');
  await expect(notes).toHaveAccessibleName(/typical/);
});

test("among 600 ranks, a click hits the straggler, and its finding's Show frames its row", async ({
  openInBrowser,
  folder,
}) => {
  const path = await simulate(folder, 'run', 'halo --ranks 600 --iterations 6 --work 1ms --delay 450:2:5ms');
  const page = await openInBrowser(path);
  await waitForMark(page, 'analysed');
  const user = await userOf(page, path);
  const [wave] = user.ask('waveMarks', {});
  const { x, y } = user.pointOf(450, wave.end - wave.amplitude / 2);
  await page.mouse.click(x, y + 1);
  await expect(panel(page, 'Selection')).toContainText('Rank 450');
  await page.keyboard.press('Escape');
  await page.locator('.finding').first().click();
  await expect(panel(page, 'Selection')).toContainText(/rank 450/i);
  await settled(page);
  const gutter = page.locator('.timeline-gutter');
  const nameAt = async (down) => {
    await gutter.hover({ position: { x: 20, y: (await gutter.boundingBox()).height / 2 + down } });
    return gutter.getAttribute('title');
  };
  expect([await nameAt(0), await nameAt(16)]).toEqual(['Rank 450', 'Rank 451']);
});

test('two timelines live at once, and draw although the disk is full', async ({ openInBrowser, page }) => {
  await page.route('**/assets/*.js', async (route) => {
    const response = await route.fetch();
    const fullDisk = "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); };";
    await route.fulfill({ response, body: fullDisk + (await response.text()) });
  });
  await openInBrowser(example, example);
  await waitForMark(page, 'analysed', 2);
  await expect(page.getByText('cannot store this trace').first()).toBeVisible();
  await settled(page);
  for (const plot of await page.locator('.timeline-plot').all()) {
    const { x, y, width, height } = await plot.boundingBox();
    const points = Array.from({ length: 50 }, (_, at) => ({ x: x + width * 0.3, y: y + (height * at) / 50 }));
    await expect.poll(() => coloursAt(page, points)).toContain(palette.wave);
  }
  // A script that is still on its way when the page closes would fail its route.
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});
