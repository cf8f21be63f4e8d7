import type { Channel } from "../../drive/channels.js";
import { CHANNEL_NAMES, CHANNELS } from "../../drive/channels.js";
import type { PhoneAxis } from "./axes.js";
import type { PowerFactor } from "./battery.js";
import type { Recognition, Source } from "./recognise.js";

/** A source that could serve a channel or a model's signal, and what it has read so far, in the channel's native unit. */
export class Candidate {
  /** Its channel's; -1 if it serves only as a signal. */
  readonly slot: number;
  /** The model's name for it, if it is asked for as a signal. */
  signal: string | undefined;
  /** If it is one of a phone's raw axes. */
  axis: PhoneAxis | undefined;
  /** If it is half of the battery's power. The amps serve that channel, with the latest volts as their factor. */
  powerFactor: PowerFactor | undefined;
  /** A position rides on the other channels' rows: it makes none once there is a speed, and a bad one costs none. */
  readonly isPosition: boolean;
  /** Apps log a PID that the car lacks as 0 throughout, so a source must show life to beat one that has. */
  alive = false;
  samples = 0;
  min = Infinity;
  max = -Infinity;
  latest = Number.NaN;
  /** Of a speed whose unit is not stated. Until that is settled, its readings are as logged. */
  needsUnit: boolean;
  /** Of a steering angle or a heading whose unit is not stated. It is left out until its size shows degrees. */
  mayBeRadians: boolean;

  constructor(
    readonly source: Source,
    readonly recognition: Omit<Recognition, "channel"> & { channel?: Channel },
    public factor: number,
    readonly mapped: boolean,
  ) {
    const { channel } = recognition;
    this.slot = channel ? CHANNEL_NAMES.indexOf(channel) : -1;
    this.needsUnit = channel === "speed" && recognition.unit === undefined;
    this.mayBeRadians = (channel === "steering" || channel === "heading") && recognition.unit === undefined;
    this.isPosition = channel !== undefined && CHANNELS[channel].isPosition === true;
  }
}
