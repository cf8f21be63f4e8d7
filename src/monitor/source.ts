import { finalize, mergeMap, type Observable } from "rxjs";
import { samplesOf } from "../classify/pipeline.js";
import { InputError } from "../drive/input-error.js";
import type { Sample } from "../drive/sample.js";
import type { TripFacts } from "../drive/trip.js";
import { STANDARD_INPUT } from "../ingest/bytes.js";
import { parseBrokerAddress, parseDongleAddress } from "../ingest/links/address.js";
import { Mailbox } from "../ingest/links/link.js";
import type { ParseOptions } from "../ingest/log-parser.js";
import { openLog } from "../ingest/open-log.js";

/** A live source. Only standard input ever ends. */
export interface Source {
  id: string;
  facts?: TripFacts;
  /** `pushed` are the messages that socket.io clients send. */
  samples(pushed: Observable<unknown>): Observable<Sample>;
}

export interface SourceOptions extends ParseOptions {
  baud?: number;
}

/** Checks the address, and loads the link that it needs. Nothing is connected until the samples are subscribed to. */
export async function openSource(address: string, options: SourceOptions): Promise<Source> {
  const { onRemark: remark = () => {}, baud } = options;
  if (address === STANDARD_INPUT) {
    const log = openLog(address, options);
    return { id: log.id, facts: log.facts, samples: () => samplesOf(log) };
  }
  if (address === "push") {
    const mailbox = new Mailbox(address, remark);
    return {
      id: address,
      samples: (pushed) =>
        pushed.pipe(
          mergeMap((message) => mailbox.open(message)),
          finalize(() => mailbox.close()),
        ),
    };
  }
  if (address.startsWith("elm327:")) {
    const dongle = parseDongleAddress(address);
    const { elm327Samples } = await import("../ingest/links/elm327/elm327.js");
    return { id: address, samples: () => elm327Samples(address, dongle, baud, remark) };
  }
  if (/^mqtts?:/.test(address)) {
    const broker = parseBrokerAddress(address, true);
    const { mqttSamples } = await import("../ingest/links/mqtt.js");
    return { id: broker.name, samples: () => mqttSamples(broker, remark) };
  }
  throw new InputError(
    "a live source is -, elm327:DEVICE, elm327://HOST:PORT, mqtt://HOST:PORT/TOPIC or push. For a file, use replay",
  );
}
