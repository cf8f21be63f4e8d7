import { readFile, stat } from "node:fs/promises";
import writeFileAtomic from "write-file-atomic";
import { explainPath, InputError } from "../drive/input-error.js";
import { formatModel, type Model } from "./model.js";
import { checkModel, parseModel } from "./schema.js";

/** Several times the largest model that the schema allows. */
const LARGEST_FILE_MB = 2;

export async function loadModel(path: string): Promise<Model> {
  try {
    if ((await stat(path)).size > LARGEST_FILE_MB * 2 ** 20) {
      throw new InputError(`${path}: not a model, as it is larger than ${LARGEST_FILE_MB} MB`);
    }
    return parseModel(new TextDecoder().decode(await readFile(path)), path);
  } catch (error) {
    throw explainPath(path, error);
  }
}

/** The file is replaced whole or not at all, and only by a model that will load again. */
export async function saveModel(path: string, model: Model): Promise<void> {
  const text = formatModel(checkModel(model, path));
  try {
    await writeFileAtomic(path, text);
  } catch (error) {
    throw explainPath(path, error);
  }
}
