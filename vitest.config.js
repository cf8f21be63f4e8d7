import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** These play a drive in real time, which a busy processor would make look like a faulty sensor. */
const IN_REAL_TIME = ["dashboard/drive", "phone/app", "fleet/phone", "monitor/{links,live,mqtt,gps}"].map(
  (name) => `test/${name}.test.js`,
);

const project = (name, groupOrder, options) => ({
  extends: true,
  test: { name, sequence: { groupOrder }, ...options },
});

// Node parses these certificates at every start, which triples its cost, and no test leaves this machine.
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  test: {
    setupFiles: ["test/support/setup.js"],
    // Generous, as no test measures speed and many start real processes.
    testTimeout: 300_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000 } },
    projects: [
      // Many of these wait for a broker or a browser, so more run at once than there are cores.
      project("together", 0, {
        include: ["test/**/*.test.js"],
        exclude: IN_REAL_TIME,
        maxWorkers: Math.max(3, availableParallelism() - 1),
      }),
      project("alone", 1, { include: IN_REAL_TIME, maxWorkers: 1 }),
    ],
  },
});
