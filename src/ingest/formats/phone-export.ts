// Sensor Logger and phyphox write a table for each sensor, in a folder or a zip.

import Papa from "papaparse";
import type { Sample } from "../../drive/channels.js";
import type { LogFacts } from "../../drive/log.js";
import type { NamedBytes } from "../bytes.js";
import { parsed, upTo, wholeOf } from "../bytes.js";
import type { Part, RawSample } from "../lexicon/chooser.js";
import type { Source } from "../lexicon/recognise.js";
import { splitUnit, wordsOf } from "../lexicon/recognise.js";
import type { ParseOptions } from "../log-parser.js";
import { LogParser } from "../log-parser.js";

/**
 * For each vector, the names of its file, best first. Sensor Logger's manual fixes the units, and its files state none.
 * The gyroscope is last, so that the other readings of a moment come before its own.
 */
const SENSORS = [
  {
    vector: "acceleration",
    unit: "m/s2",
    files: ["accelerometer", "acceleration", "totalacceleration", "linearacceleration", "linearaccelerometer"],
  },
  { vector: "gravity", unit: "m/s2", files: ["gravity"] },
  { vector: "rotation", unit: "rad/s", files: ["gyroscope"] },
];
const FIX_UNITS = new Map([
  ["speed", "m/s"],
  ["bearing", "deg"],
]);
const LOCATION = "location";
const METADATA = "metadata";

/** "Drive/Linear Acceleration.csv" is "linearacceleration". */
const keyOf = (path: string) => wordsOf(/([^/\\]*)\.[ct]sv$/i.exec(path)?.[1] ?? "").join("");

/** Whether these are the files of one export. */
export function isPhoneExport(names: readonly string[]): boolean {
  const keys = names.map(keyOf);
  const hasOther = keys.some((key) => key === METADATA || SENSORS.some(({ files }) => files.includes(key)));
  return hasOther && keys.filter((key) => key === LOCATION).length === 1;
}

export interface PhoneExport {
  /** That of the positions and the speed. */
  parser: LogParser;
  batches: AsyncIterable<Sample[]>;
}

export async function readPhoneExport(
  id: string,
  files: readonly NamedBytes[],
  options: ParseOptions,
  facts: LogFacts,
): Promise<PhoneExport> {
  const fileOf = (key: string) => files.find(({ name }) => keyOf(name) === key);
  const sign = await signOfForces(id, fileOf(METADATA));
  const open = (file: NamedBytes, own: ParseOptions, part: Part) => {
    const parser = new LogParser(`${id}/${file.name}`, own, {}, part);
    return { parser, batches: parsed<RawSample>(parser, file.bytes()) };
  };

  const describeFix = (source: Source) => inUnit({ ...source, origin: "gps" }, FIX_UNITS.get(source.name));
  const location = open(fileOf(LOCATION) as NamedBytes, options, { hasSpeed: true, describe: describeFix });
  const sensors = SENSORS.flatMap(({ vector, unit, files: keys }) => {
    const file = keys.map(fileOf).find(Boolean);
    const describe = (source: Source) => ({
      ...inUnit(source, unit),
      key: `${vector} ${wordsOf(splitUnit(source).text).at(-1)}`,
      sign: vector === "rotation" ? 1 : sign,
    });
    return file ? open(file, { onRemark: options.onRemark }, { hasSpeed: false, describe }) : [];
  });

  const parts = [location, ...sensors];
  async function* batches() {
    for await (const rows of inOrderOfTime(parts.map(({ batches }) => batches))) {
      facts.started ??= parts.map(({ parser }) => parser.facts.started).sort()[0];
      const { completer } = location.parser;
      yield rows.map((row) => completer.complete(row, row.axes !== undefined)).filter((sample) => sample !== undefined);
    }
  }
  return { parser: location.parser, batches: batches() };
}

const inUnit = (source: Source, unit: string | undefined): Source => ({
  ...source,
  unit: splitUnit(source).unit ?? unit,
});

/** On an iPhone, Sensor Logger gives forces the other way round, unless it is told to standardise them. */
async function signOfForces(id: string, metadata: NamedBytes | undefined): Promise<number> {
  if (!metadata) return 1;
  const text = await (await wholeOf(upTo(1, `${id}/${metadata.name}`, metadata.bytes()))).text();
  const [{ platform, standardisation } = {}] = Papa.parse<Record<string, string>>(text.toLowerCase(), {
    header: true,
  }).data;
  return platform === "ios" && standardisation !== "true" ? -1 : 1;
}

/** Of rows at the same time, those of an earlier table come first. */
async function* inOrderOfTime(tables: AsyncGenerator<RawSample[]>[]): AsyncGenerator<RawSample[]> {
  let queues = tables.map((table) => ({ table, rows: [] as RawSample[], next: 0, hasEnded: false }));
  try {
    for (;;) {
      for (const queue of queues) {
        while (queue.next === queue.rows.length && !queue.hasEnded) {
          const { value = [], done = false } = await queue.table.next();
          Object.assign(queue, { rows: value, next: 0, hasEnded: done });
        }
      }
      queues = queues.filter(({ hasEnded }) => !hasEnded);
      if (queues.length === 0) return;
      const merged: RawSample[] = [];
      for (let isDry = false; !isDry;) {
        const first = queues.reduce((best, own) => (own.rows[own.next].time < best.rows[best.next].time ? own : best));
        merged.push(first.rows[first.next++]);
        isDry = first.next === first.rows.length;
      }
      yield merged;
    }
  } finally {
    for (const table of tables) await table.return(undefined);
  }
}
