import { userInfo } from "node:os";
import { resolve } from "node:path";
import { isRemoteAddress, withoutCredentials } from "../../core/repositories/address.ts";
import { realPath } from "../disk/files.ts";
import { findRepositoryRoot } from "./main-checkout.ts";
import { askGit, GitError, git, gitList, tryGit } from "./run.ts";

/** The root of the repository that holds a folder, if there is one. One that git refuses or cannot read is an error. */
export async function repositoryRoot(folder: string): Promise<string | undefined> {
  const nearest = findRepositoryRoot(folder);
  if (!nearest && !process.env.GIT_DIR) return undefined;
  const top = realPath(await git(folder, ["rev-parse", "--show-toplevel"]));
  // git passes over a damaged repository, and answers for the one around it.
  if (nearest && top !== nearest) throw new GitError(`git does not take ${nearest} for a repository. Mend or remove its .git.`);
  return top;
}

export function headCommit(folder: string): Promise<string | undefined> {
  return tryGit(folder, ["rev-parse", "--verify", "--quiet", "HEAD"]);
}

/** git's author name, else the system user. */
export async function authorName(folder: string): Promise<string> {
  return process.env.GIT_AUTHOR_NAME || (await readSetting(folder, "user.name")) || userInfo().username;
}

/** The address of `origin`, or "" if that is a folder of this machine. */
export async function remoteOf(root: string): Promise<string> {
  const address = (await readSetting(root, "remote.origin.url")) ?? "";
  return isRemoteAddress(address) ? withoutCredentials(address) : "";
}

export async function initRepository(folder: string): Promise<void> {
  await git(folder, ["init", "--quiet"]);
}

/** Clones the latest commit alone, into `parent/name`. */
export async function cloneLatest(parent: string, address: string, name: string, signal: AbortSignal): Promise<void> {
  // Nobody could answer a prompt for a password, and large files would only be thrown away.
  const env = { GIT_TERMINAL_PROMPT: "0", GIT_LFS_SKIP_SMUDGE: "1" };
  await git(parent, ["clone", "--quiet", "--depth=1", "--", address, name], { signal, env });
}

/** Where git keeps one of its own files, such as `hooks` or `index`. */
export async function gitPath(folder: string, name: string): Promise<string> {
  return resolve(folder, await git(folder, ["rev-parse", "--git-path", name]));
}

/** A value of git's config. `flags` narrow or convert it, as `--local` and `--bool` do. */
export function readSetting(folder: string, key: string, ...flags: string[]): Promise<string | undefined> {
  return tryGit(folder, ["config", ...flags, key]);
}

export async function writeSettings(folder: string, settings: Readonly<Record<string, string>>): Promise<void> {
  for (const [key, value] of Object.entries(settings)) await git(folder, ["config", key, value]);
}

/** The files below a folder that a sparse checkout has in git, and not on disk. */
export async function sparseFiles(folder: string): Promise<string[]> {
  if ((await readSetting(folder, "core.sparseCheckout", "--bool")) !== "true") return [];
  return (await gitList(folder, ["ls-files", "-z", "-t"])).flatMap((entry) => (entry.startsWith("S ") ? entry.slice(2) : []));
}

export async function isIgnored(folder: string, path: string): Promise<boolean> {
  return (await tryGit(folder, ["check-ignore", "--", path])) !== undefined;
}

/** Those of the paths that `.gitattributes` marks as generated or vendored. */
export async function generatedFiles(root: string, paths: readonly string[], signal: AbortSignal): Promise<Set<string>> {
  const args = ["check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored"];
  // Each answer is a path, an attribute and its value.
  const fields = await gitList(root, args, { input: paths.map((path) => `${path}\0`).join(""), signal });
  return new Set(fields.filter((_, index) => index % 3 === 0 && ["set", "true"].includes(fields[index + 2] ?? "")));
}

/** The text files below a folder that hold any of these strings. */
export async function filesMentioning(folder: string, strings: readonly string[], within = "."): Promise<string[]> {
  if (strings.length === 0) return [];
  const listed = await askGit(folder, ["grep", "-lIFz", "--untracked", ...strings.flatMap((text) => ["-e", text]), "--", within]);
  return listed?.split("\0").filter(Boolean) ?? [];
}
