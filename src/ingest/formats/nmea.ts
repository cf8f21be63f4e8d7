// The library's index would bring its twenty other sentences into the phone app.
import { decodeSentence as decodeGga } from "nmea-simple/dist/codecs/GGA.js";
import { parseStub } from "nmea-simple/dist/codecs/PacketStub.js";
import { decodeSentence as decodeRmc } from "nmea-simple/dist/codecs/RMC.js";
import { validNmeaChecksum } from "nmea-simple/dist/helpers.js";
import { FixWriter } from "./fix-writer.js";
import type { Context, Format, LineReader } from "./format.js";
import { parseCell } from "./number.js";
import { Timekeeper } from "./timekeeper.js";

/** Loggers may write words of their own around a sentence. */
const SENTENCE = /\$[A-Z]{2}(RMC|GGA),[^$*]*\*[\dA-F]{2}/i;
const CLOCK = /^(\d\d)(\d\d)(\d\d(?:\.\d+)?)$/;
const DATE = /^(\d\d)(\d\d)(\d\d)$/;

export const isNmea = (head: readonly string[]) => head.some((line) => /\$G[A-Z]{4},.*\*[\dA-F]{2}/i.test(line));

/** NMEA 0183, as GPS receivers speak it. */
export const nmeaFormat: Format = (head, context) => ({ reader: new NmeaReader(context), from: head.length - 1 });

class NmeaReader implements LineReader {
  readonly format = "nmea";
  readonly clock = "the receiver's time";
  private readonly writer: FixWriter;
  private readonly timekeeper: Timekeeper;
  /** RMC has all that is needed. GGA has only positions, and serves where a second one comes with no RMC before it. */
  private hasRmc = false;
  private ggaCount = 0;

  constructor(private readonly context: Context) {
    this.writer = new FixWriter(context, { name: "speed over ground", unit: "knots" });
    this.timekeeper = new Timekeeper(this.clock, "s", [], context);
  }

  read(line: string): void {
    const [sentence] = SENTENCE.exec(line) ?? [];
    if (!sentence) return;
    try {
      this.readSentence(sentence);
    } catch {
      this.context.skip("a sentence is garbled");
    }
  }

  private readSentence(sentence: string): void {
    if (!validNmeaChecksum(sentence)) throw new Error("the checksum is wrong");
    // The library makes an empty field 0 and drops milliseconds, so those fields are read here.
    const fields = sentence.split(/[,*]/);
    const stub = parseStub(fields[0], true);
    if (!CLOCK.test(fields[1])) return;
    const clock = `${fields[1].replace(CLOCK, "$1:$2:$3")}Z`;
    if (stub.sentenceId === "RMC" && DATE.test(fields[9])) {
      const packet = decodeRmc(stub, fields);
      this.hasRmc = true;
      const time = this.timekeeper.seconds(`${fields[9].replace(DATE, "$1.$2.$3")} ${clock}`);
      const [speed, course] = [fields[7], fields[8]].map(parseCell);
      this.writer.write(time, packet.status === "valid" ? { ...packet, speed, course } : {});
    } else if (stub.sentenceId === "GGA" && !this.hasRmc && this.ggaCount++ > 0) {
      const packet = decodeGga(stub, fields);
      this.writer.write(this.timekeeper.seconds(clock), packet.fixType === "none" ? {} : packet);
    }
  }
}
