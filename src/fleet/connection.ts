import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { checkServerIdentity, type PeerCertificate } from "node:tls";
import { type ConnectionOptions, connect, credsAuthenticator, type NatsConnection } from "@nats-io/transport-node";
import { filter, from, type Observable, share } from "rxjs";
import { refusalOf } from "../node/files/file-error.js";
import { USER_FOLDER } from "../node/files/user-folder.js";
import { parseServer } from "../node/links/address.js";
import { passwordFor } from "../node/links/password.js";
import { digestOf } from "./names.js";

export interface Address {
  /** One URL, or a cluster's with commas between. The first may hold `USER:PASSWORD@` or `TOKEN@`. */
  nats: string;
  creds?: string;
  tlsCa?: string;
  tlsCert?: string;
  tlsKey?: string;
}

const read = (path: string) => readFile(path).catch(refusalOf(path));

/** Checks an address and its files, and gives what connects to it. A connection once made is remade for ever. */
export async function connectorFor(
  address: Address,
  more: ConnectionOptions = {},
): Promise<() => Promise<NatsConnection>> {
  const texts = address.nats.split(",").map((text) => (text.includes("://") ? text : `nats://${text}`));
  const urls = texts.map((text) =>
    parseServer(text, ["nats:", "tls:"], "a NATS address is nats://HOST:PORT or tls://HOST:PORT"),
  );
  const [user, written] = [urls[0].username, urls[0].password].map(decodeURIComponent);
  const pass = written || passwordFor("NATS");
  const [ca, cert, key] = await Promise.all(
    [address.tlsCa, address.tlsCert, address.tlsKey].map(async (path) => path && `${await read(path)}`),
  );
  const servers = urls.map(({ host }) => host);
  // The client would check a broker that is named by its IP address against "localhost".
  const isOurs = (_: string, certificate: PeerCertificate) => {
    const faults = urls.map(({ hostname }) => checkServerIdentity(hostname.replace(/[[\]]/g, ""), certificate));
    return faults.includes(undefined) ? undefined : faults[0];
  };
  const tls = { ca, cert, key, checkServerIdentity: isOurs };
  const options: ConnectionOptions = {
    servers,
    ...(user && pass ? { user, pass } : (user || pass) && { token: user || pass }),
    ...(address.creds && { authenticator: credsAuthenticator(await read(address.creds)) }),
    ...((ca || cert || urls.some(({ protocol }) => protocol === "tls:")) && { tls }),
    timeout: 5000,
    pingInterval: 3000,
    maxReconnectAttempts: -1,
    ignoreAuthErrorAbort: true,
    reconnectTimeWait: 500,
    // A stack trace for each request costs more than the request.
    noAsyncTraces: true,
    ...more,
  };
  return () =>
    connect(options).catch((error: Error) => {
      throw new Error(`${servers.join()}: ${error.message}`);
    });
}

export function statusOf(connection: NatsConnection, wanted: "disconnect" | "reconnect"): Observable<unknown> {
  return from(connection.status()).pipe(
    filter(({ type }) => type === wanted),
    share({ resetOnRefCountZero: false }),
  );
}

/** Where this machine keeps something of the fleet at an address. A new password does not change it. */
export function keptPath({ nats }: Address, name: string): string {
  return join(USER_FOLDER, "fleet", `${digestOf(nats.replace(/(:[^:/@,]*)?@/g, "@"))}-${name}`);
}
