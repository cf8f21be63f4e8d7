import { randomBytes, X509Certificate } from "node:crypto";
import { mkdir, readFile } from "node:fs/promises";
import { hostname, networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { createSecureContext } from "node:tls";
import { InputError } from "../../drive/input-error.js";
import { refusalOf } from "../files/file-error.js";
import { PRIVATE, replaceFile } from "../files/replace-file.js";

/** What a dashboard needs in order to be opened to a network. */
export interface Keys {
  token: string;
  /** The token holds only while this file has it. */
  tokenPath: string;
  cert: string;
  key: string;
}

/** Apple's devices refuse a certificate that lasts longer than 825 days. */
const CERTIFICATE_DAYS = 820;

/** This machine's addresses on its networks. */
export function lanAddresses(): string[] {
  const all = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  return all.filter(({ internal, family }) => !internal && family === "IPv4").map(({ address }) => address);
}

/** The keys kept in `folder`, made on first use, so that a bookmark works after a restart. `own` are the user's files. */
export async function loadKeys(folder: string, own?: { cert: string; key: string }): Promise<Keys> {
  const tokenPath = join(folder, "token");
  const token = await keptToken(tokenPath);
  if (own) return { token, tokenPath, ...(await readOwn(own)) };
  const pem = await kept(join(folder, "private.pem"), isCurrent, makeCertificate);
  // This part alone may be handed to a client that should trust the server.
  const cert = new X509Certificate(pem).toString().trim();
  await kept(
    join(folder, "certificate.pem"),
    (stored) => stored === cert,
    async () => cert,
  );
  return { token, tokenPath, cert, key: pem };
}

export async function keptToken(path: string): Promise<string> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 }).catch(refusalOf(dirname(path)));
  return kept(path, (text) => /^[\w-]{20,}$/.test(text), newToken);
}

/** Where none can be kept, as on a full disk, it holds for this run. */
export function loadLocalToken(folder: string): Promise<string> {
  return keptToken(join(folder, "local-token")).catch(newToken);
}

const newToken = async () => randomBytes(18).toString("base64url");

async function kept(path: string, isGood: (text: string) => boolean, make: () => Promise<string>): Promise<string> {
  const stored = (await readFile(path, "utf8").catch(() => "")).trim();
  if (isGood(stored)) return stored;
  const made = await make();
  await replaceFile(path, made, PRIVATE);
  return made;
}

function isCurrent(pem: string): boolean {
  try {
    return new X509Certificate(pem).validToDate.getTime() > Date.now();
  } catch {
    return false;
  }
}

async function makeCertificate(): Promise<string> {
  const { generate } = await import("selfsigned");
  const altNames = [
    ...["localhost", `${hostname()}.local`].map((value) => ({ type: 2 as const, value })),
    ...["127.0.0.1", ...lanAddresses()].map((ip) => ({ type: 7 as const, ip })),
  ];
  const made = await generate([{ name: "commonName", value: "modewatch" }], {
    notAfterDate: new Date(Date.now() + CERTIFICATE_DAYS * 86_400_000),
    algorithm: "sha256",
    extensions: [
      { name: "subjectAltName", altNames },
      { name: "extKeyUsage", serverAuth: true },
    ],
  });
  return `${made.cert}\n${made.private}`;
}

async function readOwn(paths: { cert: string; key: string }): Promise<{ cert: string; key: string }> {
  const read = (path: string) => readFile(path, "utf8").catch(refusalOf(path));
  const pair = { cert: await read(paths.cert), key: await read(paths.key) };
  try {
    createSecureContext(pair);
    new X509Certificate(pair.cert);
  } catch {
    throw new InputError(`${paths.cert} and ${paths.key} are not a certificate and its key, in PEM`);
  }
  return pair;
}
