import { strToU8, unzipSync, Zip, ZipDeflate } from "fflate";
import { InputError } from "../../drive/input-error.js";
import type { Bytes, NamedBytes } from "../bytes.js";
import { refuseBomb, upTo, wholeOf } from "../bytes.js";

/** A zip lists its files at its end, so it is held whole, and so is each file in it while that is read. */
const LARGEST_MB = { packed: 500, file: 500 };
const MOST_FILES = 10_000;
const HIDDEN = /(^|\/)(\.|__MACOSX\/)|\/$/;

/** The files in a zip. Each is unpacked only when its bytes are asked for. */
export async function filesInZip(zipName: string, bytes: Bytes): Promise<NamedBytes[]> {
  const zip = new Uint8Array(await (await wholeOf(upTo(LARGEST_MB.packed, zipName, bytes))).arrayBuffer());
  const unzip = (filter: (file: { name: string; originalSize: number }) => boolean) => {
    try {
      return unzipSync(zip, { filter });
    } catch (error) {
      throw error instanceof InputError ? error : new InputError(`${zipName}: this zip file is broken or cut short`);
    }
  };

  const sizes = new Map<string, number>();
  let [count, total] = [0, 0];
  unzip(({ name, originalSize }) => {
    if (++count > MOST_FILES) throw new InputError(`${zipName}: it holds over ${MOST_FILES} files`);
    total += originalSize;
    refuseBomb(zipName, zip.length, total);
    if (!HIDDEN.test(name)) sizes.set(name, originalSize);
    return false;
  });
  return [...sizes].map(([name, size]) => ({
    name,
    bytes() {
      if (size > LARGEST_MB.file * 2 ** 20)
        throw new InputError(`${zipName}: ${name} is over ${LARGEST_MB.file} MB. Unpack it, and give the folder`);
      return Object.values(unzip((file) => file.name === name));
    },
  }));
}

/** Only one file's text is held at a time. */
export async function zipOf(files: readonly { name: string; text(): Promise<string> }[]): Promise<Blob> {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  for (const { name, text } of files) {
    const file = new ZipDeflate(name);
    zip.add(file);
    file.push(strToU8(await text()), true);
  }
  zip.end();
  return wholeOf(chunks);
}
