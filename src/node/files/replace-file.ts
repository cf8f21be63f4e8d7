import { stat, writeFile } from "node:fs/promises";
import writeFileAtomic from "write-file-atomic";
import { explainPath } from "./file-error.js";

/** The mode of a file that only its owner may read. */
export const PRIVATE = 0o600;

export type Content = string | Iterable<string | Uint8Array> | AsyncIterable<string>;

/** Writes a file whole or not at all, through a full disk, a kill or a power cut. */
export async function replaceFile(path: string, content: Content, mode?: number): Promise<void> {
  try {
    const before = await stat(path).catch(() => undefined);
    // A device or a pipe must be written to, and never replaced.
    if (before && !before.isFile()) return await writeFile(path, content);
    // The library takes only a whole text, so the content is streamed into its draft.
    await writeFileAtomic(path, "", { mode, tmpfileCreated: (draft) => writeFile(draft, content) });
  } catch (error) {
    throw explainPath(path, error);
  }
}
