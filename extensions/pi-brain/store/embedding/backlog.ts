import { spawn } from "node:child_process";
import { constants, setPriority } from "node:os";
import { digestOf } from "../../core/digest.ts";
import { chunksOf } from "../../core/embedding/chunks.ts";
import { DIMENSIONS, toBytes } from "../../core/embedding/vectors.ts";
import { splitPage } from "../../core/markdown/split.ts";
import { searchDocument } from "../../core/search/document.ts";
import { withCatalog } from "../catalog/open.ts";
import { englishFiles } from "../catalog/text-index.ts";
import { readHomeBytes } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { CLI_PATH } from "../home/resources.ts";
import { tryLock } from "../write/lock.ts";
import type { Encoder } from "./encoder.ts";
import { VectorCache, vectorFolder } from "./vector-cache.ts";

/** Marks the process that works off a backlog with nobody watching. */
export const IN_BACKGROUND = "PI_BRAIN_EMBEDS";
/** A process that fails at once is not started again at every question. */
const RESTART_MS = 30_000;

export interface Progress {
  embedded: number;
  total: number;
}

export interface Work {
  encode: Encoder;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Stops short of a file that would take more new vectors than this, in all. */
  maxChunks?: number;
}

export async function readProgress(home: Home): Promise<Progress> {
  const files = await withCatalog(home, englishFiles);
  const held = await VectorCache.use(home, (cache) => cache.digests());
  return { embedded: files.filter(([, digest]) => held.has(digest)).length, total: files.length };
}

/** Embeds the files that have no vectors, the wiki first. Each is stored as it is done, so the work can stop anywhere. */
export async function embedBacklog(home: Home, { encode, signal, onProgress, maxChunks = Infinity }: Work): Promise<Progress> {
  const files = await withCatalog(home, englishFiles);
  return VectorCache.use(home, async (cache) => {
    const held = cache.digests();
    const waiting = files.filter(([, digest]) => !held.has(digest));
    const progress = { embedded: files.length - waiting.length, total: files.length };
    let budget = maxChunks;
    for (const [path, digest, title] of waiting.sort(
      ([a], [b]) => Number(b.startsWith("wiki/")) - Number(a.startsWith("wiki/")),
    )) {
      onProgress?.(progress);
      const bytes = readHomeBytes(home, path);
      // It has changed since, and is in the next backlog.
      if (!bytes || digestOf(bytes) !== digest) continue;
      const text = bytes.toString();
      const chunks = chunksOf(searchDocument(title, "", text, splitPage(text).bodyStart));
      const keys = chunks.map((chunk) => digestOf(chunk.text).slice(0, 20));
      const known = keys.map((key) => cache.chunk(key));
      budget -= known.filter((vector) => !vector).length;
      if (budget < 0) return progress;
      const vectors = new Int8Array(chunks.length * DIMENSIONS);
      for (const [index, chunk] of chunks.entries()) {
        if (signal?.aborted) return progress;
        vectors.set(known[index] ?? toBytes(await encode(chunk.text)), index * DIMENSIONS);
      }
      cache.write(digest, keys, { lines: chunks.map(({ line }) => line), vectors });
      progress.embedded++;
    }
    // Last, so that an edited file could take its unchanged chunks from its earlier version.
    for (const [, digest] of files) held.delete(digest);
    cache.remove([...held]);
    return progress;
  });
}

/** Takes the right to work off a home's backlog, unless another process has it. Returns its release. */
export const claimBacklog = (home: Home): (() => void) | undefined => tryLock(vectorFolder(home));

const started = new Map<string, number>();

/** Starts a process of low priority that outlives this one, unless one is at work already. */
export function embedInBackground(home: Home): void {
  const release = Date.now() - (started.get(home.root) ?? 0) < RESTART_MS ? undefined : claimBacklog(home);
  if (!release) return;
  release();
  started.set(home.root, Date.now());
  // A pi that was built with Bun is no Node.
  const child = spawn(process.versions.bun ? "node" : process.execPath, [CLI_PATH, "embed", "--home", home.root], {
    env: { ...process.env, [IN_BACKGROUND]: "1" },
    stdio: "ignore",
    detached: true,
    windowsHide: true,
  });
  // The next question tries again, and `embed` shows the cause.
  child.on("error", () => undefined).unref();
  if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
}
