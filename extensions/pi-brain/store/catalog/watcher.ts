import { type FSWatcher, lstatSync, statfsSync, watch } from "node:fs";
import { setImmediate as nextLoop } from "node:timers/promises";
import { hasCode } from "../../core/errors.ts";
import { isCatalogued, listFiles, type Stamps, stampFiles, stampOf, TOP_FOLDERS } from "./stamps.ts";

/** ext4, xfs, btrfs, tmpfs, overlayfs, zfs and f2fs. On network and shared folders, other machines' writes raise no event. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];
/** Linux drops events without a word once 16,384 wait unread, so well before that none is trusted. */
const MAX_EVENTS = 4000;

/** Only inotify queues an event before the write that caused it returns. Elsewhere a watcher may lag, and an answer would be stale. */
export function canWatch(root: string): boolean {
  return process.platform === "linux" && !process.versions.bun && LOCAL_FILE_SYSTEMS.includes(statfsSync(root).type);
}

/** Keeps a home's stamps current from file events, so that a long-running process need not stat every file for each question. */
export class StampWatcher {
  readonly #root: string;
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #touched = new Set<string>();
  /** A write through another hard link raises no event here. */
  readonly #hardLinked = new Set<string>();
  #stamps: Stamps = new Map();
  #events = Infinity;
  #outOfWatches = false;

  constructor(root: string) {
    this.#root = root;
  }

  /** The stamps as of this call, and the paths that changed since the last one, unless any may have. */
  async read(): Promise<{ stamps: Stamps; changed?: string[] }> {
    // The flush barrier: between two turns of the event loop lies a poll, which drains the kernel's queue.
    await nextLoop();
    await nextLoop();
    const changed = this.#events > MAX_EVENTS ? undefined : this.#restat([...this.#touched, ...this.#hardLinked]);
    this.#touched.clear();
    this.#events = 0;
    if (changed) return { stamps: this.#stamps, changed };

    this.close();
    this.#watch("");
    const paths = listFiles(this.#root, (folder) => this.#watch(folder));
    this.#stamps = stampFiles(this.#root, paths, (path, { nlink }) => nlink > 1 && this.#hardLinked.add(path));
    this.#events = this.#outOfWatches ? Infinity : 0;
    return { stamps: this.#stamps };
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
    this.#hardLinked.clear();
    this.#events = Infinity;
  }

  /** `undefined` if a folder came or went, which takes a new walk. */
  #restat(paths: readonly string[]): string[] | undefined {
    if (paths.some((path) => this.#watchers.has(path) || TOP_FOLDERS.includes(path))) return undefined;
    const changed: string[] = [];
    for (const path of paths) {
      const stats = lstatSync(`${this.#root}/${path}`, { throwIfNoEntry: false });
      if (stats?.isDirectory()) return undefined;
      if ((stats && stampOf(stats)) !== this.#stamps.get(path)) changed.push(path);
      if (stats) this.#stamps.set(path, stampOf(stats));
      else this.#stamps.delete(path);
      if (stats && stats.nlink > 1) this.#hardLinked.add(path);
    }
    return changed;
  }

  #watch(folder: string): void {
    if (this.#outOfWatches) return;
    try {
      const watcher = watch(`${this.#root}/${folder}`, { persistent: false }, (_event, name) => {
        const path = folder === "" ? `${name}` : `${folder}/${name}`;
        this.#events++;
        if (folder === "" ? TOP_FOLDERS.includes(path) : isCatalogued(path)) this.#touched.add(path);
      });
      this.#watchers.set(
        folder,
        watcher.on("error", () => this.close()),
      );
    } catch (error) {
      if (hasCode(error, "ENOSPC", "EMFILE")) this.#outOfWatches = true;
      else if (!hasCode(error, "ENOENT", "ENOTDIR", "EACCES")) throw error;
    }
  }
}
