// What some tests need from outside the project. Without it they are skipped by name, but never in CI.
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { describe } from "vitest";

export const SHARED = resolve("../shared");

export function findProgram(...names) {
  const folders = [...process.env.PATH.split(delimiter), "/usr/sbin"];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

function describeIf(found, what, required) {
  if (found) return describe;
  if (required) throw new Error(`${what} is missing, and CI skips nothing`);
  return (name, body) => describe.skip(`${name} (skipped: needs ${what})`, body);
}

export const describeWithShared = describeIf(existsSync(join(SHARED, "drives")), "../shared", false);

export const describeWithProgram = (...names) =>
  describeIf(findProgram(...names), names[0], process.env.REQUIRE_PROGRAMS);
