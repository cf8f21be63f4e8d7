import { createHash, timingSafeEqual, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { hostname } from "node:os";
import { type Keys, lanAddresses } from "./keys.js";
import { isFromOwnUser } from "./local-user.js";

/** A browser lets no plain page replace a secure cookie of the same name. */
const COOKIES = { lan: "modewatch-token", local: "modewatch-local-token" };
const digest = (text: string) => createHash("sha256").update(text).digest();

function offers({ url = "", headers: { cookie = "" } }: IncomingMessage, cookieName: string, token: string): boolean {
  const offered = /[?&]token=([^&]*)/.exec(url) ?? new RegExp(`(?:^|; )${cookieName}=([^;]*)`).exec(cookie);
  return timingSafeEqual(digest(offered?.[1] ?? ""), digest(token));
}

/**
 * Decides who may use a server. With `keys`, that is whoever has their token. With a `localToken`, it is this account,
 * and whoever has that token. With neither, it is anyone on this machine.
 */
export class Access {
  private readonly certificate: X509Certificate | undefined;
  private readonly ownSockets = new WeakSet<Socket>();

  constructor(
    private readonly keys: Keys | undefined,
    private readonly localToken?: string,
  ) {
    this.certificate = keys && new X509Certificate(keys.cert);
  }

  admits(request: IncomingMessage): boolean {
    if (!this.isFromOwnSite(request)) return false;
    if (this.keys) return !this.isRevoked && offers(request, COOKIES.lan, this.keys.token);
    if (this.localToken === undefined || offers(request, COOKIES.local, this.localToken)) return true;
    const { socket } = request;
    if (!this.ownSockets.has(socket) && isFromOwnUser(socket)) this.ownSockets.add(socket);
    return this.ownSockets.has(socket);
  }

  /** Any program on this machine may send samples, since that shows it nothing. */
  admitsSender(request: IncomingMessage): boolean {
    return !this.keys && this.isFromOwnSite(request);
  }

  /** The user revokes the token by deleting its file. */
  get isRevoked(): boolean {
    try {
      return this.keys !== undefined && readFileSync(this.keys.tokenPath, "utf8").trim() !== this.keys.token;
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === "ENOENT";
    }
  }

  /** Lets a page that was opened with the token load its own parts. */
  cookieFor(request: IncomingMessage): string | undefined {
    const { keys, localToken } = this;
    if (keys) return `${COOKIES.lan}=${keys.token}; Path=/; Secure; HttpOnly; SameSite=Strict`;
    // A cookie goes to every port, so a browser that needs none gets none.
    const hasToken = localToken !== undefined && offers(request, COOKIES.local, localToken);
    return hasToken ? `${COOKIES.local}=${localToken}; Path=/; HttpOnly; SameSite=Strict` : undefined;
  }

  /** Loopback alone does not keep other sites out: any page in the user's browser can aim a request at it. */
  private isFromOwnSite({ headers: { host = "", origin } }: IncomingMessage): boolean {
    const isOwnOrigin = origin === undefined || origin === `${this.keys ? "https" : "http"}://${host}`;
    return isOwnOrigin && this.isOwnName(host.replace(/:\d+$/, "").toLowerCase());
  }

  private isOwnName(name: string): boolean {
    if (["127.0.0.1", "localhost", "[::1]"].includes(name)) return true;
    if (!this.certificate) return false;
    const machine = hostname().toLowerCase();
    return (
      [machine, `${machine}.local`, ...lanAddresses()].includes(name) ||
      (/^[\w.-]+$/.test(name) && this.certificate.checkHost(name, { subject: "never" }) !== undefined)
    );
  }
}
