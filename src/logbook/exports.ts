import { InputError } from "../drive/input-error.js";
import type { Log } from "../drive/log.js";
import { clockFrom } from "../drive/log.js";
import { recordingText } from "../drive/native-log.js";
import { positionOf } from "../drive/track.js";
import { KMH_PER_MPS, roundTo } from "../drive/units.js";

/** A native log, which gives the same trip when it is read again. */
export async function csvOf(log: Log, signals: readonly string[]): Promise<string> {
  let text = "";
  for await (const part of recordingText(log, signals)) text += part;
  return text;
}

/** GPX 1.0, as that has a speed and a course of its own. It holds no text of the user's. */
export async function gpxOf({ batches }: Log, startedAt: number): Promise<string> {
  const clock = clockFrom(new Date(startedAt).toISOString());
  const element = (name: string, value: unknown) => (value === undefined ? "" : `<${name}>${value}</${name}>`);
  const points: string[] = [];
  let [first, speed, place]: [number?, number?, string?] = [];
  for await (const batch of batches) {
    for (const sample of batch) {
      first ??= sample.time;
      speed = sample.speed ?? speed;
      const position = positionOf(sample);
      const own = position && `lat="${position.latitude.toFixed(8)}" lon="${position.longitude.toFixed(8)}"`;
      // Loggers repeat a fix on every row.
      if (!own || (own === place && speed)) continue;
      place = own;
      const motion = element("course", sample.heading) + element("speed", speed && roundTo(speed / KMH_PER_MPS, 3));
      points.push(`<trkpt ${own}>${element("time", clock(sample.time - first))}${motion}</trkpt>\n`);
    }
  }
  if (points.length === 0) throw new InputError("this trip has no positions, so it makes no GPX. Export it as CSV");
  const gpx = '<gpx version="1.0" creator="modewatch" xmlns="http://www.topografix.com/GPX/1/0">';
  return `<?xml version="1.0" encoding="UTF-8"?>\n${gpx}\n<trk><trkseg>\n${points.join("")}</trkseg></trk>\n</gpx>\n`;
}
