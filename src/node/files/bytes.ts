import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { InputError } from "../../drive/input-error.js";
import { peek, refuseBomb } from "../../ingest/bytes.js";
import { explainPath } from "./file-error.js";

export const STANDARD_INPUT = "-";

export const nameOf = (path: string) => (path === STANDARD_INPUT ? "standard input" : path);

/** The bytes of a file or of standard input, unpacked if they are gzip. `name` is what messages call it. */
export function bytesAt(path: string, name = nameOf(path)): AsyncIterable<Uint8Array> {
  if (path === STANDARD_INPUT && process.stdin.readableDidRead)
    throw new InputError(`${name}: it can be read only once`);
  return unpacked(name, path === STANDARD_INPUT ? process.stdin : createReadStream(path));
}

async function* unpacked(source: string, stream: Readable): AsyncGenerator<Uint8Array> {
  const chunks = stream.iterator();
  try {
    const { first, all } = await peek(chunks);
    // No text starts with gzip's first byte.
    yield* first[0] === 0x1f ? gunzipped(source, all) : all;
  } catch (error) {
    throw explainPath(source, error);
  } finally {
    void chunks.return?.().catch(() => {});
  }
}

async function* gunzipped(source: string, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { constants, createGunzip } = await import("node:zlib");
  // An archive that was cut short gives what it holds, as a plain log does.
  const gunzip = pipeline(
    Readable.from(chunks),
    createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 2 ** 16 }),
    () => {},
  );
  let size = 0;
  try {
    for await (const chunk of gunzip) {
      size += chunk.length;
      refuseBomb(source, gunzip.bytesWritten, size);
      yield chunk;
    }
  } catch (error) {
    throw (error as { code?: string }).code?.startsWith("Z_")
      ? new InputError(`${source}: this is no text, and no sound gzip file`)
      : error;
  }
}
