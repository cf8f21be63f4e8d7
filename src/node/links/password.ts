import { readFileSync } from "node:fs";
import { explainPath } from "../files/file-error.js";

/** A broker's password from the environment, or from a file that it names. On the command line, `ps` would show it. */
export function passwordFor(broker: "MQTT" | "NATS"): string | undefined {
  const name = `MODEWATCH_${broker}_PASSWORD`;
  const path = process.env[`${name}_FILE`];
  try {
    return path ? readFileSync(path, "utf8").replace(/\r?\n$/, "") : process.env[name] || undefined;
  } catch (error) {
    throw explainPath(`${name}_FILE`, error);
  }
}
