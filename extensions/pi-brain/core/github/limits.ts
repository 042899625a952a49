/** What GitHub asks of a client that hit a secondary limit and was given no time. */
const SECONDARY_WAIT_S = 61;

/** The seconds to wait if an answer is a rate limit, in the order that GitHub's docs give. */
export function rateLimitWait(status: number, headers: Headers, message: string, now: Date): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (headers.has("retry-after")) return Number(headers.get("retry-after")) || 1;
  if (headers.get("x-ratelimit-remaining") === "0" && headers.has("x-ratelimit-reset")) {
    // The server's own clock, since this machine's may be off.
    const sent = Date.parse(headers.get("date") ?? "") || now.getTime();
    return Math.max(1, Math.ceil(Number(headers.get("x-ratelimit-reset")) - sent / 1000));
  }
  return status === 429 || /rate limit/i.test(message) ? SECONDARY_WAIT_S : undefined;
}
