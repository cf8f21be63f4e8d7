/** A fault in what the user supplied. Its message is one line that names the place and the cause. */
export class InputError extends Error {
  override name = "InputError";
}
