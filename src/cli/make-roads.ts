import { stat } from "node:fs/promises";
import { InputError } from "../drive/input-error.js";
import { peek } from "../ingest/bytes.js";
import { isOsmXml, readOsmXml } from "../ingest/formats/osm-xml.js";
import { bytesAt } from "../node/files/bytes.js";
import { PRIVATE, replaceFile } from "../node/files/replace-file.js";
import { encodeRoads } from "../roads/file.js";
import { RoadLearner } from "../roads/from-drives.js";
import { MapReader } from "../roads/from-map.js";
import type { Network } from "../roads/network.js";
import { passOf } from "../roads/pass.js";
import { print, progress, remark } from "./output.js";
import type { ReadingFlags } from "./reading-flags.js";
import { openUsableLogs } from "./reading-flags.js";
import { refuseToReplace } from "./saving.js";

export async function makeRoads(paths: string[], flags: ReadingFlags & { output: string }): Promise<void> {
  await refuseToReplace(flags.output, [...paths, flags.dbc]);
  if (/\.(osm|pbf|gz)$/i.test(flags.output))
    throw new InputError(`${flags.output}: that is an extract's name. Name another file, such as home.roads`);
  const [map, learner] = [new MapReader(), new RoadLearner()];
  const logs: string[] = [];
  for (const path of paths) if (!(await readExtract(path, map))) logs.push(path);
  for (const log of await openUsableLogs(logs, flags)) {
    progress(`Reading ${log.id}`);
    const pass = await passOf(log);
    if (!pass.some((run) => run.length > 1))
      remark(`${log.id}: it has no positions of a moving car, a few seconds apart at most`);
    learner.add(pass);
  }

  const networks = [learner.finish(), map.finish()].filter((network) => network !== undefined);
  if (networks.length === 0) throw new InputError("these hold no road that a car can drive on");
  // Learned roads show where their driver lives.
  await replaceFile(flags.output, encodeRoads(networks), logs.length > 0 ? PRIVATE : undefined);
  for (const network of networks) print(describe(network));
  remark(`Wrote ${flags.output}`);
}

/** Tells whether it was one. */
async function readExtract(path: string, map: MapReader): Promise<boolean> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return false;
  const { first, all } = await peek(bytesAt(path));
  const opening = new TextDecoder().decode(first.subarray(0, 1000));
  const isPbf = opening.slice(0, 20).includes("OSMHeader");
  progress(`Reading ${path}`);
  if (isPbf) await (await import("../node/files/osm-pbf.js")).readOsmPbf(path, all, map);
  else if (isOsmXml(opening)) await readOsmXml(path, all, map);
  else if (/\.(osm|pbf)(\.\w+)?$/i.test(path))
    throw new InputError(`${path}: this is no OpenStreetMap extract in PBF or in XML, plain or gzipped`);
  else for await (const _ of all) break;
  return isPbf || isOsmXml(opening);
}

function describe(network: Network): string {
  let [km, limited] = [0, 0];
  for (let edge = 0; edge < network.columns.limits.length; edge += 2) {
    km += network.lengthOf(edge) / 1000;
    if (network.columns.limits[edge] > 0) limited += network.lengthOf(edge) / 1000;
  }
  if (network.isLearned) return `${km.toFixed(1)} km learned from drives, counting each direction`;
  return `${km.toFixed(1)} km from the map, ${limited.toFixed(1)} km of them with a speed limit`;
}
