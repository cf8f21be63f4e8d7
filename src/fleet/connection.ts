import { readFile } from "node:fs/promises";
import { type ConnectionOptions, connect, credsAuthenticator, type NatsConnection } from "@nats-io/transport-node";
import { explainPath, InputError } from "../drive/input-error.js";

export interface Address {
  /** One URL, or a cluster's with commas between. The first may hold `USER:PASSWORD@` or `TOKEN@`. */
  nats: string;
  creds?: string;
  tlsCa?: string;
  tlsCert?: string;
  tlsKey?: string;
}

const read = (path: string) => readFile(path).catch((error) => Promise.reject(explainPath(path, error)));

/** Checks an address and its files, and gives what connects to it. A connection once made is remade for ever. */
export async function dialerFor(
  address: Address,
  more: ConnectionOptions = {},
): Promise<() => Promise<NatsConnection>> {
  const texts = address.nats.split(",").map((text) => (text.includes("://") ? text : `nats://${text}`));
  if (!texts.every((text) => /^(nats|tls):\/\/./.test(text) && URL.canParse(text)))
    throw new InputError("a NATS address is nats://HOST:PORT or tls://HOST:PORT");
  const urls = texts.map((text) => new URL(text));
  const [user, pass] = [urls[0].username, urls[0].password].map(decodeURIComponent);
  const [ca, cert, key] = await Promise.all(
    [address.tlsCa, address.tlsCert, address.tlsKey].map(async (path) => path && `${await read(path)}`),
  );
  const servers = urls.map(({ host }) => host);
  const options: ConnectionOptions = {
    servers,
    ...(pass ? { user, pass } : user && { token: user }),
    ...(address.creds && { authenticator: credsAuthenticator(await read(address.creds)) }),
    ...((ca || cert || urls.some(({ protocol }) => protocol === "tls:")) && { tls: { ca, cert, key } }),
    timeout: 5000,
    pingInterval: 3000,
    maxReconnectAttempts: -1,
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
