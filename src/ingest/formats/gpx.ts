import { SaxesParser } from "saxes";
import { FormatError } from "../format-error.js";
import { LONGEST_LINE } from "../lines.js";
import type { Fix } from "./fix-writer.js";
import { FixWriter } from "./fix-writer.js";
import type { Context, Reader } from "./format.js";
import { parseCell } from "./number.js";
import { Timekeeper } from "./timekeeper.js";

const DEEPEST = 30;
/** By an element's name without its prefix, as GPX 1.1 leaves these to each maker's extension. */
const FIELDS = new Map<string, keyof Fix>([
  ["speed", "speed"],
  ["course", "course"],
  ["bearing", "course"],
  ["heading", "course"],
]);

export const isXml = (opening: string) => /^<(\?xml|gpx|!--)/i.test(opening);

const localName = (name: string) => name.slice(name.indexOf(":") + 1).toLowerCase();

/** Reads the track points of a GPX file, however its bytes are split. It need have no line ends. */
export class GpxReader implements Reader {
  readonly format = "gpx";
  readonly clock = "time";
  private readonly xml = new SaxesParser();
  private readonly decoder = new TextDecoder();
  private readonly timekeeper: Timekeeper;
  private writer: FixWriter | undefined;
  private point: (Fix & { time: number }) | undefined;
  private text = "";
  private isStandard = false;
  private depth = 0;
  private taggedAt = 0;

  constructor(private readonly context: Context) {
    this.timekeeper = new Timekeeper(this.clock, "s", [], context);
    this.xml.on("opentag", ({ name, attributes }) => this.open(localName(name), attributes as Record<string, string>));
    this.xml.on("closetag", ({ name }) => this.close(localName(name)));
    this.xml.on("text", (text) => {
      this.text = text;
    });
    // A file that is flawed or was cut short gives what it holds.
    this.xml.on("error", () => {});
  }

  get line(): number {
    return this.xml.line;
  }

  push(bytes: Uint8Array): void {
    // No reading has an entity in it, and a stray "&" in a name would swallow the track.
    this.xml.write(this.decoder.decode(bytes, { stream: true }).replaceAll("&", " "));
    if (this.xml.position - this.taggedAt > LONGEST_LINE) throw new FormatError("this element is longer than 1 MB");
  }

  end(): void {
    if (!this.writer) throw new FormatError("it has no track points. A planned route is no drive");
  }

  private open(name: string, { lat = "", lon = "", version }: Record<string, string>): void {
    if (this.depth === 0 && name !== "gpx") throw new FormatError("this is XML, but not GPX. Export the track as GPX");
    if (++this.depth > DEEPEST) throw new FormatError(`its elements are nested over ${DEEPEST} deep`);
    if (name === "gpx") this.isStandard = version === "1.0";
    if (name === "trkpt") this.point = { time: Number.NaN, latitude: parseCell(lat), longitude: parseCell(lon) };
    this.text = "";
    this.taggedAt = this.xml.position;
  }

  private close(name: string): void {
    const { point } = this;
    const field = FIELDS.get(name);
    this.depth--;
    if (!point) return;
    if (field) point[field] = parseCell(this.text);
    else if (name === "time") point.time = this.timekeeper.seconds(this.text.trim());
    else if (name === "trkpt") {
      // GPX 1.0's own speed is in m/s. Makers' extensions differ, so there the positions must show the unit.
      this.writer ??= new FixWriter(this.context, {
        name: "speed",
        unit: this.isStandard ? "m/s" : undefined,
        isOptional: true,
      });
      this.writer.write(point.time, point);
      this.point = undefined;
    }
  }
}
