import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/install/*.check.ts'],
    // These only end a check that hangs. Even removing an install is slow on a busy disk.
    testTimeout: 900_000,
    hookTimeout: 300_000,
    expect: { requireAssertions: true },
  },
});
