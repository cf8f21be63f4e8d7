import { InputError } from "../../drive/input-error.js";

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: "no such file or folder",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the disk is read-only",
  EISDIR: "is a folder, not a file",
  ENOTDIR: "a part of this path is a file, not a folder",
  ERR_FS_CP_DIR_TO_NON_DIR: "is a file, not a folder",
  EEXIST: "already exists",
  ENAMETOOLONG: "this name is too long",
};
/** These are no fault of the user's input. */
const NO_ROOM = ["ENOSPC", "EDQUOT", "EFBIG"];

/** Puts a file system's refusal of a user's path into plain words. Any other error passes unchanged. */
export function explainPath(path: string, error: unknown): unknown {
  const { code = "" } = error as { code?: string };
  if (NO_ROOM.includes(code)) return new Error(`${path}: there is no room for it on the disk`);
  const problem = FILE_PROBLEMS[code];
  return problem ? new InputError(`${path}: ${problem}`) : error;
}

/** `explainPath`, for a promise's `catch`. */
export const refusalOf = (path: string) => (error: unknown) => Promise.reject<never>(explainPath(path, error));
