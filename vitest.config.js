import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.js"],
    setupFiles: ["test/support/setup.js"],
    // Many tests wait for a broker or a browser, so more run at once than there are cores.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // Generous, as no test measures speed and many start real processes.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
