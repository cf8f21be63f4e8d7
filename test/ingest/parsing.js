import { LogParser, parseDbc } from "../../src/index.js";
import { parseMapping } from "../../src/ingest/lexicon/mapping.js";

/** Parses a log, cut into chunks at `cuts`. */
export function parse(text, { map = [], dbc, bus, cuts = [] } = {}) {
  const remarks = [];
  const parser = new LogParser("log", {
    mappings: map.map(parseMapping),
    dbc: dbc && parseDbc(dbc),
    bus,
    onRemark: (remark) => remarks.push(remark),
  });
  const bytes = Buffer.from(text);
  const ends = [...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  const samples = [...ends.flatMap((end, at) => parser.push(bytes.subarray(ends[at - 1] ?? 0, end))), ...parser.end()];
  return { samples, remarks, format: parser.reader.format, facts: parser.facts };
}

/** One channel's readings, as [seconds since the first row, value]. */
export function readingsOf({ samples }, channel = "speed") {
  const round = (value) => Math.round(100 * value) / 100;
  return samples.flatMap((sample) =>
    sample[channel] === undefined ? [] : [[round(sample.time - samples[0].time), round(sample[channel])]],
  );
}

export const DBC = `BO_ 180 ABS: 2 X
 SG_ VehicleSpeed : 7|16@0+ (0.01,0) [0|655] "km/h" X
BO_ 2566844926 WHEEL: 12 X
 SG_ SteeringAngle : 80|12@1+ (0.5,0) [0|0] "deg" X
 SG_ SteeringAngle_Sign : 95|1@1+ (1,0) [0|1] "" X
 SG_ Fine : 0|4@1+ (0.1,0) [0|0] "deg" X
CM_ BO_ 180 "Not to be read:
 SG_ this line";`;

/** The same two readings, 36 km/h and half a second later 72, as each app would write them. */
export const LOGS = {
  native: "time_s,speed_kmh\n0,36\n0.5,72\n",
  jsonl: '{"time_s":3,"speed_kmh":36}\n{"time_s":3.5,"speed_kmh":72}\n',
  torque:
    "GPS Time, Device Time,GPS Speed (Meters/second),Speed (OBD)(km/h)\n-,31-déc.-2021 23:59:59.750,9,36\n-,01-janv.-2022 00:00:00.250,∞,72\n",
  "car-scanner":
    '"SECONDS";"PID";"VALUE";"UNITS";\n"7";"Prędkość pojazdu";"36";"km/h";\n"7.2";"Średnia prędkość";"5";"km/h";\n"7.5";"Prędkość pojazdu";"72";"km/h";\n',
  obdlink: "\uFEFF# StartTime = 01/02/2024 05:02:19 PM\nTime (sec), Vehicle speed (MPH)\n0,22.37\n0.5,44.74\n",
  vcds: "VCDS\nMarker,TIME,Loc. 1,TIME,Loc. 2\n,STAMP,Engine speed,STAMP,Vehicle speed\n,, /min,, km/h\n,0.3,900,0.1,36\n,0.8,950,0.6,72\n",
  racechrono:
    "Made by RaceChrono\nFormat,3\n\ntimestamp,speed,speed\nunix time,m/s,m/s\n,100: gps,200: obd\n1767151198.4,9,10\n1767151198.9,19,20\n",
  motec:
    '"Format","MoTeC CSV File"\n"Log Time","23:09:00"\n"Sample Rate","2,000"\n\n"Time","Wind Speed","Ground Speed"\n"s","km/h","km/h"\n\n"0,000","3,0","36,0"\n"0,500","3,0","72,0"\n',
  vbo: "File created\n[header]\ntime\nvelocity mph\n\n[column names]\ntime velocity\n\n[data]\n235959.75 022.370\n000000.25 044.740\n",
  openxc:
    '{"metadata":{}}\n{"name":"vehicle_speed","value":36,"timestamp":9}\n{"name":"door","value":true,"timestamp":9.2}\n{"name":"vehicle_speed","value":72,"timestamp":9.5}\n',
  csv: "Run 4\nTime_ms\tEngine Speed\tVSS [m/s]\n1000\t900\t10\n1500\t950\t20\n",
  candump: "(1.0) can0 0B4#0E10\n(1.2) can0 123#R\n(1.5) can0 0B4#1C20\n",
  asc: "date Mon Mar 23 12:12:27 pm 2020\nbase hex  timestamps absolute\n 1.0 1 B4 Rx d 2 0E 10 Length = 1\n 1.1 1 ErrorFrame\n 1.5 1 B4 Rx d 2 1C 20\n",
  gvret:
    "Time Stamp,ID,Extended,Dir,Bus,LEN,D1,D2\n1000000,000000B4,false,Rx,0,2,0E,10,\n1500000,000000B4,false,Rx,0,2,1C,20,\n",
};
