import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{js,ts}'],
    exclude: ['test/hosts/**', '**/node_modules/**'],
    globalSetup: ['test/support/build-plugin.js'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
