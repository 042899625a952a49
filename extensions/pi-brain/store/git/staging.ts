import { rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { git, gitList } from "./run.ts";

/** The paths under a folder of the repository that git's index holds, and those of them that differ on disk. */
export async function stagedFiles(top: string, folder: string): Promise<{ staged: string[]; edited: string[] }> {
  const list = (...args: string[]): Promise<string[]> => gitList(top, ["--literal-pathspecs", ...args, "-z", "--", folder]);
  const [staged, edited] = await Promise.all([list("ls-files"), list("diff", "--name-only", "--no-renames")]);
  return { staged, edited };
}

/** Adds a file to the commit that a hook is running for. */
export async function stageInCommit(top: string, file: string, env: NodeJS.ProcessEnv): Promise<void> {
  const stage = ["update-index", "--add", "--", file];
  await git(top, stage);
  // `git commit <path>` commits from an index of its own, and holds the one that remains in `index.lock`.
  const own = resolve(top, env.GIT_INDEX_FILE ?? "");
  if (basename(own).startsWith("next-index-"))
    await git(top, stage, { env: { GIT_INDEX_FILE: join(dirname(own), "index.lock") } });
}

/** What git neither tracks nor ignores. A wholly untracked folder is one entry. */
export function untrackedPaths(top: string): Promise<string[]> {
  return gitList(top, ["ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory"]);
}

/** The flags by which people hide local edits from git, and their letters in `git ls-files -v`. */
const HIDING_FLAGS = { "--skip-worktree": /^s/i, "--assume-unchanged": /^[a-z]/ };

/** Writes to `file` git's index as it will be once all but `stays` has moved into `subdir`. Force-added files stay tracked. */
export async function writeMovedIndex(root: string, file: string, subdir: string, stays: readonly string[]): Promise<void> {
  for (const left of [file, `${file}.lock`]) rmSync(left, { force: true });
  // Without -z, git quotes every name that is not ASCII, so names that are not UTF-8 get through as well.
  const entries = await git(root, ["-c", "core.quotePath=true", "ls-files", "--stage"]);
  const input = entries.replace(/\t("?)([^/\n]*)/g, (whole, quote: string, top: string) =>
    stays.includes(top) ? whole : `\t${quote}${subdir}/${top}`,
  );
  const env = { GIT_INDEX_FILE: file };
  await git(root, ["update-index", "--index-info"], { input: input && `${input}\n`, env });

  const flagged = await gitList(root, ["ls-files", "-z", "-v"]);
  const moved = (path: string): string => (stays.includes(path.split("/", 1)[0] ?? "") ? path : `${subdir}/${path}`);
  for (const [flag, letter] of Object.entries(HIDING_FLAGS)) {
    const paths = flagged.filter((line) => letter.test(line)).map((line) => `${moved(line.slice(2))}\0`);
    if (paths.length > 0) await git(root, ["update-index", flag, "-z", "--stdin"], { input: paths.join(""), env });
  }
}
