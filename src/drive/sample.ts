/** Each channel's name in the native log, which also states its unit. */
export const COLUMNS = {
  time: "time_s",
  speed: "speed_kmh",
  throttle: "throttle_pct",
  steering: "steering_deg",
  lateral: "lateral_acceleration_mps2",
  longitudinal: "longitudinal_acceleration_mps2",
  yaw: "yaw_rate_dps",
  heading: "heading_deg",
  rpm: "engine_rpm",
  fuel: "fuel_rate_lph",
  airflow: "air_flow_gps",
} as const;

export type Channel = keyof typeof COLUMNS;
export type SensorChannel = Exclude<Channel, "time">;
export const CHANNELS = Object.keys(COLUMNS) as Channel[];

/**
 * One row of a log, as logged, in the units of `COLUMNS`. An absent reading is `undefined`, never 0.
 * Steering, lateral acceleration and yaw are positive to the left; heading runs clockwise from north.
 */
export type Sample = { time: number } & { [Name in SensorChannel]?: number };

/** Makes a sample from readings in the order of `CHANNELS`, with NaN for an absent one. */
export function sampleOf(readings: Float64Array): Sample {
  // Every sample gets every key, so that the engine sees one shape.
  return {
    time: readings[0],
    speed: present(readings[1]),
    throttle: present(readings[2]),
    steering: present(readings[3]),
    lateral: present(readings[4]),
    longitudinal: present(readings[5]),
    yaw: present(readings[6]),
    heading: present(readings[7]),
    rpm: present(readings[8]),
    fuel: present(readings[9]),
    airflow: present(readings[10]),
  };
}

/** Numeric arrays mark a missing value with NaN; everything else uses `undefined`. */
export function present(value: number): number | undefined {
  return Number.isNaN(value) ? undefined : value;
}
