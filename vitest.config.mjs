import { defineConfig } from 'vitest/config';

/** These files mock or reload modules, or leave state in a global, so each needs a process of its own. */
const ALONE = ['test/example.test.js', 'test/claude-code/mod/*.test.js', 'test/plugins/openclaw.test.js'];

const project = (options) => ({
  test: {
    // Its ES module build has an import that only a bundler resolves.
    server: { deps: { inline: ['clipanion'] } },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    ...options,
  },
});

export default defineConfig({
  test: {
    globalSetup: ['test/support/build-plugin.js'],
    // The default leaves a core idle, which on a small machine is half of it.
    maxWorkers: '100%',
    projects: [
      project({ name: 'alone', include: ALONE }),
      // Importing the source again for each file would take longer than most files' tests.
      project({
        name: 'together',
        include: ['test/**/*.test.{js,ts}'],
        exclude: ['test/hosts/**', '**/node_modules/**', ...ALONE],
        isolate: false,
      }),
    ],
  },
});
