import { InputError } from "../../drive/input-error.js";
import { passwordFor } from "./password.js";

export interface BrokerAddress {
  /** With any user and password. */
  url: string;
  /** For a user who has none there. */
  password: string | undefined;
  topic: string;
  /** Without them, for messages. */
  name: string;
}

/** Reads `PROTOCOL://[USER:PASSWORD@]HOST[:PORT]`. A refusal gives the `form`, and never the text, which may be secret. */
export function parseServer(text: string, protocols: readonly string[], form: string): URL {
  try {
    const url = new URL(text);
    decodeURIComponent(url.username + url.password);
    if (protocols.includes(url.protocol) && /^\w+:\/\/[^/#?]*[^/#?:]\/?$/.test(text)) return url;
  } catch {}
  throw new InputError(`${form}. In a password, write % / # ? and , as %25 %2F %23 %3F and %2C`);
}

/** Reads `mqtt://[USER:PASSWORD@]HOST[:PORT]/TOPIC`. A topic's "#" is its own, and no URL's fragment. */
export function parseBrokerAddress(text: string, mayHaveWildcards: boolean): BrokerAddress {
  const [, url = "", topic = ""] = /^(mqtts?:\/\/[^/]+)\/(.+)$/.exec(text) ?? [];
  const { protocol, host, username, password } = parseServer(
    url,
    ["mqtt:", "mqtts:"],
    "a broker's address is mqtt://HOST:PORT/TOPIC",
  );
  const name = `${protocol}//${host}/${topic}`;
  const levels = topic.split("/");
  const isValid = levels.every(
    (level, at) =>
      !/[#+]/.test(level) || (mayHaveWildcards && (level === "+" || (level === "#" && at === levels.length - 1))),
  );
  if (!isValid) throw new InputError(`${name}: this topic cannot have a wildcard there`);
  return { url, topic, name, password: username && !password ? passwordFor("MQTT") : undefined };
}

export type DeviceAddress = { host: string; port: number } | { device: string };

/** Reads `PROTOCOL://HOST:PORT` or `PROTOCOL:DEVICE`. */
export function parseDeviceAddress(text: string): DeviceAddress {
  const [protocol] = text.split(":");
  const device = /^\w+:(?:\/\/(?=\/))?((?!\/\/).+)$/.exec(text)?.[1];
  if (device && protocol !== "gpsd") return { device };
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.hostname && url.port) return { host: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port) };
  const other = protocol === "gpsd" ? ", where the port is usually 2947" : ` or ${protocol}:DEVICE`;
  throw new InputError(`${text}: the address is ${protocol}://HOST:PORT${other}`);
}
