import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { InputError } from "../../drive/input-error.js";
import { Series } from "../../drive/series.js";
import { upTo } from "../../ingest/bytes.js";
import type { Logbook } from "../../trip/logbook.js";
import { LOGBOOK_ARGUMENTS } from "./schemas.js";

/** Calls a method of the logbook for a page. */
export async function callLogbook(logbook: Logbook, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const call = Object(await json(upTo(1, "the request", request)).catch(() => undefined));
  const method = (Object.keys(LOGBOOK_ARGUMENTS) as (keyof Logbook)[]).find((name) => name === call.method);
  const args = method && LOGBOOK_ARGUMENTS[method].safeParse(call.args).data;
  if (!method || !args) throw new InputError("that is no valid call of the logbook");
  const result = await Reflect.apply(logbook[method], logbook, args);
  if (result instanceof Series)
    response.setHeader("Content-Type", "application/octet-stream").end(Buffer.concat(result.encode()));
  else response.setHeader("Content-Type", "application/json").end(JSON.stringify(result ?? null));
}
