import { setMaxListeners } from "node:events";

/** Like `AbortSignal.any`, whose weak links lose an abort on Node 22 when such signals are nested and garbage is collected. */
export function anySignal(sources: readonly AbortSignal[]): AbortSignal {
  const combined = new AbortController();
  // One command's signal is the source of a signal for each of its runs.
  setMaxListeners(0, ...sources);
  for (const source of sources) {
    if (source.aborted) combined.abort(source.reason);
    else source.addEventListener("abort", () => combined.abort(source.reason), { once: true });
  }
  return combined.signal;
}
