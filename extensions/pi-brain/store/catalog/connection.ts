import { statSync } from "node:fs";
import type { DatabaseSync } from "node:sqlite";
import { late } from "../../core/late.ts";
import { noteStat, wasJustStatted } from "../disk/once.ts";
import type { Home } from "../home/home.ts";
import { Catalog, parseCached } from "./catalog.ts";
import { openCatalogDatabase } from "./schema.ts";
import { folderStamp, KnownStamps, listFiles, type Stamps, stampFiles, UNSETTLED } from "./stamps.ts";
import type { StampWatcher } from "./watcher.ts";

export const IN_MEMORY = ":memory:";

/** So many new files take some tenths of a second to index. */
const LARGE_BACKLOG = 500;

export class LargeBacklogError extends Error {}

interface Survey {
  stamps: Stamps;
  /** The only paths that can have changed, where that is known. */
  changed?: string[];
  /** The folders' stamps, after a new listing. */
  folders?: Stamps;
}

/** An open cache file, and what this process knows of its contents. */
export class Connection {
  /** Many files wait to be indexed, or are being indexed now. */
  hasLargeBacklog = false;
  readonly #home: Home;
  readonly #file: string;
  readonly #inode: number | undefined;
  readonly #database: DatabaseSync;
  readonly #watcher: StampWatcher | undefined;
  #catalog: Catalog;
  #known = new KnownStamps();
  /** The folders as they were when their files were last listed. */
  #folders: [path: string, stamp: number][] = [];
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

  /** `onlyIfQuick` fails with `LargeBacklogError` in place of indexing many files. */
  async refresh(onlyIfQuick = false): Promise<Catalog> {
    const { root } = this.#home;
    if (!this.#watcher && this.#dataVersion !== undefined && wasJustStatted(root)) return this.#catalog;
    let isNew = this.#reloadIfChangedElsewhere();
    const survey = (await this.#watcher?.read()) ?? this.#statEverything();
    if (survey) {
      const reloaded = this.#reloadIfChangedElsewhere() || isNew;
      isNew = (await this.#catchUp(survey, reloaded, onlyIfQuick)) || reloaded;
    }
    this.hasLargeBacklog = false;
    noteStat(root);
    if (isNew) this.#catalog = new Catalog(this.#home, this.#database);
    return this.#catalog;
  }

  /** Indexes the files in which the disk differs from the catalog. Says whether any content changed. */
  async #catchUp({ stamps, changed, folders }: Survey, reloaded: boolean, onlyIfQuick: boolean): Promise<boolean> {
    const known = this.#known.byPath;
    const differs = (path: string): boolean => stamps.get(path) !== known.get(path);
    const stale =
      changed && !reloaded ? [...new Set([...changed, ...this.#unsettled])].filter(differs) : allDifferences(stamps, known);
    this.#unsettled = stale;
    this.hasLargeBacklog = stale.filter((path) => !known.has(path)).length >= LARGE_BACKLOG;
    if (onlyIfQuick && this.hasLargeBacklog) throw new LargeBacklogError();
    let isNew = false;
    if (stale.length > 0) {
      const { indexFiles } = await late(() => import("./indexing/indexer.ts"));
      isNew = await indexFiles(this.#database, this.#home.root, stale, known);
    }
    if (folders) {
      this.#database.prepare("UPDATE folders SET stamps = ?").run(JSON.stringify([...folders]));
      this.#folders = [...folders];
    }
    this.#unsettled = stale.filter(differs);
    return isNew;
  }

  /** Copies the database page by page, off the main thread. */
  async copyTo(file: string): Promise<void> {
    await process.getBuiltinModule("node:sqlite").backup(this.#database, file, { rate: 2 ** 30 });
  }

  close(): void {
    this.#watcher?.close();
    if (this.#database.isOpen) this.#database.close();
  }

  /** `undefined` if nothing has changed. While no folder has, the known files are all that there are, which spares the walk. */
  #statEverything(): Survey | undefined {
    const { root } = this.#home;
    const isSame = ([folder, stamp]: [string, number]): boolean => stamp !== UNSETTLED && stamp === folderStamp(root, folder);
    if (this.#folders.length > 0 && this.#folders.every(isSame))
      return this.#known.areCurrent(root) ? undefined : { stamps: stampFiles(root, this.#known.byPath.keys()) };
    const folders: Stamps = new Map();
    const paths = listFiles(root, (folder) => folders.set(folder, folderStamp(root, folder)));
    // An empty catalog has nothing to compare with, and indexing stamps each file anyway.
    const isFirst = this.#known.byPath.size === 0;
    return { stamps: isFirst ? new Map(paths.map((path) => [path, UNSETTLED])) : stampFiles(root, paths), folders };
  }

  #reloadIfChangedElsewhere(): boolean {
    const version = this.#database.prepare("PRAGMA data_version").get()?.data_version;
    if (version === this.#dataVersion) return false;
    this.#dataVersion = version;
    // Two texts cross into JavaScript several times faster than a row for each file. No path has `//` in it.
    const sql = `SELECT group_concat(path, '//') AS paths, json_group_array(stamp) AS stamps, (SELECT stamps FROM folders) AS folders
      FROM files`;
    const row = this.#database.prepare(sql).get();
    this.#folders = parseCached(row?.folders);
    this.#known = new KnownStamps(row?.paths ? String(row.paths).split("//") : [], parseCached(row?.stamps));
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
