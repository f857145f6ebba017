import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{js,ts}'],
    exclude: ['test/hosts/**', '**/node_modules/**'],
    globalSetup: ['test/support/build-plugin.js'],
    // Its ES module build has an import that only a bundler resolves.
    server: { deps: { inline: ['clipanion'] } },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
