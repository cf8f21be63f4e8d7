import { resolve } from "node:path";
import { InputError } from "../drive/input-error.js";
import { isLog } from "../node/files/open-log.js";
import { type Content, replaceFile } from "../node/files/replace-file.js";

/** A slip such as `-o *.csv` must not destroy a recording, or any of the command's `inputs`. */
export async function refuseToReplace(path: string, inputs: readonly string[] = []): Promise<void> {
  if (inputs.some((input) => resolve(input) === resolve(path)) || (await isLog(path))) {
    throw new InputError(`${path}: this is a log or an input, so it will not be replaced. Name another file`);
  }
}

/** Writes a result that can be made again. */
export async function saveText(path: string, text: Content, inputs?: readonly string[]): Promise<void> {
  if (inputs) await refuseToReplace(path, inputs);
  await replaceFile(path, text);
}
