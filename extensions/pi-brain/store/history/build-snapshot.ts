import { rmSync } from "node:fs";
import { withoutForgotten } from "../../core/forgetting/marks.ts";
import { CONFIG, INDEX, isInbox } from "../../core/pages/paths.ts";
import { readLog } from "../branches/read.ts";
import { Catalog } from "../catalog/catalog.ts";
import { indexFiles } from "../catalog/indexing/indexer.ts";
import { allPaths } from "../catalog/links.ts";
import { copyCatalog } from "../catalog/open.ts";
import { openCatalogDatabase, transaction } from "../catalog/schema.ts";
import { isCatalogued, TOP_FOLDERS } from "../catalog/stamps.ts";
import { readObjects } from "../git/history.ts";
import { git, gitList } from "../git/run.ts";
import type { Home } from "../home/home.ts";
import { forgottenSince } from "./forgotten.ts";

/** Only text is worth keeping at hand. Anything else is asked of git, if it is ever wanted. */
const isText = (path: string): boolean => /\.(?:md|txt|ya?ml)$/i.test(path);

/** Writes to `file` the catalog of a commit. Where most files are as they are now, it starts from a copy of today's. */
export async function buildSnapshot(home: Home, commit: string, marks: readonly string[], file: string): Promise<void> {
  const { root } = home;
  const [tree, differing, isGone, hasCopy] = await Promise.all([
    gitList(root, ["ls-tree", "-r", "-z", commit, "--", ...TOP_FOLDERS, CONFIG]),
    gitList(root, ["diff", "--name-only", "--relative", "--no-renames", "-z", commit, "--", ...TOP_FOLDERS]),
    forgottenUnderAnyName(home, commit, marks),
    copyCatalog(home, file),
  ]);
  // Each entry is a mode, a type, an id, a tab and a path. Only plain files count.
  const entries = tree.filter((entry) => entry.startsWith("100")).map((entry) => /^\S+ \S+ (\S+)\t(.*)$/s.exec(entry) ?? []);
  const ids = new Map(entries.map(([, id = "", path = ""]) => [path, id]));
  const paths = [...ids.keys()].filter((path) => isCatalogued(path) && !isGone(path));
  const changed = new Set([CONFIG, ...differing]);
  const fromGit = paths.filter((path) => changed.has(path) || (marks.length > 0 && isInbox(path)));
  const blobs = await readObjects(
    root,
    fromGit.map((path) => ids.get(path) ?? ""),
  );
  const given = new Map(fromGit.map((path, index) => [path, blobs[index]]));
  if (marks.length > 0) withoutForgottenLines(home, given);

  const isCopied = hasCopy && paths.length - fromGit.length > differing.length;
  if (!isCopied) rmSync(file, { force: true });
  const database = openCatalogDatabase(file);
  try {
    database.exec(
      "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; CREATE TABLE past_files (path TEXT PRIMARY KEY, bytes BLOB)",
    );
    const held = new Set(paths);
    const outdated = allPaths(new Catalog(home, database)).filter((path) => !held.has(path) || given.has(path));
    // FTS5 flushes whenever a removal follows an insertion, so all removals come first.
    await indexFiles(
      database,
      root,
      outdated,
      new Map(outdated.map((path) => [path, 0])),
      new Map(outdated.map((path) => [path, undefined])),
    );
    await indexFiles(
      database,
      root,
      (isCopied ? fromGit : paths).filter((path) => path !== CONFIG),
      new Map(),
      given,
    );
    const keep = database.prepare("INSERT INTO past_files VALUES (?, ?)");
    transaction(database, () => {
      for (const [path, bytes] of given) if (bytes && isText(path)) keep.run(path, bytes);
    });
  } finally {
    database.close();
  }
}

/** A page may have been moved before it was forgotten. */
async function forgottenUnderAnyName(home: Home, commit: string, marks: readonly string[]): Promise<(path: string) => boolean> {
  const isForgotten = await forgottenSince(home, commit, marks);
  if (marks.length === 0) return isForgotten;
  const log = [
    "log",
    "--format=",
    "--relative",
    "-M",
    "--diff-filter=R",
    "--name-status",
    "-z",
    "HEAD",
    `^${commit}`,
    "--",
    "wiki",
  ];
  const former = new Set<string>();
  // Renames come newest first, so a chain of them is followed backwards.
  for (const [, from = "", to = ""] of (await git(home.root, log)).matchAll(/R\d+\0([^\0]+)\0([^\0]+)/g))
    if (former.has(to) || isForgotten(to)) former.add(from);
  return (path) => former.has(path) || isForgotten(path);
}

/** The inbox may hold forgotten items, and the index names every page. */
function withoutForgottenLines(home: Home, files: Map<string, Buffer | undefined>): void {
  const log = readLog(home);
  for (const [path, bytes] of files)
    if (bytes && isInbox(path)) files.set(path, Buffer.from(withoutForgotten(bytes.toString(), log).inbox));
  if (files.has(INDEX)) files.set(INDEX, undefined);
}
