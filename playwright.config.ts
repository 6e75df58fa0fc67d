import { defineConfig } from '@playwright/test';

export default defineConfig({
  projects: [
    { name: 'window', testDir: 'test/window' },
    { name: 'install', testDir: 'test/install', timeout: 150_000 },
    { name: 'pictures', testDir: 'scripts' },
  ],
  testMatch: '*.spec.ts',
  timeout: 90_000,
  expect: { timeout: 20_000, toPass: { timeout: 20_000 } },
  // Without a GPU, one window keeps two cores busy.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
