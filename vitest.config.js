import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{js,ts}'],
    setupFiles: ['test/support/setup.js', 'test/support/workers.js'],
    // Most tests wait on sockets or child processes.
    maxWorkers: '100%',
    // Generous, because no test measures speed: a limit here only ends a hang.
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});
