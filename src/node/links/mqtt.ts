import mqtt from "mqtt";
import { Observable } from "rxjs";
import type { Sample } from "../../drive/channels.js";
import type { Remark } from "../../drive/log.js";
import { retryForever } from "../../ingest/links/link.js";
import { type Message, samplesInMessages } from "../../ingest/links/messages.js";
import type { ParseOptions } from "../../ingest/log-parser.js";
import type { BrokerAddress } from "./address.js";

/** A ping must be answered within half of this many seconds, and a mobile link can stall for a few. */
const KEEPALIVE_SECONDS = 15;
const CONNECTING_MILLISECONDS = 5000;

export function mqttSamples({ url, password, topic, name }: BrokerAddress, options: ParseOptions): Observable<Sample> {
  const { onRemark: remark = () => {} } = options;
  return new Observable<Message>((subscriber) => {
    const client = mqtt.connect(url, {
      password,
      reconnectPeriod: 0,
      keepalive: KEEPALIVE_SECONDS,
      connectTimeout: CONNECTING_MILLISECONDS,
    });
    client.on("connect", () =>
      client.subscribe(topic, { qos: 1 }, (error) => (error ? subscriber.error(error) : remark(`${name}: listening`))),
    );
    client.on("message", (from, payload, { retain }) => {
      // A retained message is from some earlier time.
      if (!retain) subscriber.next({ topic: from, payload });
    });
    client.on("error", (error) => subscriber.error(error));
    client.on("close", () => subscriber.error(new Error("the broker has closed the connection")));
    return () => client.end(true);
  }).pipe(retryForever(name, remark), samplesInMessages(name, options));
}

/** While the broker is away, this many messages wait for it. */
const MOST_WAITING = 10_000;
const CLOSING_MILLISECONDS = 3000;

export interface Publisher {
  publish(message: object): void;
  /** Waits a little for what has not been delivered. */
  close(): Promise<void>;
}

export function mqttPublisher({ url, password, topic, name }: BrokerAddress, remark: Remark): Publisher {
  const client = mqtt.connect(url, {
    password,
    keepalive: KEEPALIVE_SECONDS,
    connectTimeout: CONNECTING_MILLISECONDS,
    reconnectOnConnackError: true,
  });
  const waiting = new Set<Promise<unknown>>();
  let lost = 0;
  let isDown = false;
  client.on("connect", () => {
    isDown = false;
  });
  client.on("error", (error) => {
    if (!isDown) remark(`${name}: ${error.message}; alerts wait for the broker`);
    isDown = true;
  });

  return {
    publish(message) {
      if (waiting.size >= MOST_WAITING) {
        lost++;
        return;
      }
      const delivery: Promise<unknown> = client
        .publishAsync(topic, JSON.stringify(message), { qos: 1 })
        .catch(() => lost++)
        .finally(() => waiting.delete(delivery));
      waiting.add(delivery);
    },
    async close() {
      await Promise.race([
        Promise.all(waiting),
        new Promise((resolve) => setTimeout(resolve, CLOSING_MILLISECONDS).unref()),
      ]);
      if (lost + waiting.size > 0) remark(`${name}: ${lost + waiting.size} alert messages were not delivered`);
      client.end(true);
    },
  };
}
