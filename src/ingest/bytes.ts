import { InputError } from "../drive/input-error.js";

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A file, wherever it lies: on a disk, in a zip, or dropped onto a page. */
export interface NamedBytes {
  name: string;
  bytes(): Bytes;
}

/** Real logs shrink to about a tenth. Past this ratio and size, it is a bomb. */
const MOST_INFLATION = { ratio: 200, bytes: 2 ** 25 };
/** Small batches die young, which costs the garbage collector nothing. */
const BATCH_BYTES = 2 ** 14;

export function refuseBomb(name: string, packed: number, unpacked: number): void {
  if (unpacked > MOST_INFLATION.bytes && unpacked > MOST_INFLATION.ratio * packed)
    throw new InputError(`${name}: it unpacks to over ${MOST_INFLATION.ratio} times its size, which no log does`);
}

/** The same bytes, for what must be held whole and so needs a limit. */
export async function* upTo(mostMegabytes: number, name: string, bytes: Bytes): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > mostMegabytes * 2 ** 20) throw new InputError(`${name}: it may be ${mostMegabytes} MB at most`);
    yield chunk;
  }
}

export async function wholeOf(bytes: Bytes): Promise<Blob> {
  const chunks: BlobPart[] = [];
  for await (const chunk of bytes) chunks.push(chunk as BlobPart);
  return new Blob(chunks);
}

export function namedBytesOf(file: File): NamedBytes {
  async function* bytes() {
    yield new Uint8Array(await file.arrayBuffer());
  }
  return { name: file.name, bytes };
}

/** The first chunk of some bytes, and all of them. */
export async function peek(bytes: Bytes): Promise<{ first: Uint8Array; all: AsyncGenerator<Uint8Array> }> {
  const rest = (async function* () {
    yield* bytes;
  })();
  const { value: first = new Uint8Array() } = (await rest.next()) as { value?: Uint8Array };
  async function* all() {
    try {
      yield first;
      yield* rest;
    } finally {
      await rest.return();
    }
  }
  return { first, all: all() };
}

/** What a parser makes of some bytes, in small batches. */
export async function* parsed<Row>(
  parser: { push(bytes: Uint8Array): Row[]; end(): Row[] },
  bytes: Bytes,
): AsyncGenerator<Row[]> {
  for await (const chunk of bytes) {
    for (let at = 0; at < chunk.length; at += BATCH_BYTES) yield parser.push(chunk.subarray(at, at + BATCH_BYTES));
  }
  yield parser.end();
}
