import { randomBytes } from "node:crypto";
import { pendingFor, SHARED_FILES, type SharedFile } from "../../core/branches/pending.ts";
import { late } from "../../core/late.ts";
import { pendingFiles } from "../branches/read.ts";
import { readHomeBytes, readHomeFile } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { insideHome, type Step } from "./journal.ts";

/** Says where the planned texts of the inbox and the log are stored: in those files on the default branch, else in pending ones. */
export async function placeSharedFiles(home: Home, steps: readonly Step[]): Promise<Step[]> {
  const fileOf = ({ path }: Step): SharedFile | undefined => SHARED_FILES.find((file) => file.path === path);
  if (!steps.some(fileOf)) return [...steps];
  const { branchToMergeInto } = await late(() => import("../branches/side-branch.ts"));
  const isAside = (await branchToMergeInto(home)) !== undefined;
  return steps.flatMap((step) => {
    const file = fileOf(step);
    return file ? place(home, file, step, isAside) : [step];
  });
}

function place(home: Home, file: SharedFile, step: Step, isAside: boolean): Step[] {
  const stored = readHomeFile(home, file.path);
  const dropped = pendingFiles(home, file).map((path) => ({
    path: insideHome(home.root, path),
    before: readHomeBytes(home, path),
  }));
  const after = step.content?.toString();
  if (isAside && after !== undefined) {
    const name = `${new Date().toISOString().replace(/[:.]/g, "")}-${randomBytes(3).toString("hex")}.md`;
    const path = insideHome(home.root, `${file.folder}/${name}`);
    const write = (content: string): Step[] => (content === "" ? [] : [{ path, before: undefined, content }]);
    const addition = pendingFor(file, step.before?.toString() ?? file.empty, after);
    if (addition !== undefined) return write(addition);
    // A change to what is only pending, such as forgetting it, can still leave the shared file alone.
    const whole = pendingFor(file, stored ?? file.empty, after);
    if (whole !== undefined) return [...dropped, ...write(whole)];
  }
  return [{ ...step, before: stored }, ...dropped];
}
