// What some tests need from outside the project. Without it they are skipped by name, but never in CI.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe } from "vitest";
import { findProgram } from "./programs.js";

export const SHARED = resolve("../shared");

function describeIf(found, what, required) {
  if (found) return describe;
  if (required) throw new Error(`${what} is missing, and CI skips nothing`);
  return (name, body) => describe.skip(`${name} (skipped: needs ${what})`, body);
}

export const describeWithShared = describeIf(existsSync(join(SHARED, "drives")), "../shared", false);

export const describeWithProgram = (...names) =>
  describeIf(findProgram(...names), names[0], process.env.REQUIRE_PROGRAMS);
