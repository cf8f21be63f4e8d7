import { OSMTransform } from "osm-pbf-parser-node";
import { InputError } from "../../drive/input-error.js";
import type { Bytes } from "../../ingest/bytes.js";
import type { MapReader } from "../../roads/from-map.js";

type Element =
  | { type: "node"; id: number; lat: number; lon: number }
  | { type: "way"; id: number; refs: number[]; tags?: Record<string, string> };

/** The format allows no larger block. */
const LARGEST_BLOCK = 2 ** 25;

export async function readOsmPbf(name: string, bytes: Bytes, map: MapReader): Promise<void> {
  const parser = new OSMTransform({ withTags: { node: false, way: true, relation: false } });
  // As a stream, it would throw where nothing can catch it. So it is called directly.
  const attempt = (work: () => void) => {
    try {
      work();
      if ((parser as unknown as { needed: number }).needed <= LARGEST_BLOCK) return;
    } catch {}
    throw new InputError(
      `${name}: this extract is cut short or damaged, or is not packed with zlib. Download it again`,
    );
  };
  for await (const chunk of bytes) {
    attempt(() => parser._transform(Buffer.from(chunk), "binary", () => {}));
    for (let block: Element[] | null = parser.read(); block; block = parser.read()) {
      for (const element of block) {
        if (element.type === "node") map.node(element.id, element.lat, element.lon);
        else if (element.type === "way") map.way(element.id, element.refs, element.tags ?? {});
      }
    }
  }
  attempt(() => parser._flush(() => {}));
}
