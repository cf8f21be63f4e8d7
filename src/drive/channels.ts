export interface ChannelDefinition {
  /** Its name in the native log. */
  column: string;
  title: string;
  /** The unit of its readings everywhere past the reader. */
  unit: string;
  /** A reading outside this is a fault of the sensor. */
  range: readonly [low: number, high: number];
  /** Left is positive. Modes take it without its sign, as left and right are alike. */
  isSided?: true;
  /** It tells where the car is, and so stays on the user's device: no fleet, model or standalone page gets it. */
  isPosition?: true;
  /** Where modes can be made of it: a mode's least standard deviation, and the words for being off a mode. */
  feature?: { leastSpread: number; lower: string; higher: string };
}

const TABLE = {
  time: { column: "time_s", title: "time", unit: "s", range: [-Infinity, Infinity] },
  speed: {
    column: "speed_kmh",
    title: "speed",
    unit: "km/h",
    // Some cars log reversing as a negative speed.
    range: [-60, 450],
    feature: { leastSpread: 3, lower: "slower", higher: "faster" },
  },
  throttle: {
    column: "throttle_pct",
    title: "throttle",
    unit: "%",
    // Scaled bytes overshoot a little at both ends.
    range: [-1, 102],
    feature: { leastSpread: 5, lower: "less throttle", higher: "more throttle" },
  },
  steering: {
    column: "steering_deg",
    title: "steering",
    unit: "°",
    range: [-1080, 1080],
    isSided: true,
    feature: { leastSpread: 5, lower: "less steering", higher: "more steering" },
  },
  lateral: {
    column: "lateral_acceleration_mps2",
    title: "lateral",
    unit: "m/s²",
    range: [-30, 30],
    isSided: true,
    feature: { leastSpread: 0.3, lower: "straighter", higher: "harder cornering" },
  },
  longitudinal: {
    column: "longitudinal_acceleration_mps2",
    title: "longitudinal",
    unit: "m/s²",
    range: [-30, 30],
    feature: { leastSpread: 0.3, lower: "harder braking", higher: "harder acceleration" },
  },
  yaw: {
    column: "yaw_rate_dps",
    title: "yaw rate",
    unit: "°/s",
    range: [-150, 150],
    isSided: true,
    feature: { leastSpread: 1, lower: "straighter", higher: "sharper turning" },
  },
  heading: { column: "heading_deg", title: "heading", unit: "°", range: [-180, 360] },
  rpm: {
    column: "engine_rpm",
    title: "engine",
    unit: "rpm",
    range: [0, 16_000],
    feature: { leastSpread: 100, lower: "lower revs", higher: "higher revs" },
  },
  fuel: {
    column: "fuel_rate_lph",
    title: "fuel",
    unit: "L/h",
    range: [0, 200],
    feature: { leastSpread: 0.3, lower: "less fuel", higher: "more fuel" },
  },
  airflow: {
    column: "air_flow_gps",
    title: "air flow",
    unit: "g/s",
    range: [0, 650],
    feature: { leastSpread: 1, lower: "less load", higher: "more load" },
  },
  latitude: { column: "latitude_deg", title: "latitude", unit: "°", range: [-90, 90], isPosition: true },
  longitude: { column: "longitude_deg", title: "longitude", unit: "°", range: [-180, 180], isPosition: true },
  odometer: { column: "odometer_km", title: "odometer", unit: "km", range: [0, 1e7], isPosition: true },
  // Of an electric car's battery, and positive while that gives.
  power: {
    column: "battery_power_kw",
    title: "battery power",
    unit: "kW",
    range: [-1000, 1500],
    feature: { leastSpread: 2, lower: "less power", higher: "more power" },
  },
} as const satisfies Record<string, ChannelDefinition>;

export type Channel = keyof typeof TABLE;
export type SensorChannel = Exclude<Channel, "time">;
export type Unit = (typeof TABLE)[Channel]["unit"];
export type ChannelWith<Field extends keyof ChannelDefinition> = {
  [Name in Channel]: Field extends keyof (typeof TABLE)[Name] ? Name : never;
}[Channel];

/** All that a log can hold, in the order of a recording's columns. A new channel goes at the end. */
export const CHANNELS: typeof TABLE & Record<Channel, ChannelDefinition> = TABLE;
export const CHANNEL_NAMES = Object.keys(CHANNELS) as Channel[];

/** One row of a log, as logged, in the units of `CHANNELS`. An absent reading is `undefined`, never 0. */
export type Sample = { time: number; signals?: Signals } & { [Name in SensorChannel]?: number };

/** Readings that are no channel, but that a model is made of: by the names that it has for them, and as logged. */
export type Signals = Record<string, number | undefined>;

const BLANK = Object.fromEntries(CHANNEL_NAMES.map((channel) => [channel, undefined]));

/** A sample to be filled. It has every key, so that the engine sees one shape. */
export function blankSample(): Sample {
  return { ...BLANK } as unknown as Sample;
}

/** Numeric arrays mark a missing value with NaN; everything else uses `undefined`. */
export function present(value: number): number | undefined {
  return Number.isNaN(value) ? undefined : value;
}
