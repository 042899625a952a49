import { statSync } from "node:fs";
import type { DatabaseSync } from "node:sqlite";
import { late } from "../../core/late.ts";
import { noteStat, wasJustStatted } from "../disk/once.ts";
import type { Home } from "../home/home.ts";
import { Catalog } from "./catalog.ts";
import { openCatalogDatabase } from "./schema.ts";
import { type Stamps, stampFiles } from "./stamps.ts";
import type { StampWatcher } from "./watcher.ts";

export const IN_MEMORY = ":memory:";

/** An open cache file, and what this process knows of its contents. */
export class Connection {
  readonly #home: Home;
  readonly #file: string;
  readonly #inode: number | undefined;
  readonly #database: DatabaseSync;
  readonly #watcher: StampWatcher | undefined;
  #catalog: Catalog;
  #known: Stamps = new Map();
  #dataVersion: unknown;
  /** Files that must be looked at again although no event names them. */
  #unsettled: string[] = [];

  constructor(home: Home, file: string, watcher?: StampWatcher) {
    this.#home = home;
    this.#file = file;
    this.#database = openCatalogDatabase(file);
    this.#inode = this.#currentInode();
    this.#watcher = watcher;
    this.#catalog = new Catalog(home, this.#database);
  }

  /** False once the cache file was deleted or replaced. */
  get isAttached(): boolean {
    return this.#inode === this.#currentInode();
  }

  async refresh(): Promise<Catalog> {
    const { root } = this.#home;
    if (!this.#watcher && this.#dataVersion !== undefined && wasJustStatted(root)) return this.#catalog;
    const { stamps, changed } = (await this.#watcher?.read()) ?? { stamps: stampFiles(root) };
    const reloaded = this.#reloadIfChangedElsewhere();
    const known = this.#known;
    const differs = (path: string): boolean => stamps.get(path) !== known.get(path);
    const stale =
      changed && !reloaded ? [...new Set([...changed, ...this.#unsettled])].filter(differs) : allDifferences(stamps, known);
    let isNew = reloaded;
    if (stale.length > 0) {
      const { indexFiles } = await late(() => import("./indexer.ts"));
      isNew = (await indexFiles(this.#database, root, stale, known)) || isNew;
    }
    this.#unsettled = stale.filter(differs);
    noteStat(root);
    if (isNew) this.#catalog = new Catalog(this.#home, this.#database);
    return this.#catalog;
  }

  close(): void {
    this.#watcher?.close();
    if (this.#database.isOpen) this.#database.close();
  }

  #reloadIfChangedElsewhere(): boolean {
    const version = this.#database.prepare("PRAGMA data_version").get()?.data_version;
    if (version === this.#dataVersion) return false;
    this.#dataVersion = version;
    // Two JSON arrays cross into JavaScript several times faster than a row for each file.
    const row = this.#database
      .prepare("SELECT json_group_array(path) AS paths, json_group_array(stamp) AS stamps FROM files")
      .get();
    const paths: string[] = JSON.parse(String(row?.paths));
    const stamps: number[] = JSON.parse(String(row?.stamps));
    this.#known = new Map();
    for (let index = 0; index < paths.length; index++) this.#known.set(paths[index] ?? "", stamps[index] ?? 0);
    return true;
  }

  #currentInode(): number | undefined {
    return this.#file === IN_MEMORY ? undefined : statSync(this.#file, { throwIfNoEntry: false })?.ino;
  }
}

function allDifferences(stamps: Stamps, known: Stamps): string[] {
  const paths: string[] = [];
  stamps.forEach((stamp, path) => {
    if (known.get(path) !== stamp) paths.push(path);
  });
  if (paths.length > 0 || known.size !== stamps.size) {
    for (const path of known.keys()) if (!stamps.has(path)) paths.push(path);
  }
  return paths;
}
