import { cp, readdir } from "node:fs/promises";
import type { Command } from "commander";
import { firstValueFrom } from "rxjs";
import { InputError } from "../../drive/input-error.js";
import { refusalOf } from "../../node/files/file-error.js";
import { remark } from "../output.js";
import { pagesFolder } from "../package-paths.js";
import type { ServingFlags } from "../serving.js";
import { announce, stopSignals, webOptionsFrom, withServingFlags } from "../serving.js";

const EXAMPLES = `
A phone gives its sensors only to a page on HTTPS, and installs it only if the certificate is trusted.

Examples:
  modewatch app -o site     then put that folder on any static host
  modewatch app --lan       to try it on a phone nearby`;

export function addApp(program: Command): void {
  withServingFlags(program.command("app"))
    .description("serve the phone app until Ctrl-C, or write it as static files")
    .option("-o, --output <folder>", "write it there; it works under any path")
    .addHelpText("after", EXAMPLES)
    .action((flags: ServingFlags & { output?: string }) =>
      flags.output === undefined ? serve(flags) : write(flags.output),
    );
}

async function serve(flags: ServingFlags): Promise<void> {
  const stopped = firstValueFrom(stopSignals());
  const { startWebServer } = await import("../../node/web/web-server.js");
  // Under a path of its own, its service worker cannot answer for a dashboard that later has the same port.
  const { server, url } = await startWebServer(
    { ...(await webOptionsFrom(flags, "")), mayCallOut: true },
    {
      "GET /": (_, response) => response.writeHead(302, { Location: "phone/" }).end(),
    },
  );
  await announce("App", url.replace(/\/(?=\?|$)/, "/phone/"), flags);
  await stopped;
  server.close().closeAllConnections();
}

async function write(folder: string): Promise<void> {
  const [ours, there] = [await readdir(pagesFolder("phone")), await readdir(folder).catch((): string[] => [])];
  const taken = there.includes("modewatch.webmanifest") ? undefined : ours.find((name) => there.includes(name));
  if (taken)
    throw new InputError(`${folder}: it has another site's ${taken}, which will not be replaced. Name another folder`);
  await cp(pagesFolder("phone"), folder, { recursive: true }).catch(refusalOf(folder));
  remark(`Wrote the app to ${folder}`);
}
