import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { InputError } from "../drive/input-error.js";
import { MODEL_FORMAT } from "../model/model.js";
import { isLog } from "../node/files/open-log.js";

/** What else cannot be made again, and how its file begins. */
const KEPT_FILES = {
  database: /^SQLite format 3/,
  "DBC file": /^(VERSION "|BO_ \d+ )/m,
  model: new RegExp(`^\\s*{\\s*"format":\\s*"${MODEL_FORMAT}"`),
};
const HEAD_BYTES = 4096;

/** A slip such as `-o *.csv` must not destroy a recording, or any of the command's `inputs`, by whatever name. Only a model replaces a model. */
export async function refuseToReplace(
  path: string,
  inputs: readonly (string | null | undefined)[],
  writes?: "model",
): Promise<void> {
  const identityOf = (own: string) =>
    stat(own, { bigint: true }).then(
      (file) => file.isFile() && `${file.dev} ${file.ino}`,
      () => false,
    );
  const [output, ...others] = await Promise.all(
    [path, ...inputs.filter((input) => typeof input === "string")].map(identityOf),
  );
  if ((output && others.includes(output)) || (await isLog(path))) {
    throw new InputError(`${path}: this is a log or an input, so it will not be replaced. Name another file`);
  }
  const head = output ? await text(createReadStream(path, { end: HEAD_BYTES })).catch(() => "") : "";
  for (const [kind, beginning] of Object.entries(KEPT_FILES)) {
    if (kind !== writes && beginning.test(head))
      throw new InputError(`${path}: this is a ${kind}, so it will not be replaced. Name another file`);
  }
}
