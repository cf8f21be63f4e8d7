// What the fleet's server tells its page, besides the logbook.

import type { Units } from "../../drive/units.js";
import type { FleetAlert } from "../events.js";
import type { Placing } from "../placing.js";
import type { BoardView } from "./board.js";

export interface Live extends BoardView, Units {
  alerts: (FleetAlert & { id: string; time: string; excused: boolean })[];
  /** How many stored events the index has yet to read. */
  behind: number;
}

export interface Coaching {
  /** Those most in need first. */
  placings: Placing[];
  unscored: Placing[];
  counts: { placings: number; unscored: number };
}
