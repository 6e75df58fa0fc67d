import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    maxWorkers: '100%',
    testTimeout: 60_000,
    isolate: false,
    setupFiles: 'test/support/guard-columns.ts',
  },
});
