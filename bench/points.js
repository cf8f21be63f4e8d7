// The point sets of the clustering benchmarks, written as raw doubles for both sides to read.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scale } from "../dist/cluster.js";
import { findLogs, openLog, prepare, startTrip, step } from "../dist/index.js";
import { thousandKilometres } from "./drives.js";
import { scratch } from "./harness.js";
import { seeded } from "./seeded.js";

async function readDrivingRows() {
  const rows = [];
  const setup = prepare();
  for (const path of await findLogs([thousandKilometres().folder])) {
    const state = startTrip();
    let due = 0;
    for await (const batch of openLog(path).batches) {
      for (const sample of batch) {
        const { time, speed = 0, throttle = 0, longitudinal = 0 } = step(state, sample, setup).motion;
        if (time < due) continue;
        due = time + 0.45;
        rows.push(speed, throttle, longitudinal);
      }
    }
  }
  return scale({ data: Float64Array.from(rows), dimension: 3 }, "zscore").data;
}
const drivingRows = await readDrivingRows();

/** Speed, throttle and acceleration, z-scored, and tiled or thinned to the count. */
function driving(count, jitter) {
  const { normal } = seeded(11);
  const available = drivingRows.length / 3;
  const stride = Math.max(1, Math.floor(available / count));
  return new Float64Array(3 * count).map((_, at) => {
    const row = (Math.floor(at / 3) * stride) % available;
    return drivingRows[3 * row + (at % 3)] + jitter * normal();
  });
}

/** Eight blobs of unit spread, some of which touch. */
function blobs(count, dimension) {
  const { uniform, normal } = seeded(7 + dimension);
  const centres = Array.from({ length: 8 * dimension }, () => (35 / Math.sqrt(dimension)) * uniform());
  let blob = 0;
  return new Float64Array(count * dimension).map((_, at) => {
    if (at % dimension === 0) blob = Math.floor(8 * uniform());
    return centres[blob * dimension + (at % dimension)] + normal();
  });
}

/** `kind` is "driving", "driving with ties", or the dimension of blobs. */
export function pointsFile(kind, count) {
  const dimension = typeof kind === "number" ? kind : 3;
  const path = join(scratch, "points.bin");
  writeFileSync(path, typeof kind === "number" ? blobs(count, kind) : driving(count, kind === "driving" ? 0.03 : 0));
  return { path, dimension };
}
