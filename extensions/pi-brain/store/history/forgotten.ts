import { forgottenMark, MARK, marksIn, withoutEach } from "../../core/forgetting/marks.ts";
import { readLog } from "../branches/read.ts";
import { tryGit } from "../git/run.ts";
import type { Home } from "../home/home.ts";

// git keeps what was forgotten, so every reader of the past asks here what to leave out.

/** The marks that forgetting has left in the log, as it is now. */
export function forgottenMarks(home: Home): string[] {
  return marksIn(readLog(home));
}

/** Tells whether what a commit holds at a path has been forgotten since. A page made there afterwards is another page. */
export async function forgottenSince(home: Home, commit: string, marks: readonly string[]): Promise<(path: string) => boolean> {
  const logged =
    marks.length > 0 ? await tryGit(home.root, ["grep", "--no-color", "-hoE", MARK, commit, "--", "log"]) : undefined;
  const later = withoutEach(marks, marksIn(logged ?? ""));
  return (path) => later.length > 0 && later.includes(forgottenMark(path));
}
