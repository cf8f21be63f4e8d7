// Programs that publish a car's readings by MQTT. Their documents give the units that their messages leave out.

import type { Fields } from "../formats/json-fields.js";
import { recognise, wordsOf } from "../lexicon/recognise.js";

/** What a message says, and of whom. */
export interface Report {
  /** The part of the topic that tells one vehicle from another. */
  vehicle: string;
  fields: Fields;
  /** What a field is, in words that the lexicon knows. Where this is given, no other field is taken unless it is mapped. */
  keyOf?(name: string): string | undefined;
  /** Its speed is sent only when it changes, and so holds while other readings come. */
  holdsSpeed?: boolean;
}

const keysIn = (keys: Record<string, string>) => (name: string) => (Object.hasOwn(keys, name) ? keys[name] : undefined);

const OWNTRACKS = keysIn({
  tst: "time_s",
  vel: "GPS speed (km/h)",
  cog: "heading_deg",
  lat: "latitude",
  lon: "longitude",
});

const BY_TOPIC = [
  {
    // TeslaMate. Its table gives the power in watts, but it sends the kW that the car does.
    topic: /^((?:.*\/)?teslamate\/(?:[^/]+\/)?cars\/[^/]+)\/(.+)$/,
    keyOf: keysIn({
      speed: "vehicle speed (km/h)",
      power: "battery_power_kw",
      heading: "heading_deg",
      "location.latitude": "latitude",
      "location.longitude": "longitude",
    }),
  },
  {
    // OVMS, by its server protocol 3.
    topic: /^(.+)\/metric\/((?:[vms]|x\w+)\/.+)$/,
    keyOf: keysIn({
      "v/p/speed": "vehicle speed (km/h)",
      "v/p/gpsspeed": "GPS speed (km/h)",
      "v/p/direction": "heading_deg",
      "v/p/latitude": "latitude",
      "v/p/longitude": "longitude",
      "v/e/throttle": "pedal (%)",
      "v/b/power": "battery_power_kw",
    }),
  },
];

/** WiCAN names a standard PID as "0D-VehicleSpeed", and gives it in the unit of SAE J1979. */
const STANDARD_PID = /^([\dA-F]{2})-[A-Za-z]/;
const PIDS = keysIn({
  "0C": "engine_rpm",
  "0D": "vehicle speed (km/h)",
  "10": "air_flow_gps",
  "11": "throttle plate (%)",
  "49": "pedal (%)",
  "5E": "fuel_rate_lph",
});
export const keyOfPid = (name: string) => PIDS(STANDARD_PID.exec(name)?.[1] ?? "");

/** A topic's last levels may name a part of a vehicle, where any other level may be a vehicle's own name. */
const PART =
  /^(gps|gnss|location|position|obd2?|obdii|can|ecu|imu|motion|engine|motor|battery|chassis|sensors?|data|telemetry|samples?|signals?)$/;

/** `payload` is an object, or the one value of the signal that the topic names. */
export function reportIn(topic: string, payload: Fields | number | string): Report {
  const isObject = typeof payload === "object";
  if (isObject && typeof payload._type === "string" && ("tst" in payload || topic.startsWith("owntracks/")))
    return { vehicle: topic, fields: payload._type === "location" ? payload : {}, keyOf: OWNTRACKS };
  for (const { topic: pattern, keyOf } of BY_TOPIC) {
    const [, vehicle, name] = pattern.exec(topic) ?? [];
    if (vehicle) return { vehicle, fields: { [name]: payload }, keyOf, holdsSpeed: true };
  }
  const levels = topic.split("/");
  const last = levels.at(-1) ?? "";
  const isReading = (name: string) => (recognise({ name })?.channel ?? "time") !== "time";
  const isOneValue = !isObject || ("value" in payload && !Object.keys(payload).some(isReading));
  const isSignal = isOneValue || recognise({ name: last })?.meaning !== undefined;
  let own = levels.length - Number(isSignal);
  while (own > 0 && PART.test(wordsOf(levels[own - 1]).join(""))) own--;
  const named = isObject && ["string", "number"].includes(typeof payload.vehicle) ? ` (${payload.vehicle})` : "";
  return {
    vehicle: levels.slice(0, own).join("/") + named,
    fields: isOneValue ? { [levels.slice(own).join("/")]: payload } : payload,
  };
}
