// What each thread of a team does, the leader included.

import { cluster, type MethodOptions } from "../../cluster/methods.js";
import type { Algorithm } from "../../cluster/parameters.js";
import type { Points } from "../../cluster/points.js";
import { sweepK } from "../../cluster/validation/relative.js";
import { Dismissal, type Seat, Teammate } from "./teammate.js";

export const JOBS = { cluster, sweepK };

export interface Job {
  name: keyof typeof JOBS;
  points: Points;
  options: MethodOptions & { algorithm: Algorithm };
}

export interface Invitation extends Job {
  seat: Seat;
}

export function help(invitation: Invitation): void {
  try {
    takePart(invitation);
  } catch (error) {
    if (!(error instanceof Dismissal)) throw error;
  }
}

export function takePart({ name, points, options, seat }: Invitation) {
  const team = new Teammate(seat);
  try {
    // A job that waited in the pool may be over, and its work up to the first phase would keep the process alive.
    team.dismissIfLate();
    return JOBS[name](points, { ...options, team });
  } finally {
    team.leave();
  }
}
