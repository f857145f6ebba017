import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/hosts/**/*.test.js'],
    exclude: ['**/node_modules/**'],
    globalSetup: ['test/support/build-plugin.js'],
    testTimeout: 400_000,
    hookTimeout: 600_000,
    maxWorkers: 2,
  },
});
