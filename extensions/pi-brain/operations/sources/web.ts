import { unescape as decodePercents } from "node:querystring";
import { BrainError } from "../../core/errors.ts";
import { amount } from "../../core/home/config.ts";
import { redact } from "../../core/secrets/redact.ts";
import type { Material } from "../../core/sources/snapshot.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { convert } from "../../store/sources/convert.ts";
import { bareUrl, fetchUrl } from "../../store/sources/fetch.ts";
import { type Context, requirePerson } from "../context.ts";
import { naming, pauses } from "./target.ts";

const MAX_SECONDS = 3600;

/** How long one request may take. */
export function fetchSeconds(home: Home): number {
  return Math.min(amount(readConfig(home), "fetch_timeout", 0) || 30, MAX_SECONDS);
}

/** Fetches a URL and converts what it leads to. */
export async function readWebPage(context: Context, home: Home, typed: string): Promise<Material> {
  const url = URL.parse(typed);
  if (!url) throw new BrainError(`${(await redact(typed)).text} is not a valid URL. Check its spelling.`);
  const origin = bareUrl(url);
  const content = await naming(/^https?:$/.test(url.protocol) ? origin : typed, async () => {
    const pause = pauses(context);
    await pause(`Fetching ${url.host}`);
    const raw = await fetchUrl(url, { seconds: fetchSeconds(home), signal: context.signal, beforePrivate: gate(context, url) });
    return convert(raw, (step) => pause(`Reading ${raw.name}, ${step}`));
  });
  return { ...content, kind: "web", origin, name: url.host + decodePercents(url.pathname) };
}

/** A page that the agent read could send it to the person's own network. A yes covers one host and port, for this call. */
function gate(context: Context, first: URL): (url: URL, address: string) => Promise<void> {
  const allowed = new Set<string>();
  return async (url, address) => {
    if (context.actor === "person" || allowed.has(url.origin)) return;
    const route = url === first ? bareUrl(url) : `${bareUrl(first)} redirects to ${bareUrl(url)}, which`;
    const isAllowed = await requirePerson(context, `Fetching the private or loopback address ${url.host}`).confirm(
      "Let the agent fetch a private address?",
      `${route} is at ${address}, on this machine or a private network. What it answers will be stored in the brain.`,
    );
    if (!isAllowed) throw new BrainError(`The person said no to the private address ${url.host}. Do not fetch it another way.`);
    allowed.add(url.origin);
  };
}
