import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { modewatch, SHARED, scratch } from "./harness.js";

/** About 1,000 km of drives: the real ones if they are there, otherwise simulated ones. */
export function thousandKilometres() {
  const real = join(SHARED, "drives/road");
  if (existsSync(real)) return { folder: real, note: "1,016 km of real drives" };
  const folder = join(scratch, "drives");
  mkdirSync(folder, { recursive: true });
  for (let seed = 1; seed <= 20; seed++) {
    modewatch("simulate", "--seconds", "3200", "--seed", `${seed}`, "-o", join(folder, `${seed}.csv`));
  }
  return { folder, note: "18 simulated hours" };
}
