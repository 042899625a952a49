import { homedir, tmpdir } from "node:os";
import { realPath } from "../disk/files.ts";
import { personalFolder } from "../home/home.ts";
import { PACKAGE_ROOT } from "../home/resources.ts";

/** The folders whose names tell of this machine, each with what to call it instead. */
export function machineFolders(env: NodeJS.ProcessEnv): [string, string][] {
  const named = new Map([
    [tmpdir(), "(temporary folder)"],
    [homedir(), "~"],
    [personalFolder(env), "(personal brain)"],
    [realPath(PACKAGE_ROOT), "(pi-brain)"],
  ]);
  // Every Linux has the same one.
  named.delete("/tmp");
  return [...named].flatMap(([folder, name]) => [folder, realPath(folder)].map((spelled): [string, string] => [spelled, name]));
}
