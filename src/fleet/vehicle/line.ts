import { jetstream } from "@nats-io/jetstream";
import type { NatsConnection } from "@nats-io/transport-node";
import { Subject } from "rxjs";
import type { Batch } from "../batch.js";
import { statusOf } from "../connection.js";
import {
  BUCKETS,
  bucketStream,
  FLEET_KEY,
  keySubject,
  SHAPE_KEY,
  samplesSubject,
  USUAL_PARTITIONS,
  vehicleKey,
} from "../names.js";
import { provision, REQUEST_MILLISECONDS } from "../provision.js";

/** A large batch takes a while over a weak mobile link. */
const SENDING_MILLISECONDS = 8000;

/** A vehicle's line to the broker. It needs the right to publish as itself, and does without any other. */
export class Line {
  /** Each time that the fleet's settings may have changed. */
  readonly news = new Subject<void>();
  private connecting: Promise<NatsConnection> | undefined;
  private partitions: number | undefined;
  private isClosed = false;

  constructor(
    private readonly connect: () => Promise<NatsConnection>,
    readonly vehicle: string,
  ) {}

  /** A key of the models' bucket; undefined if there is none. */
  async read(key: string): Promise<{ text: string; storedAt: string } | undefined> {
    const subject = `$JS.API.DIRECT.GET.${bucketStream(BUCKETS.models)}.${keySubject(BUCKETS.models, key)}`;
    const answer = await (await this.open()).request(subject, "", { timeout: REQUEST_MILLISECONDS });
    const { headers } = answer;
    return headers?.code || headers?.get("KV-Operation")
      ? undefined
      : { text: answer.string(), storedAt: headers?.get("Nats-Time-Stamp") ?? "" };
  }

  /** Unless the vehicle's last stored batch is the `expected` one, nothing is stored, and `last` says which it is. */
  async send(batch: Batch, expected: number | undefined): Promise<{ stored: number } | { last: number }> {
    const connection = await this.open();
    const publish = async () => {
      this.partitions ??= await this.read(SHAPE_KEY).then(
        (shape) => shape && JSON.parse(shape.text).partitions,
        () => undefined,
      );
      this.partitions ??= USUAL_PARTITIONS;
      const options = { timeout: SENDING_MILLISECONDS, expect: { lastSubjectSequence: expected } };
      return jetstream(connection)
        .publish(samplesSubject(this.vehicle, this.partitions), JSON.stringify(batch), options)
        .then(
          ({ seq }) => ({ stored: seq }),
          (error: Error) => {
            const last = /wrong last sequence: (\d+)/.exec(error.message)?.[1];
            if (last) return { last: Number(last) };
            this.partitions = undefined;
            throw error;
          },
        );
    };
    // On a new broker the streams may be missing, and a vehicle may have the right to make them.
    return publish().catch((error) => provision(connection).then(publish, () => Promise.reject(error)));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.news.complete();
    // One that is still being made closes itself.
    await Promise.race([this.connecting, undefined]).then(
      (connection) => connection?.close(),
      () => {},
    );
  }

  private open(): Promise<NatsConnection> {
    const forget = () => {
      this.connecting = undefined;
    };
    this.connecting ??= this.connect().then(
      async (connection) => {
        if (this.isClosed) await connection.close();
        else this.listen(connection);
        void connection.closed().then(forget);
        return connection;
      },
      (error) => {
        forget();
        throw error;
      },
    );
    return this.connecting;
  }

  private listen(connection: NatsConnection): void {
    // A change is heard as it is sent, a moment before it is stored.
    const tell = () => setTimeout(() => this.news.next(), 300).unref();
    for (const key of [FLEET_KEY, vehicleKey(this.vehicle)])
      connection.subscribe(keySubject(BUCKETS.models, key), { callback: (error) => void (error ?? tell()) });
    statusOf(connection, "reconnect").subscribe(tell);
    tell();
  }
}
