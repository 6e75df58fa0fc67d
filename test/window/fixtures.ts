import { test as base, expect } from '@playwright/test';
import { serve } from '../support/command';
import { scratchFolder } from '../support/scratch';
import { chromiumOptions, electronIsMissing, launchElectron, startDisplay } from './runtimes';

export { example } from '../support/command';
export { expect };

/** Waits for a User Timing mark of the window: 'open', 'first-picture', 'analysed' or 'stored'. */
export async function waitForMark(page, name, count = 1) {
  await page.waitForFunction(
    ([name, count]) => performance.getEntriesByName(`idlewave:${name}`).length >= count,
    [name, count],
    { polling: 50, timeout: 60_000 },
  );
}

/** Every test has its own folders, ports and processes. An uncaught error or a breach of the page's policy fails it. */
export const test = base.extend({
  launchOptions: [chromiumOptions(), { scope: 'worker', option: true }],
  viewport: { width: 1500, height: 900 },

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  display: [async ({}, use) => startDisplay(use), { scope: 'worker' }],

  /** A scratch folder. It also holds the caches, the profile and the user's data. */
  folder: scratchFolder,

  // biome-ignore lint/correctness/noEmptyPattern: as above
  watchPage: async ({}, use) => {
    const faults = [];
    await use((page) => {
      // Libraries try `eval` and do without it. Firefox reports such a try even though they catch its error.
      const isProbe = ({ message }) => /settings blocked a JavaScript eval/.test(message);
      page.on('pageerror', (error) => isProbe(error) || faults.push(error.stack || error.message));
      page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    });
    expect(faults).toEqual([]);
  },

  /** `await startServer(...words)` runs `idlewave serve` and gives `{ address, stop }`. */
  startServer: async ({ folder }, use) => {
    const servers = [];
    await use(async (...words) => {
      servers.push(await serve(words, folder));
      return servers.at(-1);
    });
    await Promise.all(servers.map((server) => server.stop()));
  },

  /** `await openInBrowser(...traces)` gives a page in Chromium. Options of `serve` may follow the traces. */
  openInBrowser: async ({ page, startServer, watchPage }, use) => {
    watchPage(page);
    await use(async (...words) => {
      await page.goto((await startServer(...words)).address);
      return page;
    });
    await page.close();
  },

  /** `await openInElectron(...traces)` gives `{ app, page }`. After `app.close()` it starts on the same profile. */
  openInElectron: async ({ display, folder, watchPage }, use) => {
    base.skip(electronIsMissing, "Electron's binary is missing");
    const apps = [];
    await use(async (...traces) => {
      const app = await launchElectron(traces, folder, display);
      apps.push(app);
      const page = await app.firstWindow();
      watchPage(page);
      return { app, page };
    });
    await Promise.all(apps.map((app) => app.close()));
  },
});
