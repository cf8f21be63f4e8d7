import { CommanderError } from "commander";
import { ClusterError } from "../cluster/points.js";
import { InputError } from "../drive/input-error.js";
import { remark } from "./output.js";
import { createProgram } from "./program.js";

const BAD_INPUT = 2;

// A reader such as `head` may leave early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") remark(`standard output: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else {
    remark(error instanceof Error ? error.message : String(error));
    process.exitCode = error instanceof InputError || error instanceof ClusterError ? BAD_INPUT : 1;
  }
}
// An open pipe would keep the process waiting for input that it no longer wants.
if (process.exitCode) process.stdout.write("", () => process.exit());
