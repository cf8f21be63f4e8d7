import { AckPolicy, type ConsumerMessages, type JsMsg } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import type { Remark } from "../../drive/log.js";
import { reportOn } from "../../report/report.js";
import { totalsOf } from "../../trip/summary.js";
import { storedLog } from "../archive.js";
import type { RatedRecording, StoredRecording } from "../events.js";
import { EVENTS_STREAM, eventSubject, ID, vehicleIn } from "../names.js";
import type { FleetSettings } from "../settings.js";
import { contentOf, publishEvent, type Store } from "../store.js";

const CONSUMER = "rating";
const PATIENCE_MILLISECONDS = 60_000;

/** Rates trips as they end. All workers share the job. */
export async function startRating(store: Store, settings: FleetSettings, remark: Remark): Promise<ConsumerMessages> {
  await (await store.js.jetstreamManager()).consumers.add(EVENTS_STREAM, {
    durable_name: CONSUMER,
    filter_subject: eventSubject("ended", "*"),
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(PATIENCE_MILLISECONDS),
    max_deliver: 10,
  });
  const consumer = await store.js.consumers.get(EVENTS_STREAM, CONSUMER);
  const messages = await consumer.consume({ max_messages: 1, idle_heartbeat: 1000, expires: 5000 });
  const reportFault = (error: Error) => remark(`a trip could not be rated yet: ${error.message}`);
  const rateAll = async () => {
    for await (const message of messages) await rate(message, store, settings).catch(reportFault);
  };
  rateAll().catch(reportFault);
  return messages;
}

async function rate(message: JsMsg, store: Store, settings: FleetSettings): Promise<void> {
  const vehicle = vehicleIn(message.subject);
  const recording = contentOf<StoredRecording>(message);
  if (recording?.trip && ID.test(vehicle)) {
    const reports = await reportOn(storedLog(store, vehicle, recording), settings.of(vehicle).setup);
    const legs = reports.map(totalsOf);
    // With no seconds, the trip was empty, or has been deleted meanwhile.
    if (legs.some(({ seconds }) => seconds > 0))
      await publishEvent(store, "ratings", vehicle, recording.trip, {
        trip: recording.trip,
        legs,
      } satisfies RatedRecording);
  }
  message.ack();
}
