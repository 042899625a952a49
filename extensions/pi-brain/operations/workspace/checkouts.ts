import { basename, join } from "node:path";
import { freePath } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { REPO, type ViewNode } from "../../core/workspace/model.ts";
import { isPrivate, plainNode } from "../../core/workspace/nodes.ts";
import { exists } from "../../store/disk/files.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import type { Home } from "../../store/home/home.ts";
import { listRepository, readRepositoryIndex } from "../../store/repositories/code-index.ts";
import { findRepositories, scopedFilesOf } from "../../store/repositories/links.ts";
import type { Context } from "../context.ts";
import type { PlacedFile } from "../why/bearing.ts";

const MIN_REST_MS = 500;
/** git is asked again only after this many times as long as it took, so that a huge repository costs little. */
const REST_FACTOR = 20;

export interface Checkout {
  id: string;
  folder: string;
  /** What git tracks or would track, less secrets. Nothing else is served. */
  paths: ReadonlySet<string>;
  nodes: ViewNode[];
  revision: string;
  scopedFilesOf(path: string): PlacedFile;
}

/** The repository that the person stands in, and each one that the home knows on this machine. */
export class Checkouts {
  readonly #context: Context;
  readonly #home: Home | undefined;
  #known: Promise<Checkout[]> | undefined;
  #dueAt = Infinity;

  constructor(context: Context, home: Home | undefined) {
    this.#context = context;
    this.#home = home;
  }

  /** The latest listing. `revision` renews it. */
  list(): Promise<Checkout[]> {
    this.#known ??= this.#read([]).catch((error: unknown) => {
      this.#known = undefined;
      throw error;
    });
    return this.#known;
  }

  async revision(): Promise<string> {
    const known = await this.list();
    if (performance.now() >= this.#dueAt) {
      this.#dueAt = Infinity;
      // Not awaited, so that a slow git never holds up news of the home. After a failure the last listing stands.
      this.#read(known).then(
        (fresh) => {
          this.#known = Promise.resolve(fresh);
        },
        () => {},
      );
    }
    return known.map(({ revision }) => revision).join();
  }

  async #read(earlier: readonly Checkout[]): Promise<Checkout[]> {
    const { cwd, env } = this.#context;
    let start = performance.now();
    try {
      const repositories = this.#home && (await findRepositories(this.#home, cwd, env));
      start = performance.now();
      const here = findRepositoryRoot(cwd);
      const folders = new Map([...(repositories?.folders ?? [])].map(([scope, folder]) => [folder, scope]));
      if (here && here !== this.#home?.root && !folders.has(here)) folders.set(here, basename(here));

      const checkouts: Checkout[] = [];
      for (const [folder, name] of folders) {
        const id = freePath(REPO + name, (taken) => checkouts.some((other) => other.id === taken), "");
        const files = await this.#filesOf(id, folder, earlier);
        const scopedFiles = (path: string): PlacedFile => (repositories ? scopedFilesOf(repositories, join(folder, path)) : []);
        if (files) checkouts.push({ ...files, id, folder, scopedFilesOf: scopedFiles });
      }
      return checkouts;
    } finally {
      this.#dueAt = performance.now() + Math.max(MIN_REST_MS, (performance.now() - start) * REST_FACTOR);
    }
  }

  async #filesOf(id: string, folder: string, earlier: readonly Checkout[]): Promise<Omit<Checkout, "scopedFilesOf"> | undefined> {
    const listed = await listRepository(folder).catch((error: unknown) => {
      if (error instanceof BrainError || !exists(folder)) return undefined;
      throw error;
    });
    if (!listed) return undefined;
    const revision = [id, listed.head, listed.uncommitted.digest, readRepositoryIndex(folder)?.scannedAt].join();
    const same = earlier.find((checkout) => checkout.revision === revision);
    if (same) return same;
    const isOwnPage = (path: string): boolean => folder === this.#home?.root && /^(?:wiki|sources)\//.test(path);
    const paths = listed.paths.filter((path) => !isPrivate(path) && !isOwnPage(path)).sort();
    return { id, folder, revision, paths: new Set(paths), nodes: paths.map((path) => plainNode(`${id}/${path}`, "code")) };
  }
}
