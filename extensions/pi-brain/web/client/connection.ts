import { signal } from "@preact/signals";

/** The server's revision, "" until it has spoken. */
export const revision = signal("");
/** The revision that the tree shows. What is costly and less urgent waits for this one. */
export const shownRevision = signal("");
export const isConnected = signal(true);

const RETRY_MS = 1000;

// The key arrives once, in the address. Storage is by port, so no other server on this machine can read it there.
const given = new URLSearchParams(location.search).get("key");
if (given) history.replaceState(history.state, "", `/${location.hash}`);

export async function fetchApi(path: string, init?: RequestInit): Promise<Response> {
  const key = given ?? localStorage.getItem("key");
  const response = await fetch(`/api/${path}`, { ...init, headers: { Authorization: `Bearer ${key}` } });
  // Only a key that works is stored, or a link with a wrong one would lock every open tab out.
  if (given && response.ok) localStorage.setItem("key", given);
  return response;
}

/** Reads the server's events until they end. */
async function readEvents(tell: (revision: string) => void): Promise<void> {
  const { ok, body } = await fetchApi("events");
  const reader = ok ? body?.pipeThrough(new TextDecoderStream()).getReader() : undefined;
  let rest = "";
  for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
    const events = (rest + piece.value).split("\n\n");
    rest = events.pop() ?? "";
    for (const event of events) tell(JSON.parse(event.slice("data: ".length)));
  }
}

/** A browser has six connections to a server, so one tab listens and tells the others. When it closes, the next takes over.
 * `first` is the revision of the first listing, which any news is newer than. */
export function listen(first: Promise<string>): void {
  const tabs = new BroadcastChannel("revisions");
  // `null` says that the server is gone.
  const hear = (news: string | null): void => {
    isConnected.value = news !== null;
    revision.value = news ?? revision.value;
  };
  const tell = (news: string | null): void => {
    hear(news);
    tabs.postMessage(news);
  };
  const started = first.then(hear);
  tabs.onmessage = ({ data }) => started.then(() => hear(data));
  void navigator.locks.request("listener", async () => {
    await started;
    for (;;) {
      await readEvents(tell).catch(() => {});
      tell(null);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  });
}
