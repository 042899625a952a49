import { exec } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { digestOf } from "../../core/digest.ts";
import { BrainError, messageOf } from "../../core/errors.ts";
import { withoutCredentials } from "../../core/repositories/address.ts";
import { oneLine } from "../../core/text.ts";
import { listNames, readBytes } from "../disk/files.ts";
import { walk } from "../disk/walk.ts";
import { makeFolder, writeWhole } from "../disk/write.ts";
import { withLock } from "../write/lock.ts";
import { damagedFile, MANIFEST, type Manifest, MODEL, modelFolder, PLATFORM, RUNTIME, userCache } from "./model.ts";

const MAX_FILE_BYTES = 2 * MODEL.megabytes * 1e6;

export interface Download {
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal | undefined;
  progress?: ((text: string) => void) | undefined;
}

export const hubOf = (env: NodeJS.ProcessEnv): string => (env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");

/** Fetches the model and its runtime into the user's cache. A model file that is there and whole is kept. */
export async function installModel(download: Download): Promise<void> {
  const folder = modelFolder();
  makeFolder(folder);
  await withLock(userCache(), async () => {
    // Another process may have installed it while this one waited.
    if (damagedFile(true) === undefined) return;
    for (const [path, digest] of Object.entries(MODEL.files)) {
      if (digestOf(readBytes(join(folder, path)) ?? "") !== digest)
        writeWhole(join(folder, path), await fetchFile(path, digest, download));
    }
    await installRuntime(folder, download);
    const manifest: Manifest = {};
    for (const path of walk(folder).filter((name) => name !== MANIFEST && /\.(?!map$|ts$|md$)[^./]+$/.test(name))) {
      const file = join(folder, path);
      manifest[path] = { digest: digestOf(readBytes(file) ?? ""), modified: statSync(file).mtimeMs };
    }
    writeWhole(join(folder, MANIFEST), JSON.stringify(manifest));
  });
}

async function fetchFile(path: string, digest: string, { env, signal, progress }: Download): Promise<Buffer> {
  const hub = withoutCredentials(hubOf(env));
  const pieces: Uint8Array[] = [];
  try {
    const response = await fetch(`${hub}/${MODEL.name}/resolve/${MODEL.revision}/${path}`, { signal: signal ?? null });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    let size = 0;
    for await (const piece of response.body ?? []) {
      size += piece.length;
      if (size > MAX_FILE_BYTES) break;
      pieces.push(piece);
      progress?.(`Downloading the model: ${Math.round(size / 1e6)} of ${MODEL.megabytes} MB`);
    }
  } catch (error) {
    signal?.throwIfAborted();
    const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
    throw new BrainError(
      `${path} could not be fetched from ${hub} (${cause}). Search goes on by words. Try again, or set HF_ENDPOINT to a mirror.`,
    );
  }
  const bytes = Buffer.concat(pieces);
  if (digestOf(bytes) === digest) return bytes;
  throw new BrainError(
    `${path} from ${hub} does not have its pinned SHA-256, so it was not kept. Try again, or check HF_ENDPOINT.`,
  );
}

/** npm knows the user's registry and proxy, and checks the pinned integrity. No script of the packages runs. */
async function installRuntime(folder: string, { env, signal, progress }: Download): Promise<void> {
  const { version, packages } = RUNTIME;
  const project = { private: true, dependencies: Object.fromEntries(Object.keys(packages).map((name) => [name, version])) };
  const locked = Object.entries(packages).map(([name, integrity]) => [`node_modules/${name}`, { version, integrity }]);
  writeWhole(join(folder, "package.json"), JSON.stringify(project));
  writeWhole(
    join(folder, "package-lock.json"),
    JSON.stringify({ lockfileVersion: 3, packages: { "": project, ...Object.fromEntries(locked) } }),
  );
  progress?.(`Downloading ${RUNTIME.name}: ${RUNTIME.megabytes} MB`);
  try {
    // Through a shell, because on Windows npm is a script.
    await promisify(exec)("npm ci --prefix . --ignore-scripts --no-audit --no-fund --loglevel=error", {
      cwd: folder,
      env,
      signal,
    });
  } catch (error) {
    signal?.throwIfAborted();
    const cause = oneLine(
      messageOf(error)
        .replace(/^Command failed.*/, "")
        .replace(/https?:\/\/\S+/g, withoutCredentials),
    ).slice(0, 400);
    throw new BrainError(
      `npm could not install ${RUNTIME.name} (${cause}). Search goes on by words. Try again once npm reaches its registry.`,
    );
  }
  // The package holds the libraries of every platform, 300 MB in all.
  const libraries = join(folder, "node_modules", RUNTIME.name, "bin", "napi-v6");
  for (const other of listNames(libraries).flatMap((system) =>
    listNames(join(libraries, system)).map((cpu) => `${system}/${cpu}`),
  ))
    if (other !== PLATFORM) rmSync(join(libraries, other), { recursive: true });
}
