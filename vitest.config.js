import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { IS_COMPILED, importCompiled } from "./test/support/compiled.js";

const filesOf = (...names) => names.map((name) => `test/${name}.test.js`);

/** These play a drive in real time, which a busy processor would make look like a faulty sensor. */
const IN_REAL_TIME = filesOf("dashboard/drive", "phone/app", "fleet/phone", "monitor/{links,mqtt,gps}");

/** These only compute, so it does them no harm to wait for the processor. */
const COMPUTING = filesOf(
  "{acceptance,classify,drive,ingest,learn,model,simulate}/*",
  "cli/{cluster,limits,threads}",
  "cluster/!(browser)",
);

/** The longest start first, so that none is left to run by itself at the end. */
const LONGEST = ["monitor/links", "dashboard/drive", "phone/app", "cli/limits", "acceptance/warnings", "test/fleet/"];

class LongestFirst extends BaseSequencer {
  async sort(files) {
    const isLong = ({ moduleId }) => LONGEST.some((name) => moduleId.includes(name));
    return (await super.sort(files)).toSorted((a, b) => isLong(b) - isLong(a));
  }
}

const project = (name, groupOrder, { setupFiles = [], ...files }) => ({
  plugins: [importCompiled],
  test: {
    name,
    ...files,
    sequence: { groupOrder },
    setupFiles: ["test/support/setup.js", ...setupFiles],
    server: { deps: { external: [IS_COMPILED] } },
    // Many files wait for a car, a broker or a browser, so more run at once than there are cores.
    maxWorkers: Math.max(4, availableParallelism() - 1),
    // Generous, as no test measures speed and many start real processes.
    testTimeout: 300_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000 } },
  },
});

// Node would parse these certificates in many processes, and no test leaves this machine.
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  test: {
    globalSetup: ["test/support/compiled.js"],
    sequence: { sequencer: LongestFirst },
    projects: [
      project("together", 0, { include: filesOf("**/*"), exclude: [...IN_REAL_TIME, ...COMPUTING] }),
      // The tests in real time are mostly idle, and the computing gets only the time that they leave.
      project("real time", 1, { include: IN_REAL_TIME }),
      project("computing", 1, { include: COMPUTING, setupFiles: ["test/support/low-priority.js"] }),
    ],
  },
});
