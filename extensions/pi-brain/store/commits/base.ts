import { BrainError } from "../../core/errors.ts";
import { exists } from "../disk/files.ts";
import { gitPath } from "../git/repository.ts";
import { askGit, git, gitList } from "../git/run.ts";

export function commitNamed(top: string, revision: string): Promise<string | undefined> {
  return askGit(top, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
}

/** HEAD's commit, or none before the first. git gives the same "none" for a damaged branch, which is an error here. */
export async function lastCommit(folder: string): Promise<string | undefined> {
  const commit = await commitNamed(folder, "HEAD");
  if (commit) return commit;
  const branch = await git(folder, ["symbolic-ref", "HEAD"]);
  const traces = await Promise.all([branch, `logs/${branch}`].map((name) => gitPath(folder, name)));
  if (traces.some(exists))
    throw new BrainError(`git cannot read the last commit of ${branch} in ${folder}. \`git fsck\` says why.`);
  return undefined;
}

/** Where HEAD left a revision, or the revision itself if the two have no history in common. */
export async function forkPoint(top: string, revision: string): Promise<string> {
  const commit = await commitNamed(top, revision);
  const fork = commit && (await askGit(top, ["merge-base", commit, "HEAD"]));
  if (fork) return fork;
  if ((await git(top, ["rev-parse", "--is-shallow-repository"])) === "true")
    throw new BrainError(
      `The history is too shallow to tell where this branch left "${revision}". Fetch it with \`git fetch --unshallow origin "+refs/heads/*:refs/remotes/origin/*"\`; in GitHub Actions, check out with \`fetch-depth: 0\`.`,
    );
  if (!commit)
    throw new BrainError(`git does not know the revision "${revision}". Fetch it first; in CI, check out the full history.`);
  return commit;
}

/** Every file that differs from where HEAD left a revision, committed or not. */
export async function branchFiles(top: string, revision: string): Promise<string[]> {
  const changed = await gitList(top, ["diff", "--name-only", "--no-renames", "-z", await forkPoint(top, revision), "--"]);
  return [...changed, ...(await gitList(top, ["ls-files", "-z", "--others", "--exclude-standard"]))];
}
