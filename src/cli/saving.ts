import { stat } from "node:fs/promises";
import { InputError } from "../drive/input-error.js";
import { isLog } from "../node/files/open-log.js";

/** A slip such as `-o *.csv` must not destroy a recording, or any of the command's `inputs`, by whatever name. */
export async function refuseToReplace(path: string, inputs: readonly (string | null | undefined)[]): Promise<void> {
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
}
