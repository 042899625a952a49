import { setTimeout as sleep } from "node:timers/promises";
import { BrainError, messageOf } from "../../core/errors.ts";
import { nextPage, rateLimitWait } from "../../core/github/limits.ts";
import type { Access } from "../../core/github/settings.ts";
import { REDACTED } from "../../core/secrets/redact.ts";
import { clip, count, oneLine } from "../../core/text.ts";

const MAX_ATTEMPTS = 3;
const MAX_WAIT_S = 60;
const MAX_REDIRECTS = 5;
/** A shorter token, as in a trial, would match ordinary words. */
const MIN_TOKEN_LENGTH = 8;

/** `status` is 0 when there was no usable answer. */
export class GitHubError extends BrainError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }

  /** Whether other repositories would fail in the same way. */
  get stopsAll(): boolean {
    return this.status === 0 || this.status === 401 || this.status === 429;
  }
}

export interface Answer<Data> {
  /** Absent when nothing changed since the ETag that was sent. */
  data?: Data;
  etag: string;
  next?: string | undefined;
}

interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

export interface ClientOptions extends Access {
  seconds: number;
  signal?: AbortSignal | undefined;
  progress?: ((text: string) => void) | undefined;
}

/** GitHub's REST API, one request at a time as its docs ask. The token goes to the API's own origin and nowhere else. */
export class GitHub {
  readonly api: string;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.api = options.api;
    this.#options = options;
  }

  async get<Data>(path: string, etag?: string): Promise<Answer<Data>> {
    const { status, headers, text } = await this.#patiently(path.startsWith("/") ? this.api + path : path, etag);
    if (status === 304) return { etag: etag ?? "" };
    try {
      return { data: JSON.parse(text), etag: headers.get("etag") ?? "", next: nextPage(headers) };
    } catch {
      throw new GitHubError(0, `${this.api} did not answer in JSON. Check GITHUB_API_URL; GitHub Enterprise's ends in /api/v3.`);
    }
  }

  /** Each page of a list, by following Link headers. */
  async *pages<Item>(path: string): AsyncGenerator<Item[]> {
    const visited = new Set<string>();
    for (let url: string | undefined = `${path}${path.includes("?") ? "&" : "?"}per_page=100`; url && !visited.has(url); ) {
      visited.add(url);
      const { data, next }: Answer<Item[]> = await this.get(url);
      if (!Array.isArray(data)) throw new GitHubError(0, `${this.api} did not answer ${path} with a list. Check GITHUB_API_URL.`);
      yield data;
      url = next;
    }
  }

  /** Waits out a short rate limit, and tries again after a server's or the network's failure. */
  async #patiently(url: string, etag: string | undefined): Promise<Reply> {
    const { signal, progress } = this.#options;
    for (let attempt = 1; ; attempt++) {
      const reply = await this.#send(url, etag);
      if ((reply.status >= 200 && reply.status < 300) || reply.status === 304) return reply;
      const limit = rateLimitWait(reply.status, reply.headers, reply.text, new Date());
      const wait = limit ?? (reply.status === 0 || reply.status >= 500 ? attempt ** 2 / 4 : undefined);
      if (wait === undefined || wait > MAX_WAIT_S || attempt === MAX_ATTEMPTS) throw this.#failure(reply, limit);
      if (limit) progress?.(`Waiting ${limit} s for GitHub's rate limit`);
      await sleep(wait * 1000, undefined, { signal });
    }
  }

  async #send(address: string, etag: string | undefined, redirects = 0): Promise<Reply> {
    const { token, seconds, signal } = this.#options;
    if (URL.parse(address)?.origin !== new URL(this.api).origin || redirects > MAX_REDIRECTS)
      throw new GitHubError(
        0,
        `${this.api} pointed to another host or in a circle, which was not followed. Check GITHUB_API_URL.`,
      );
    const headers = {
      accept: "application/vnd.github+json",
      "user-agent": "pi-brain",
      "x-github-api-version": "2022-11-28",
      ...(token && { authorization: `Bearer ${token}` }),
      ...(etag && { "if-none-match": etag }),
    };
    const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
    let reply: Reply;
    try {
      const response = await fetch(address, {
        headers,
        redirect: "manual",
        signal: AbortSignal.any([timeout, signal ?? timeout]),
      });
      const text = await response.text();
      const clean = token.length < MIN_TOKEN_LENGTH ? text : text.replaceAll(token, REDACTED);
      reply = { status: response.status, headers: response.headers, text: clean };
    } catch (error) {
      signal?.throwIfAborted();
      if (timeout.aborted) throw new GitHubError(0, `${this.api} timed out after ${seconds} s. Try again later.`);
      return { status: 0, headers: new Headers(), text: messageOf((error instanceof Error && error.cause) || error) };
    }
    // A repository that was renamed answers from its new address.
    const moved = [301, 302, 307, 308].includes(reply.status) && reply.headers.get("location");
    return moved ? this.#send(URL.parse(moved, address)?.href ?? "", etag, redirects + 1) : reply;
  }

  #failure({ status, text }: Reply, limit: number | undefined): GitHubError {
    const { token } = this.#options;
    if (limit !== undefined) {
      const advice = token ? "" : " GITHUB_TOKEN raises the limit.";
      return new GitHubError(
        429,
        `GitHub's rate limit was reached. Try again in ${count(Math.ceil(limit / 60), "minute")}.${advice}`,
      );
    }
    if (status === 0) return new GitHubError(0, `Could not reach ${this.api} (${text}). Check the network.`);
    const message = clip(oneLine(/"message":\s*"([^"]*)"/.exec(text)?.[1] ?? ""), 200);
    const advice =
      status >= 500
        ? "Try again later."
        : status === 401
          ? "Set a valid GITHUB_TOKEN, in the environment or in .env."
          : `Check the name, and ${token ? "that GITHUB_TOKEN may read it" : "set GITHUB_TOKEN if it is private"}.`;
    return new GitHubError(status, `GitHub answered ${status}${message && ` (${message})`}. ${advice}`);
  }
}

/** For what may be absent, such as a README, or may have been deleted a moment ago. */
export function ifGone(error: unknown): undefined {
  if (error instanceof GitHubError && (error.status === 404 || error.status === 410)) return undefined;
  throw error;
}
