import { setTimeout as sleep } from "node:timers/promises";
import { cosines, fileSimilarity } from "../../core/embedding/vectors.ts";
import { BrainError, isUnwritable } from "../../core/errors.ts";
import { nearnessOf } from "../../core/search/fusion.ts";
import { languageOf } from "../../core/search/languages.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { withCatalog } from "../catalog/open.ts";
import { allowsAll, englishFiles, type Filter } from "../catalog/text-index.ts";
import { sqliteCode } from "../disk/sqlite.ts";
import type { Home } from "../home/home.ts";
import { embedBacklog, embedInBackground } from "./backlog.ts";
import { type Encoder, sharedEncoder } from "./encoder.ts";
import { type FileVectors, VectorCache } from "./vector-cache.ts";

/** An edit or a new page is embedded on the spot, in a tenth of a second. Anything larger is left to the background. */
const ON_THE_SPOT = { files: 12, chunks: 12 };

export interface Likeness {
  similarity: number;
  passages: number;
  /** The 0-based line of the body on which the nearest chunk starts. */
  line: number;
}

/** One question, held against a home's vectors. */
export interface Meaning {
  /** `undefined` for a file that is not embedded yet. */
  likenessOf(digest: string): Likeness | undefined;
  /** The paths of the files that are nearest to the question. */
  nearest(catalog: Catalog, filter: Filter, amount: number): string[];
}

const loaded = new Map<string, Map<string, FileVectors>>();
const allFiles = (catalog: Catalog): ReturnType<typeof englishFiles> => englishFiles(catalog);

/** The model, or `undefined` if it does not load in time or at all. `status` gives the cause. */
async function encoderWithin(patienceMs?: number): Promise<Encoder | undefined> {
  const timeout = patienceMs === undefined ? [] : [sleep(patienceMs, undefined, { ref: false })];
  return Promise.race([sharedEncoder(), ...timeout]).catch((error) => {
    if (!(error instanceof BrainError)) throw error;
    return undefined;
  });
}

/** `undefined` where the model has nothing to say, so that search goes by words. */
export async function meaningOf(home: Home, question: string, patienceMs?: number): Promise<Meaning | undefined> {
  const encode = languageOf(`${question} `) === "english" ? await encoderWithin(patienceMs) : undefined;
  const files = encode && (await loadVectors(home, encode));
  if (!encode || !files?.size) return undefined;
  const vector = await encode(question);
  const likenessOf = (digest: string): Likeness | undefined => {
    const file = files.get(digest);
    if (!file) return undefined;
    const byChunk = cosines(vector, file.vectors);
    const line = file.lines[byChunk.indexOf(Math.max(...byChunk))] ?? 0;
    return { similarity: fileSimilarity(byChunk), passages: byChunk.length, line };
  };
  return {
    likenessOf,
    nearest: (catalog, filter, amount) =>
      (allowsAll(filter) ? catalog.remember(allFiles) : englishFiles(catalog, filter))
        .map(([path, digest]) => ({ path, nearness: nearnessOf(likenessOf(digest) ?? {}) ?? 0 }))
        .filter(({ nearness }) => nearness > 0)
        .sort((a, b) => b.nearness - a.nearness)
        .slice(0, amount)
        .map(({ path }) => path),
  };
}

/** Brings this process's copy of the vectors in line with the home, and sees to the files that have none. */
async function loadVectors(home: Home, encode: Encoder): Promise<Map<string, FileVectors> | undefined> {
  const wanted = await withCatalog(home, (catalog) => catalog.remember(allFiles));
  const earlier = loaded.get(home.root) ?? new Map<string, FileVectors>();
  const files = earlier.size > 2 * wanted.length ? new Map<string, FileVectors>() : earlier;
  loaded.set(home.root, files);
  const missing = (): string[] => wanted.filter(([, digest]) => !files.has(digest)).map(([, digest]) => digest);
  const load = (): Promise<void> =>
    VectorCache.use(home, (cache) => {
      for (const [digest, vectors] of cache.read(missing())) files.set(digest, vectors);
    });
  try {
    if (missing().length > 0) await load();
    const waiting = missing().length;
    if (waiting > 0 && waiting <= ON_THE_SPOT.files)
      await embedBacklog(home, { encode, maxChunks: ON_THE_SPOT.chunks }).then(load);
    if (waiting > 0 && missing().length > 0) embedInBackground(home);
  } catch (error) {
    // A read-only home or a full disk still answers, with the vectors that there are.
    if (!isUnwritable(error) && !sqliteCode(error)) throw error;
  }
  return files;
}
