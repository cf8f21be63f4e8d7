import { map, type Observable } from "rxjs";
import { samplesOf } from "../../classify/pipeline.js";
import type { Sample } from "../../drive/channels.js";
import { InputError } from "../../drive/input-error.js";
import type { Log } from "../../drive/log.js";
import type { OpenPort } from "../../ingest/links/link.js";
import { samplesInMessages } from "../../ingest/links/messages.js";
import type { ParseOptions } from "../../ingest/log-parser.js";
import type { DashboardServer } from "../dashboard/server.js";
import { STANDARD_INPUT } from "../files/bytes.js";
import { openLog } from "../files/open-log.js";
import { parseBrokerAddress, parseDeviceAddress } from "./address.js";

/** A live source. Only standard input ever ends. */
export interface Link extends Pick<Log, "id" | "facts"> {
  samples(server: Pick<DashboardServer, "pushed" | "visits">): Observable<Sample>;
}

export interface LinkOptions extends ParseOptions {
  baud?: number;
}

/** Checks the address, and loads the link that it needs. Nothing is connected until the samples are subscribed to. */
export async function openLink(address: string, options: LinkOptions): Promise<Link> {
  const { onRemark: remark = () => {}, baud } = options;
  if (address === STANDARD_INPUT) {
    const log = openLog(address, options);
    return { id: log.id, facts: log.facts, samples: () => samplesOf(log) };
  }
  if (address === "push")
    return {
      id: address,
      samples: ({ pushed }) =>
        pushed.pipe(
          map((payload) => ({ topic: "", payload })),
          samplesInMessages(address, options),
        ),
    };
  if (address.startsWith("elm327:")) {
    const port = await portAt(address, "elm327", baud);
    const { elm327Samples } = await import("../../ingest/links/elm327/elm327.js");
    return { id: address, samples: ({ visits }) => elm327Samples(address, port, visits, remark) };
  }
  if (/^(nmea|gpsd):/.test(address)) {
    const port = await portAt(address, "nmea", baud);
    const { GPSD_GREETING, nmeaSamples } = await import("../../ingest/links/nmea.js");
    const greeting = address.startsWith("gpsd") ? GPSD_GREETING : undefined;
    return { id: address, samples: () => nmeaSamples(address, port, remark, greeting) };
  }
  if (/^mqtts?:/.test(address)) {
    const broker = parseBrokerAddress(address, true);
    const { mqttSamples } = await import("./mqtt.js");
    return { id: broker.name, samples: () => mqttSamples(broker, options) };
  }
  throw new InputError(
    "a live source is -, elm327:DEVICE, elm327://HOST:PORT, nmea:DEVICE, gpsd://HOST:PORT, mqtt://HOST:PORT/TOPIC or push. For a file, use replay",
  );
}

async function portAt(address: string, protocol: "elm327" | "nmea", baud: number | undefined): Promise<OpenPort> {
  const device = parseDeviceAddress(address);
  const { BAUD_RATES, devicePort } = await import("./ports.js");
  return devicePort(device, baud === undefined ? BAUD_RATES[protocol] : [baud]);
}
