import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { median, peer, report, runJson, SHARED, scratch } from "../harness.js";

const BYTES = 40e6;
/** Each real export, with the lines of its preamble and any DBC file. */
const LOGS = [
  ["candump-subaru.log", 0, "subaru.dbc"],
  ["candump-scion.log", 0, "toyota.dbc"],
  ["asc-vw.asc", 4, "vw.dbc"],
  ["gvret-kona.csv", 1, "hyundai.dbc"],
  ["torque-mph.csv", 1],
  ["car-scanner-volvo-eco.csv", 1],
  ["obdlink-mph.csv", 2],
  ["vcds-advanced.csv", 7],
  ["racechrono-obd.csv", 12],
  ["motec-decimal-comma.csv", 17],
  ["vbo-v40-slalom.vbo", "[data]"],
  ["openxc-prefixed.json", 0],
  ["csv-kit-seat.csv", 1],
];

/** A longer log, with the rows repeated. */
function lengthen(name, preamble) {
  const lines = readFileSync(join(SHARED, "formats", name), "latin1")
    .trimEnd()
    .split("\n");
  const start = typeof preamble === "number" ? preamble : lines.findIndex((line) => line.startsWith(preamble)) + 1;
  const body = `${lines.slice(start).join("\n")}\n`;
  const copies = Math.ceil(BYTES / body.length);
  const path = join(scratch, "log");
  writeFileSync(path, [...lines.slice(0, start), ""].join("\n") + body.repeat(copies), "latin1");
  return { path, rows: copies * (lines.length - start) };
}

if (!existsSync(SHARED)) console.error("The formats suite needs the real exports in ../shared");
for (const [name, preamble, dbcName] of existsSync(SHARED) ? LOGS : []) {
  const { path, rows } = lengthen(name, preamble);
  const args = [path, ...(dbcName ? [join(SHARED, "formats", dbcName)] : [])];
  const { seconds, format } = median(3, () => runJson(process.execPath, "bench/ours/read.js", ...args));
  const versus = format === "candump" && {
    peerName: "cantools",
    target: 10,
    theirs: runJson(peer("python"), "bench/peers/candump.py", ...args).seconds,
  };
  report({
    job: `reading 40 MB of ${format}`,
    ours: seconds,
    ...versus,
    note: `${name}; ${Math.round(rows / seconds / 1000).toLocaleString("en")}k rows a second`,
  });
}
