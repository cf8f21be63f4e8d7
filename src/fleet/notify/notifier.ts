import { setTimeout as sleep } from "node:timers/promises";
import type { JsMsg } from "@nats-io/jetstream";
import pLimit from "p-limit";
import type { Remark } from "../../drive/log.js";
import { speedIn, type Units } from "../../drive/units.js";
import { whenAt } from "../../report/wording.js";
import { silenceOf } from "../board/board.js";
import { liveBoard } from "../board/feed.js";
import type { FleetAlert, Sighting } from "../events.js";
import { digestOf, EVENTS_STREAM, kindIn } from "../names.js";
import { follow, lastKept, type Place } from "../reading.js";
import { contentOf, faultReporter, type Store } from "../store.js";
import { type Notification, Webhook } from "./webhook.js";

export interface NotifyOptions extends Units {
  webhook: string;
  mostAMinute: number;
  /** In seconds. */
  silentAfter: number;
}

/** In km/h. A device that falls silent below it has been switched off with its car. */
const MOVING = 10;
const REVIEW_MILLISECONDS = 1000;
const BACKLOG_MILLISECONDS = 600_000;

/** What a restart goes on from. `lastSilence` is when the latest one that was told of began. */
interface Progress {
  place: Place;
  lastSilence: number;
  held?: Webhook["held"];
}

/** Tells a webhook of unsafe alerts and of vehicles gone silent. After a restart it goes on from where it was. */
export async function notify(store: Store, options: NotifyOptions, remark: Remark, stop: AbortSignal): Promise<void> {
  const { states, manager, connection } = store;
  const webhook = new Webhook(options.webhook, options.mostAMinute, remark, stop);
  const [board, inTurn, onFault] = [await liveBoard(store), pLimit(1), faultReporter(remark)];
  const key = `notified.${digestOf(options.webhook)}`;
  const stored = await states.get(key);
  const { last_seq: sequence } = (await manager.streams.info(EVENTS_STREAM)).state;
  const kept = (stored && contentOf<Progress>(stored)) ?? {
    place: { sequence, time: Date.now() },
    lastSilence: Date.now(),
  };
  let { place, lastSilence } = kept;
  webhook.held = kept.held ?? webhook.held;
  let saved = "";
  const save = async () => {
    const text = JSON.stringify({ place, lastSilence, held: webhook.held } satisfies Progress);
    if (text !== saved) await states.put(key, text);
    saved = text;
  };
  await save();

  const hear = async (message: JsMsg) => {
    const alert = kindIn(message.subject) === "alerts" ? contentOf<FleetAlert>(message) : undefined;
    if (alert?.level === "unsafe" && alert.clearedAt === null)
      await inTurn(() =>
        webhook.send(ofAlert(alert, options), Date.now() - Date.parse(alert.time ?? "") > BACKLOG_MILLISECONDS),
      );
    place = { sequence: message.seq, time: message.time.getTime() };
  };
  void follow(
    store,
    EVENTS_STREAM,
    { start: async () => 1 + (await lastKept(store, EVENTS_STREAM, place)), hear },
    onFault,
  );

  // While nothing is heard of any vehicle, none can be called silent.
  let deafUntil = Date.now();
  const told = new Map<string, number>();
  const review = async () => {
    const now = Date.now();
    if (!board.hasWorker(now)) deafUntil = now;
    await connection.rtt();
    for (const sighting of now - deafUntil > 1000 * options.silentAfter ? board.sightings.values() : []) {
      const { vehicle, heardAt, speed = 0 } = sighting;
      const isLost = speed >= MOVING && silenceOf(sighting, now) >= 1000 * options.silentAfter;
      if (!isLost || heardAt <= kept.lastSilence || told.get(vehicle) === heardAt) continue;
      told.set(vehicle, heardAt);
      await inTurn(() => webhook.send(ofSilence(sighting, options)));
      lastSilence = Math.max(lastSilence, heardAt);
    }
    await inTurn(() => webhook.tellOfHeld());
    await save();
  };
  remark("Sending notifications");
  while (!stop.aborted) {
    await review().catch((error) => stop.aborted || onFault(error));
    await sleep(REVIEW_MILLISECONDS, undefined, { signal: stop }).catch(() => {});
  }
  await save().catch(() => {});
}

const nameOf = ({ vehicle, driver }: Pick<Sighting, "vehicle" | "driver">) =>
  driver ? `${driver} in ${vehicle}` : vehicle;

/** It goes by the time, which a new judgement of a tracker's trip does not move. No position is told. */
function ofAlert(alert: FleetAlert, { units }: Units): Notification {
  const { vehicle, driver, trip, kind, speed, time = new Date().toISOString() } = alert;
  const message = `${nameOf(alert)}: unsafe ${kind} at ${speedIn(speed, units)}, ${whenAt(time, true)}`;
  return { id: `${vehicle} ${kind} ${time}`, type: "unsafe", message, ...{ vehicle, driver, trip, kind, speed, time } };
}

function ofSilence(sighting: Sighting, { units }: Units): Notification {
  const { vehicle, driver, heardAt, speed = 0 } = sighting;
  const time = new Date(heardAt).toISOString();
  const message = `${nameOf(sighting)} has been silent since ${whenAt(time, true)}, when it was doing ${speedIn(speed, units)}`;
  return { id: `${vehicle} silent ${time}`, type: "silent", message, ...{ vehicle, driver, speed, time } };
}
