import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/install/*.check.ts'], testTimeout: 900_000, expect: { requireAssertions: true } },
});
