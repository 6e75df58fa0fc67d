import { defineConfig } from '@playwright/test';

// Playwright runs the benchmarks because it can drive the window and reads TypeScript. Each checks its answers, and
// prints its times. None fails for being slow.
export default defineConfig({
  testDir: '.',
  testMatch: '*.bench.ts',
  timeout: 0,
  workers: 1,
  reporter: 'dot',
  outputDir: '../test-results',
});
