import { AckPolicy, type ConsumerMessages, DeliverPolicy, type JsMsg } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import type { Remark } from "../../drive/log.js";
import type { StoredRecording } from "../events.js";
import { EVENTS_STREAM, eventSubject, ID, vehicleIn } from "../names.js";
import { rate } from "../rating.js";
import type { FleetSettings } from "../settings.js";
import { contentOf, type Store } from "../store.js";

const CONSUMER = "rating";
const PATIENCE_MILLISECONDS = 30_000;

/** Rates trips as they end. All workers share the job. */
export async function startRating(store: Store, settings: FleetSettings, remark: Remark): Promise<ConsumerMessages> {
  await keepConsumer(store);
  const consumer = await store.js.consumers.get(EVENTS_STREAM, CONSUMER);
  const messages = await consumer.consume({ max_messages: 1, idle_heartbeat: 1000, expires: 5000 });
  const reportFault = (error: Error) => remark(`a trip could not be rated yet: ${error.message}`);
  const rateOne = async (message: JsMsg) => {
    const [vehicle, recording] = [vehicleIn(message.subject), contentOf<StoredRecording>(message)];
    if (recording?.trip && ID.test(vehicle)) await rate(store, settings, vehicle, recording);
    message.ack();
  };
  const rateAll = async () => {
    for await (const message of messages) await rateOne(message).catch(reportFault);
  };
  rateAll().catch(reportFault);
  return messages;
}

/** After a power cut it may be ahead of its stream, and would pass over the next trips. */
async function keepConsumer({ manager: { consumers, streams } }: Store): Promise<void> {
  const info = await consumers.info(EVENTS_STREAM, CONSUMER).catch(unlessMissing);
  const { last_seq: last } = (await streams.info(EVENTS_STREAM)).state;
  if (info && info.delivered.stream_seq <= last) return;
  if (info) await consumers.delete(EVENTS_STREAM, CONSUMER);
  await consumers.add(EVENTS_STREAM, {
    durable_name: CONSUMER,
    filter_subject: eventSubject("ended", "*"),
    deliver_policy: DeliverPolicy.StartSequence,
    opt_start_seq: 1 + (info ? Math.min(last, info.ack_floor.stream_seq) : 0),
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(PATIENCE_MILLISECONDS),
    max_deliver: 10,
  });
}

const unlessMissing = (error: Error) => (error.name === "ConsumerNotFoundError" ? undefined : Promise.reject(error));
