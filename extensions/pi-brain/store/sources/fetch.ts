import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { get as getHttp, type IncomingMessage } from "node:http";
import { get as getHttps } from "node:https";
import type { LookupFunction } from "node:net";
import { unescape as decodePercents } from "node:querystring";
import { pipeline } from "node:stream";
import { createUnzip } from "node:zlib";
import { BrainError, messageOf } from "../../core/errors.ts";
import { isSecretFile, SECRET_FILE } from "../../core/secrets/files.ts";
import { isPrivateAddress } from "../../core/sources/addresses.ts";
import { MAX_INPUT_BYTES, type Raw, tooLarge } from "../../core/sources/document.ts";

const MAX_REDIRECTS = 10;
const HEADERS = {
  "user-agent": "pi-brain",
  accept: "text/html, text/markdown, application/pdf, */*;q=0.8",
  "accept-encoding": "gzip",
};

export interface FetchOptions {
  /** For each request, its whole answer included. */
  seconds: number;
  signal?: AbortSignal | undefined;
  /** Called before each request to a private address. It throws to refuse. */
  beforePrivate(url: URL, address: string): Promise<void>;
}

/** A URL without the password and the fragment. */
export const bareUrl = (url: URL): string => url.origin + url.pathname + url.search;

/** Downloads a URL. Redirects are followed by hand, so that each address is checked before anything is sent to it. */
export async function fetchUrl(first: URL, options: FetchOptions): Promise<Raw> {
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const answer = await fetchOnce(url, options);
    if (!(answer instanceof URL)) return answer;
    url = answer;
  }
  throw new BrainError(`It redirects more than ${MAX_REDIRECTS} times. Open it in a browser, and use the address where it ends.`);
}

async function fetchOnce(url: URL, options: FetchOptions): Promise<Raw | URL> {
  if (!/^https?:$/.test(url.protocol)) throw new BrainError(`It leads to ${url.protocol}, and only http and https are fetched.`);
  const path = decodePercents(url.pathname);
  if (isSecretFile(path)) throw new BrainError(SECRET_FILE);
  const addresses = await inTime(options, () => lookup(url.hostname.replace(/^\[|\]$/g, ""), { all: true }));
  const hidden = addresses.find(({ address }) => isPrivateAddress(address));
  if (hidden) await options.beforePrivate(url, hidden.address);

  return inTime(options, async (signal) => {
    const get = url.protocol === "https:" ? getHttps : getHttp;
    const request = get(url, { headers: HEADERS, lookup: pinnedTo(addresses), signal });
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) =>
        request.on("response", resolve).on("error", reject),
      );
      const { statusCode = 0, statusMessage, headers } = response;
      if (statusCode >= 300 && statusCode < 400 && headers.location) return new URL(headers.location, url);
      if (statusCode >= 300) throw new BrainError(`The server answered ${statusCode} ${statusMessage}. ${adviceOn(statusCode)}`);
      const name = path.split("/").findLast(Boolean) ?? url.hostname;
      return { bytes: await readBody(response), name, url: bareUrl(url), type: headers["content-type"] ?? "" };
    } finally {
      request.destroy();
    }
  });
}

/** Connects to the addresses that were checked, so that a second DNS answer cannot lead elsewhere. */
function pinnedTo(addresses: LookupAddress[]): LookupFunction {
  return (_host, { all }, done) => done(null, all ? addresses : (addresses[0]?.address ?? ""), addresses[0]?.family);
}

/** Runs network work under the time limit, and words its failures. Time that a person takes to answer is not counted. */
async function inTime<Result>(
  { seconds, signal }: FetchOptions,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const either = AbortSignal.any(signal ? [signal, timeout] : [timeout]);
  try {
    return await Promise.race([work(either), once(either, "abort").then(() => Promise.reject(either.reason))]);
  } catch (error) {
    if (error instanceof BrainError || signal?.aborted) throw error;
    if (timeout.aborted)
      throw new BrainError(`It timed out after ${seconds} s. Try again, or raise fetch_timeout in the config.`);
    const cause = error instanceof AggregateError ? error.errors[0] : error;
    throw new BrainError(`The request failed (${messageOf(cause)}). Check the address and the network.`);
  }
}

async function readBody(response: IncomingMessage): Promise<Buffer> {
  if (Number(response.headers["content-length"]) > MAX_INPUT_BYTES) throw new BrainError(tooLarge());
  // A failure of either stream surfaces in the loop below.
  const isPacked = /gzip|deflate/.test(response.headers["content-encoding"] ?? "");
  const body: AsyncIterable<Buffer> = isPacked ? pipeline(response, createUnzip(), () => {}) : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) throw new BrainError(tooLarge());
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function adviceOn(status: number): string {
  if (status === 401 || status === 403) return "Save the page from a browser and ingest that file.";
  return status === 429 || status >= 500 ? "Try again later." : "Check the address.";
}
