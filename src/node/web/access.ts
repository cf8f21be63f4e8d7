import { createHash, timingSafeEqual, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { hostname } from "node:os";
import { type Keys, lanAddresses } from "./keys.js";

const COOKIE = "modewatch-token";
const digest = (text: string) => createHash("sha256").update(text).digest();

/** Decides who may use a server: anyone on this machine, or with `keys`, anyone who has the token. */
export class Access {
  private readonly certificate: X509Certificate | undefined;

  constructor(private readonly keys: Keys | undefined) {
    this.certificate = keys && new X509Certificate(keys.cert);
  }

  /** Loopback alone does not keep other sites out: any page in the user's browser can aim a request at it. */
  admits(request: IncomingMessage): boolean {
    const { host = "", origin, cookie = "" } = request.headers;
    if (!this.isOwnName(host.replace(/:\d+$/, "").toLowerCase())) return false;
    if (origin !== undefined && origin !== `${this.keys ? "https" : "http"}://${host}`) return false;
    if (!this.keys) return true;
    if (this.isRevoked) return false;
    const offered = /[?&]token=([^&]*)/.exec(request.url ?? "") ?? new RegExp(`(?:^|; )${COOKIE}=([^;]*)`).exec(cookie);
    return timingSafeEqual(digest(offered?.[1] ?? ""), digest(this.keys.token));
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
  get cookie(): string | undefined {
    return this.keys && `${COOKIE}=${this.keys.token}; Path=/; Secure; HttpOnly; SameSite=Strict`;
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
