import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { upTo } from "../../ingest/bytes.js";
import { decodeRoads, LARGEST_ROADS_MB } from "../../roads/file.js";
import type { Correction } from "../../roads/roads.js";
import { Roads } from "../../roads/roads.js";
import { bytesAt } from "./bytes.js";
import { PRIVATE, replaceFile } from "./replace-file.js";
import { USER_FOLDER } from "./user-folder.js";

export async function loadRoads(path: string, corrections?: readonly Correction[]): Promise<Roads> {
  return new Roads(decodeRoads(await buffer(upTo(LARGEST_ROADS_MB, path, bytesAt(path))), path), corrections);
}

/** Keeps a copy in the user's folder, and gives its path. */
export async function addRoads(bytes: Uint8Array): Promise<string> {
  const path = join(USER_FOLDER, "imported.roads");
  await mkdir(USER_FOLDER, { recursive: true, mode: 0o700 });
  await replaceFile(path, [bytes], PRIVATE);
  return path;
}
