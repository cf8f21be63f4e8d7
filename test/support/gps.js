// The same fixes, as receivers and apps write them.
import { strToU8, zipSync } from "fflate";
import { plus } from "./phone.js";

const START = Date.UTC(2026, 11, 31, 23, 59, 50);
const isoAt = (time) => new Date(START + 1000 * time).toISOString();

export function sentence(body) {
  const checksum = [...body].reduce((sum, letter) => sum ^ letter.charCodeAt(0), 0);
  return `$${body}*${checksum.toString(16).toUpperCase().padStart(2, "0")}\r\n`;
}

const minutes = (degrees, width) =>
  `${Math.floor(degrees)}`.padStart(width, "0") + ((60 * degrees) % 60).toFixed(5).padStart(8, "0");
const clockOf = (time) => isoAt(time).slice(11, 23).replaceAll(":", "");
const placeOf = ({ latitude, longitude }) => `${minutes(latitude, 2)},N,${minutes(longitude, 3)},E`;

export function rmcOf(fix) {
  const date = isoAt(fix.time).slice(2, 10).split("-").reverse().join("");
  return sentence(
    `GPRMC,${clockOf(fix.time)},A,${placeOf(fix)},${(fix.speed / 1.852).toFixed(3)},${fix.heading ?? ""},${date},,,A`,
  );
}

export const ggaOf = (fix) => sentence(`GPGGA,${clockOf(fix.time)},${placeOf(fix)},1,08,0.9,545.4,M,46.9,M,,`);

export function gpxOf(fixes, inside = () => "", version = "1.1") {
  const points = fixes.map(
    (fix) =>
      `<trkpt lat="${fix.latitude}" lon="${fix.longitude}"><time>${isoAt(fix.time)}</time>${inside(fix)}</trkpt>`,
  );
  return `<?xml version="1.0"?><gpx version="${version}"><trk><name>A & B</name><trkseg>${points.join("")}</trkseg></trk></gpx>`;
}

export const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));

const tableOf = (header, rows) => [header, ...rows.map((cells) => cells.join())].join("\n");
const radians = (rotation) => rotation.map((rate) => (rate * Math.PI) / 180);
const fixesIn = (moments) => moments.flatMap(({ time, fix }) => (fix ? { ...fix, time } : []));

/** `sign` is -1 for an iPhone. */
export function sensorLoggerFiles(moments, sign = 1) {
  const stamp = (time) => [`${START + Math.round(1000 * time)}000000`, time];
  const sensor = (vectorOf) =>
    tableOf(
      "time,seconds_elapsed,z,y,x",
      moments.map((moment) => [...stamp(moment.time), ...vectorOf(moment).toReversed()]),
    );
  return {
    "Accelerometer.csv": sensor(({ force, gravity }) => plus(force, gravity, -1).map((part) => sign * part)),
    "Gravity.csv": sensor(({ gravity }) => gravity.map((part) => sign * part)),
    "Gyroscope.csv": sensor(({ rotation }) => radians(rotation)),
    "Metadata.csv": `version,platform\n3,${sign < 0 ? "ios" : "android"}`,
    "Location.csv": tableOf(
      "time,seconds_elapsed,speedAccuracy,speed,bearing,longitude,latitude",
      fixesIn(moments).map((fix) => [...stamp(fix.time), 1, fix.speed / 3.6, fix.heading, fix.longitude, fix.latitude]),
    ),
  };
}

/** phyphox names the sensor in each column on Android, and not on an iPhone. */
export function phyphoxFiles(moments, hasNames) {
  const sensor = (name, unit, vectorOf) =>
    tableOf(
      [
        '"Time (s)"',
        ...["x", "y", "z"].map((axis) => `"${hasNames ? `${name} ${axis}` : axis.toUpperCase()} (${unit})"`),
      ].join(),
      moments.map((moment) => [moment.time, ...vectorOf(moment)].map((value) => value.toExponential(9).toUpperCase())),
    );
  return {
    "Accelerometer.csv": sensor("Acceleration", "m/s^2", ({ force }) => force),
    "Gyroscope.csv": sensor("Gyroscope", "rad/s", ({ rotation }) => radians(rotation)),
    "Location.csv": tableOf(
      '"Time (s)","Latitude (°)","Longitude (°)","Height (m)","Velocity (m/s)","Direction (°)","Horizontal Accuracy (m)"',
      fixesIn(moments).map((fix) => [fix.time, fix.latitude, fix.longitude, "NaN", fix.speed / 3.6, fix.heading, 4]),
    ),
    "meta/device.csv": '"property","value"\n"version","1.1.16"',
  };
}
