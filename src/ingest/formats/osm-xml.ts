import { InputError } from "../../drive/input-error.js";
import type { MapReader } from "../../roads/from-map.js";
import type { Bytes } from "../bytes.js";
import { LONGEST_LINE } from "../lines.js";

// Programs write these files, and in one plain way. Patterns read them several times as fast as an XML parser.
const TAG = /<(node|nd|tag|way|\/way|\/osm)(?=[\s>])([^<]*)/g;
const attribute = (name: string) => new RegExp(`\\s${name}=(?:"([^"]*)"|'([^']*)')`);
const [ID, LATITUDE, LONGITUDE, REFERENCE, KEY, VALUE] = ["id", "lat", "lon", "ref", "k", "v"].map(attribute);

function attributeIn(text: string, pattern: RegExp): string {
  const match = pattern.exec(text);
  return match?.[1] ?? match?.[2] ?? "none";
}

export const isOsmXml = (opening: string) => /<osm[\s>]/.test(opening);

export async function readOsmXml(name: string, bytes: Bytes, map: MapReader): Promise<void> {
  const decoder = new TextDecoder();
  let way: { id: number; nodes: number[]; tags: Record<string, string> } | undefined;
  let unread = "";
  let isWhole = false;
  const read = (text: string) => {
    for (const [, element, rest] of text.matchAll(TAG)) {
      const numberOf = (pattern: RegExp) => Number(attributeIn(rest, pattern));
      if (element === "node") map.node(numberOf(ID), numberOf(LATITUDE), numberOf(LONGITUDE));
      else if (element === "nd") way?.nodes.push(numberOf(REFERENCE));
      else if (element === "tag" && way) way.tags[attributeIn(rest, KEY)] = attributeIn(rest, VALUE);
      else if (element === "way") way = { id: numberOf(ID), nodes: [], tags: Object.create(null) };
      else if (element === "/way" && way) map.way(way.id, way.nodes, way.tags);
      if (!element.startsWith("/")) continue;
      way = undefined;
      isWhole = element === "/osm";
    }
  };

  for await (const chunk of bytes) {
    unread += decoder.decode(chunk, { stream: true });
    const end = Math.max(0, unread.lastIndexOf("<"));
    read(unread.slice(0, end));
    unread = unread.slice(end);
    if (unread.length > LONGEST_LINE) throw new InputError(`${name}: it has an element that is longer than 1 MB`);
  }
  read(unread);
  if (!isWhole) throw new InputError(`${name}: this extract is cut short. Download it again`);
}
