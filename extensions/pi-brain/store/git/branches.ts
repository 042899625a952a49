import { tryGit } from "./run.ts";

const USUAL_NAMES = ["main", "master", "trunk", "develop"];

export interface Branches {
  /** `undefined` on a detached HEAD, as in a rebase or in CI. */
  current: string | undefined;
  /** What the remote calls its default, else the first of the usual names, else the current branch. */
  main: string | undefined;
  /** The full names of the default branch, here and on each remote. There are none before the first commit. */
  mainRefs: string[];
}

export async function readBranches(folder: string): Promise<Branches> {
  const listed = await tryGit(folder, ["for-each-ref", "--format=%(refname) %(symref) %(HEAD)", "refs/heads", "refs/remotes"]);
  const refs = (listed?.split("\n") ?? []).map((line) => line.split(" "));
  const nameOf = (ref: string | undefined): string | undefined => ref?.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, "");
  const current = nameOf(refs.find(([, , mark]) => mark === "*")?.[0]);
  const heads = refs.filter(([, target]) => target);
  const stated = nameOf((heads.find(([ref]) => ref === "refs/remotes/origin/HEAD") ?? heads[0])?.[1]);
  const main = stated ?? USUAL_NAMES.find((name) => refs.some(([ref]) => nameOf(ref) === name)) ?? current;
  return { current, main, mainRefs: refs.flatMap(([ref = ""]) => (nameOf(ref) === main ? [ref] : [])) };
}
