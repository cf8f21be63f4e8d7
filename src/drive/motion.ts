import type { Channel, ChannelWith, Signals } from "./channels.js";
import { CHANNEL_NAMES, CHANNELS } from "./channels.js";
import type { Tick } from "./clock.js";

/** These have cleaning of their own. Any other channel is plain: it is held to its range, and goes into Motion. */
const FILTERED = ["time", "speed", "throttle", "steering", "lateral", "longitudinal", "yaw", "heading"] as const;
export type PlainChannel = Exclude<Channel, (typeof FILTERED)[number] | ChannelWith<"isPosition">>;
export const PLAIN_CHANNELS = CHANNEL_NAMES.filter(
  (channel) => !FILTERED.some((own) => own === channel) && !CHANNELS[channel].isPosition,
) as PlainChannel[];

/** The channels by which bends can be watched, best first. */
export type BendSource = "yaw" | "lateral" | "steering" | "heading";

/** What the car is doing, from this sample and those before it. Whatever is not known is `undefined`. */
export interface Motion extends Partial<Record<PlainChannel, number>> {
  /** Seconds since the log's first row. */
  time: number;
  /** Seconds since the previous row; 0 after a gap. */
  elapsed: number;
  afterGap: boolean;
  /** How the row follows the one before it. The readings of one from the `past` or from far `ahead` are ignored. */
  order: Tick;
  /** The usual seconds between fresh readings of the speed; 0 until that is known. */
  refresh: number;
  /** The speed's readings are too far apart to show a hard stop. */
  isSparse: boolean;
  /** A channel that is logged but is not believed just now; "all" if the logger has frozen. */
  setAside: "speed" | "steering" | "yaw" | "all" | undefined;
  /** In km/h. Without it there is no data, and nothing is judged. */
  speed: number | undefined;
  /** Percent of the pedal's travel. */
  throttle: number | undefined;
  /** Degrees from straight ahead, in the sensor's own sign. */
  steering: number | undefined;
  /** Degrees a second; 0 where it is not known. */
  steeringRate: number;
  /** In m/s², positive to the left. */
  lateral: number | undefined;
  /** How fast the steering is raising that load, which it leads, in m/s³; below 0 as the wheel is unwound. 0 if unknown. */
  rise: number;
  bendSource: BendSource | undefined;
  /** Lateral acceleration by yaw rate or accelerometer, trusted or not, against which a car's steering is fitted. */
  measuredLateral: number | undefined;
  /** In m/s², positive forwards. */
  longitudinal: number | undefined;
  yaw: number | undefined;
  /** The latest of each, where the samples have any. */
  signals?: Signals;
}

/** False for a row that is sent again, or whose time is not believed. */
export const movesOn = ({ elapsed, afterGap }: Motion) => elapsed > 0 || afterGap;
