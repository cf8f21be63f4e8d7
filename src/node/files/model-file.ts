import { createReadStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { ModelStore } from "../../dashboard/session.js";
import { InputError } from "../../drive/input-error.js";
import { formatModel, type Model } from "../../model/model.js";
import { checkModel, parseModel } from "../../model/schema.js";
import { refusalOf } from "./file-error.js";
import { replaceFile } from "./replace-file.js";
import { USER_FOLDER } from "./user-folder.js";

/** Several times the largest model that the schema allows. */
const LARGEST_FILE_MB = 2;

export async function loadModel(path: string): Promise<Model> {
  const mostBytes = LARGEST_FILE_MB * 2 ** 20;
  // A pipe has no size to ask for, so one byte too many is read.
  const bytes = await buffer(createReadStream(path, { end: mostBytes })).catch(refusalOf(path));
  if (bytes.length > mostBytes)
    throw new InputError(`${path}: not a model, as it is larger than ${LARGEST_FILE_MB} MB`);
  return parseModel(new TextDecoder().decode(bytes), path);
}

/** The file is replaced whole or not at all, and only by a model that will load again. */
export async function saveModel(path: string, model: Model): Promise<void> {
  await replaceFile(path, formatModel(checkModel(model, path)));
}

/** Models in files. One that has no file yet gets a new one in the user's folder. */
export const MODEL_FILES: ModelStore = {
  load: loadModel,
  async save(model, path) {
    const folder = join(USER_FOLDER, "models");
    if (path === undefined) await mkdir(folder, { recursive: true, mode: 0o700 });
    const target = path ?? join(folder, `${new Date().toISOString().replace(/[:.]/g, "-")}.json`);
    await saveModel(target, model);
    return target;
  },
};
