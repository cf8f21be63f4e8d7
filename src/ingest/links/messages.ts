import type { OperatorFunction } from "rxjs";
import { filter, finalize, mergeMap, pipe } from "rxjs";
import type { Sample } from "../../drive/channels.js";
import type { Remark } from "../../drive/log.js";
import { sampleFromMessage } from "../formats/json-lines.js";

const LARGEST_MESSAGE = 2 ** 20;

/**
 * Takes the samples out of messages from a broker or a socket. A message is one sample or a list of them, as an object
 * or as JSON text. A malformed one is counted and skipped.
 */
export function samplesInMessages(
  name: string,
  remark: Remark,
  signals?: readonly string[],
): OperatorFunction<unknown, Sample> {
  let skipped = 0;
  return pipe(
    mergeMap((message) => [decode(message)].flat().map((one) => sampleFromMessage(one, signals))),
    filter((result): result is Sample => {
      if (typeof result === "string" && skipped++ === 0) remark(`${name}: skipped a malformed message: ${result}`);
      return typeof result !== "string";
    }),
    finalize(() => skipped > 1 && remark(`${name}: skipped ${skipped} malformed messages in all`)),
  );
}

function decode(message: unknown): unknown {
  if (typeof message !== "string" && !(message instanceof Uint8Array)) return message;
  if (message.length > LARGEST_MESSAGE) return undefined;
  try {
    return JSON.parse(typeof message === "string" ? message : new TextDecoder().decode(message));
  } catch {
    return undefined;
  }
}
