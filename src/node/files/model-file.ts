import { createReadStream } from "node:fs";
import { mkdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../drive/input-error.js";
import { formatModel, type Model } from "../../model/model.js";
import { checkModel, LARGEST_MODEL_MB, parseModel } from "../../model/schema.js";
import { explainPath, refusalOf } from "./file-error.js";
import { replaceFile } from "./replace-file.js";
import { USER_FOLDER } from "./user-folder.js";

const LOCK_POLL_MILLISECONDS = 100;

export async function loadModel(path: string): Promise<Model> {
  const mostBytes = LARGEST_MODEL_MB * 2 ** 20;
  // A pipe has no size to ask for, so one byte too many is read.
  const bytes = await buffer(createReadStream(path, { end: mostBytes })).catch(refusalOf(path));
  if (bytes.length > mostBytes)
    throw new InputError(`${path}: not a model, as it is larger than ${LARGEST_MODEL_MB} MB`);
  return parseModel(new TextDecoder().decode(bytes), path);
}

/** The file is replaced whole or not at all, and only by a model that will load again. */
export async function saveModel(path: string, model: Model): Promise<void> {
  await changeModel(path, async () => model);
}

/** Writes what `change` gives. Until then no other modewatch writes the file, so `change` can load it and lose nothing. */
export async function changeModel(path: string, change: () => Promise<Model>): Promise<Model> {
  const release = await lockIfFile(path);
  try {
    const model = await change();
    await replaceFile(path, formatModel(checkModel(model, path)));
    return model;
  } finally {
    await release?.().catch(() => {});
  }
}

async function lockIfFile(path: string) {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return undefined;
  const { lock } = (await import("proper-lockfile")).default;
  for (;;) {
    try {
      return await lock(path, { onCompromised: () => {} });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw explainPath(path, error);
      // The lock of a process that has died runs out by itself.
      await sleep(LOCK_POLL_MILLISECONDS);
    }
  }
}

/** Gives a model a new place in the user's folder, so that nothing of theirs is replaced. */
export async function addModel(model: Model): Promise<string> {
  const folder = join(USER_FOLDER, "models");
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, `${new Date().toISOString().replace(/[:.]/g, "-")}.json`);
  await saveModel(path, model);
  return path;
}
