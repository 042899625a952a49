import { basename, join } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { nameInAddress } from "../../core/repositories/address.ts";
import { structureOf } from "../../core/repositories/structure.ts";
import { count, joinLines } from "../../core/text.ts";
import { makeIgnoredFolder } from "../../store/disk/files.ts";
import { writeWhole } from "../../store/disk/write.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import { remoteOf } from "../../store/git/repository.ts";
import {
  INDEX_FILE,
  INDEX_FOLDER,
  INDEX_VERSION,
  listRepository,
  type RepositoryIndex,
  readCode,
  writableFile,
} from "../../store/repositories/code-index.ts";
import type { Context, Outcome } from "../context.ts";

const TRACKING_RULES = "*\n!.gitignore\n!index.json\n";

export function requireRepository({ cwd }: Context): string {
  const root = findRepositoryRoot(cwd);
  if (!root) throw new BrainError(`${cwd} is not in a git repository. Go to one, or run \`git init\` here.`);
  return root;
}

/** Indexes a repository, and keeps the index in it. */
export async function scanRepository(context: Context, root: string): Promise<RepositoryIndex> {
  const file = writableFile(root, INDEX_FILE);
  writableFile(root, `${INDEX_FOLDER}/.gitignore`);
  const [{ paths, ...revision }, remote] = await Promise.all([listRepository(root, context.signal), remoteOf(root)]);
  const name = nameInAddress(remote) || basename(root);
  const structure = structureOf(name, paths, (path) => readCode(root, path) ?? "");
  const index = { version: INDEX_VERSION, name, remote, scannedAt: context.now().toISOString(), ...revision, ...structure };
  context.signal?.throwIfAborted();
  makeIgnoredFolder(join(root, INDEX_FOLDER));
  writeWhole(file, `${JSON.stringify(index, undefined, 2)}\n`, { fsync: false });
  return index;
}

/** `120 files · 2 packages · 9 modules` */
export function formatIndexCounts({ files, packages, modules }: RepositoryIndex): string {
  return [count(files, "file"), count(packages.length, "package"), count(modules.length, "module")].join(" · ");
}

export async function scan(context: Context, { track }: { track?: boolean }): Promise<Outcome<RepositoryIndex>> {
  const root = requireRepository(context);
  if (track && context.actor !== "person")
    throw new BrainError("Whether the index is committed is the person's choice. Ask them to run `pi-brain scan --track`.");
  context.progress?.(`Scanning ${basename(root)}`);
  const index = await scanRepository(context, root);
  if (track !== undefined) writeWhole(join(root, INDEX_FOLDER, ".gitignore"), track ? TRACKING_RULES : "*\n");
  const text = joinLines(
    `Indexed ${index.name}: ${formatIndexCounts(index)}`,
    `The index is ${INDEX_FILE}${track ? ", which git now sees" : ""}. It is safe to delete.`,
  );
  return { text, data: index };
}
