import { defineConfig } from 'vitest/config';

// The editor tests' driver lives inside vitest. This config is apart so that no test run rewrites a picture.
export default defineConfig({ test: { include: ['scripts/screenshots/take.mjs'], testTimeout: 180_000 } });
