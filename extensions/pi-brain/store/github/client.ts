import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/core";
import { composePaginateRest } from "@octokit/plugin-paginate-rest";
import { BrainError, messageOf } from "../../core/errors.ts";
import { rateLimitWait } from "../../core/github/limits.ts";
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
}

export interface ClientOptions extends Access {
  seconds: number;
  signal?: AbortSignal | undefined;
  progress?: ((text: string) => void) | undefined;
}

/** GitHub's REST API, one request at a time as its docs ask. */
export class GitHub {
  readonly api: string;
  readonly #octokit: Octokit;

  constructor(options: ClientOptions) {
    this.api = options.api;
    const request = { fetch: (url: string, init: RequestInit) => fetchPatiently(options, url, init), log: { warn() {} } };
    this.#octokit = new Octokit({ baseUrl: options.api, userAgent: "pi-brain", request });
    this.#octokit.hook.error("request", (error) => {
      throw error.cause ?? error;
    });
    this.#octokit.hook.after("request", ({ data }) => {
      if (Object.getPrototypeOf(data ?? "") !== Object.prototype && !Array.isArray(data))
        throw new GitHubError(
          0,
          `${this.api} did not answer in JSON. Check GITHUB_API_URL; GitHub Enterprise's ends in /api/v3.`,
        );
    });
  }

  async get<Data>(path: string, etag = ""): Promise<Answer<Data>> {
    try {
      const { data, headers } = await this.#octokit.request(path, { headers: etag ? { "if-none-match": etag } : {} });
      return { data, etag: headers.etag ?? "" };
    } catch (error) {
      if (error instanceof Error && "status" in error && error.status === 304) return { etag };
      throw error;
    }
  }

  /** Each page of a list. */
  async *pages<Item>(path: string): AsyncGenerator<Item[]> {
    const links = new Set<string | undefined>();
    for await (const { data, headers } of composePaginateRest.iterator<Item>(this.#octokit, path, { per_page: 100 })) {
      if (!Array.isArray(data) || links.has(headers.link))
        throw new GitHubError(0, `${this.api} did not answer ${path} with a list that ends. Check GITHUB_API_URL.`);
      links.add(headers.link);
      yield data;
    }
  }
}

/** Waits out a short rate limit, and retries a failure of the server or the network. Octokit's plugins for this cannot be cancelled. */
async function fetchPatiently(options: ClientOptions, url: string, init: RequestInit): Promise<Response> {
  for (let attempt = 1; ; attempt++) {
    const { status, headers, text } = await fetchFromApi(options, url, init);
    if (status > 0 && status < 400) return new Response(text || null, { status, headers });
    const limit = rateLimitWait(status, headers, text, new Date());
    const wait = limit ?? (status === 0 || status >= 500 ? attempt ** 2 / 4 : Number.POSITIVE_INFINITY);
    if (wait > MAX_WAIT_S || attempt === MAX_ATTEMPTS) throw failure(options, status, text, limit);
    if (limit) options.progress?.(`Waiting ${limit} s for GitHub's rate limit`);
    await sleep(wait * 1000, undefined, { signal: options.signal });
  }
}

/** The token is added only here, so it goes to the API's own origin and nowhere else. It is also taken out of the answer. */
async function fetchFromApi(
  options: ClientOptions,
  url: string,
  init: RequestInit,
  redirects = 0,
): Promise<{ status: number; headers: Headers; text: string }> {
  const { api, token, seconds } = options;
  if (URL.parse(url)?.origin !== new URL(api).origin || redirects > MAX_REDIRECTS)
    throw new GitHubError(0, `${api} pointed to another host or in a circle, which was not followed. Check GITHUB_API_URL.`);
  const sent = { ...init.headers, "x-github-api-version": "2022-11-28", ...(token && { authorization: `Bearer ${token}` }) };
  const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
  try {
    const signal = AbortSignal.any([timeout, options.signal ?? timeout]);
    const response = await fetch(url, { headers: sent, redirect: "manual", signal });
    const [{ status, headers }, text] = [response, await response.text()];
    // A repository that was renamed answers from its new address.
    const moved = [301, 302, 307, 308].includes(status) && headers.get("location");
    if (moved) return fetchFromApi(options, URL.parse(moved, url)?.href ?? "", init, redirects + 1);
    return { status, headers, text: token.length < MIN_TOKEN_LENGTH ? text : text.replaceAll(token, REDACTED) };
  } catch (error) {
    options.signal?.throwIfAborted();
    if (timeout.aborted) throw new GitHubError(0, `${api} timed out after ${seconds} s. Try again later.`);
    return { status: 0, headers: new Headers(), text: messageOf((error instanceof Error && error.cause) || error) };
  }
}

function failure({ api, token }: Access, status: number, text: string, limit: number | undefined): GitHubError {
  if (limit !== undefined) {
    const advice = token ? "" : " GITHUB_TOKEN raises the limit.";
    return new GitHubError(
      429,
      `GitHub's rate limit was reached. Try again in ${count(Math.ceil(limit / 60), "minute")}.${advice}`,
    );
  }
  if (status === 0) return new GitHubError(0, `Could not reach ${api} (${text}). Check the network.`);
  const message = clip(oneLine(/"message":\s*"([^"]*)"/.exec(text)?.[1] ?? ""), 200);
  const advice =
    status >= 500
      ? "Try again later."
      : status === 401
        ? "Set a valid GITHUB_TOKEN, in the environment or in .env."
        : `Check the name, and ${token ? "that GITHUB_TOKEN may read it" : "set GITHUB_TOKEN if it is private"}.`;
  return new GitHubError(status, `GitHub answered ${status}${message && ` (${message})`}. ${advice}`);
}

/** For what may be absent, such as a README, or may have been deleted a moment ago. */
export function ifGone(error: unknown): undefined {
  if (error instanceof GitHubError && (error.status === 404 || error.status === 410)) return undefined;
  throw error;
}
