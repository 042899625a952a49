import { tryGit } from "./git.ts";

/** When each file below a folder was last committed, in milliseconds. Empty outside git. */
export async function lastCommitTimes(folder: string, since?: number): Promise<Map<string, number>> {
  const range = since === undefined ? [] : [`--since=${new Date(since - 1000).toISOString()}`];
  const log =
    (await tryGit(folder, ["log", "--relative", "--name-only", "--no-renames", "-z", "--format=%x01%ct", ...range, "--", "."])) ??
    "";
  const times = new Map<string, number>();
  for (const commit of log.split("\x01").slice(1)) {
    const [seconds, ...paths] = commit.split(/\0\n?/);
    for (const path of paths) if (path !== "" && !times.has(path)) times.set(path, Number(seconds) * 1000);
  }
  return times;
}
