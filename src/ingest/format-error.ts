import { InputError } from "../drive/input-error.js";

/** A fault that stops the reading. The parser adds the file's name, and the present line unless `line` names another. */
export class FormatError extends Error {
  constructor(
    message: string,
    public line?: number,
  ) {
    super(message);
  }

  /** A `line` of 0 is left unsaid. */
  placedIn(source: string, presentLine: number): InputError {
    const line = this.line ?? presentLine;
    return new InputError(`${source}${line > 0 ? `:${line}` : ""}: ${this.message}`, { cause: this });
  }
}

/** The file is a log, but cannot be read as it is. */
export class NeedsFlagError extends FormatError {}
