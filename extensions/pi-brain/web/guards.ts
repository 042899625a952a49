import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const newSecret = (): string => randomBytes(32).toString("hex");

/** Digests have one length, so neither a secret's length nor its start shows in the time. */
function isSame(given: string, secret: string): boolean {
  return timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", secret, "buffer"));
}

export const isReading = ({ method }: IncomingMessage): boolean => method === "GET" || method === "HEAD";

/**
 * Who may talk to one server. A browser sends a cookie to every port of its host, so the cookie opens only the empty
 * shell. Data and actions also need the key, which the page keeps in its own port's storage and sends as a header.
 */
export class Guards {
  readonly token = newSecret();
  readonly key = newSecret();
  /** An `<img>` cannot send a header, and its address gets copied, so this one opens nothing but images. */
  readonly imageKey = newSecret();
  readonly #session = newSecret();
  #ticket = newSecret();
  readonly #hosts: string[];
  /** Cookies ignore ports, so each server has a name of its own. */
  readonly #cookieName: string;

  constructor(port: number) {
    this.#hosts = [`127.0.0.1:${port}`, `localhost:${port}`];
    this.#cookieName = `pi_brain_${port}`;
  }

  /** Host keeps out a name that was pointed at this machine, and Origin any other site or local port. */
  checkSender(request: IncomingMessage): void {
    const { host = "", origin } = request.headers;
    if (!this.#hosts.includes(host)) throw new Refusal(403, `This server answers only at ${this.#hosts[0]}.`);
    if (origin === undefined ? !isReading(request) : origin !== `http://${host}`)
      throw new Refusal(403, "The request did not come from the workspace's own page.");
  }

  /** A token that works once. A browser's command line shows in any list of processes, the agent's too. */
  get ticket(): string {
    return this.#ticket;
  }

  /** The `Set-Cookie` header that the token or the ticket earns. */
  exchange(given: string): string | undefined {
    if (isSame(given, this.#ticket)) this.#ticket = newSecret();
    else if (!isSame(given, this.token)) return undefined;
    return `${this.#cookieName}=${this.#session}; HttpOnly; SameSite=Strict; Path=/`;
  }

  hasKey({ headers }: IncomingMessage): boolean {
    return isSame(headers.authorization ?? "", `Bearer ${this.key}`);
  }

  isImageKey(given: string): boolean {
    return isSame(given, this.imageKey);
  }

  hasSession({ headers }: IncomingMessage): boolean {
    return (headers.cookie ?? "").split(/; */).some((cookie) => isSame(cookie, `${this.#cookieName}=${this.#session}`));
  }
}

/** Sent with every response. Scripts and styles run only with the nonce of the page that names them. */
export function securityHeaders(nonce: string): Record<string, string> {
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    ...["connect-src", "img-src", "font-src", "frame-src", "worker-src"].map((directive) => `${directive} 'self'`),
    ...["base-uri", "form-action", "frame-ancestors"].map((directive) => `${directive} 'none'`),
  ];
  return {
    "Content-Security-Policy": policy.join("; "),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
  };
}
