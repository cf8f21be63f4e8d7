import type { OperatorFunction } from "rxjs";
import { defer, filter, finalize, mergeMap } from "rxjs";
import type { Sample } from "../../drive/channels.js";
import { FormatError } from "../format-error.js";
import { isFields } from "../formats/json-fields.js";
import type { ParseOptions } from "../log-parser.js";
import { MessageReader } from "./message-reader.js";

const LARGEST_MESSAGE = 2 ** 20;

/** From a broker, or with an empty topic from a socket. The payload is bytes, text, or what JSON makes of them. */
export interface Message {
  topic: string;
  payload: unknown;
}

/** Takes the samples out of messages. One that is malformed is counted and skipped. */
export function samplesInMessages(name: string, options: ParseOptions): OperatorFunction<Message, Sample> {
  const remark = (text: string) => options.onRemark?.(`${name}: ${text}`);
  return (messages) =>
    defer(() => {
      const reader = new MessageReader(options, remark);
      let skipped = 0;
      const read = (topic: string, one: unknown) => {
        const isValue = topic !== "" && (typeof one === "number" || typeof one === "string");
        try {
          return isFields(one) || isValue ? reader.read(topic, one) : "not a JSON object";
        } catch (error) {
          if (error instanceof FormatError) return error.message;
          throw error;
        }
      };
      return messages.pipe(
        mergeMap(({ topic, payload }) => [decode(payload)].flat().map((one) => read(topic, one))),
        filter((result): result is Sample => {
          if (typeof result === "string" && skipped++ === 0) remark(`skipped a malformed message: ${result}`);
          return typeof result === "object";
        }),
        finalize(() => skipped > 1 && remark(`skipped ${skipped} malformed messages in all`)),
      );
    });
}

/** Text that does not begin as JSON is a bare value. */
function decode(payload: unknown): unknown {
  if (typeof payload !== "string" && !(payload instanceof Uint8Array)) return payload;
  if (payload.length > LARGEST_MESSAGE) return undefined;
  const text = typeof payload === "string" ? payload : new TextDecoder().decode(payload);
  try {
    return /^\s*[[{"]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return undefined;
  }
}
