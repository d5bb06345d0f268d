import { defineConfig } from 'vitest/config';

const ON_A_TERMINAL = ['test/repl/*.test.ts'];

export default defineConfig({
  define: { LCODE_VERSION: '"0.0.0-test"' },
  test: {
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 } },
    projects: [
      { extends: true, test: { name: 'main', include: ['test/**/*.test.{ts,tsx}'], exclude: ON_A_TERMINAL } },
      // Keys sent to a real terminal can run together on a busy machine. No other test is tried twice.
      { extends: true, test: { name: 'terminal', include: ON_A_TERMINAL, retry: process.env.CI ? 1 : 0 } },
    ],
  },
});
